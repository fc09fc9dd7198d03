/** The instruments along the top: the session, its window and quota, and four counts. */

import { useCounts } from '../app/counts'
import { useSessions, type Conversation } from '../app/session'
import { useWorkspace } from '../app/workspace'
import { Select, type Option } from '../ui'
import { useWords } from '../words'
import { bytes, shortNumber, tokens } from '../words/format'
import styles from './Frame.module.css'
import { Wordmark } from './Wordmark'
import { words } from './words'
import { WorkspacePicker } from './WorkspacePicker'

const TITLE_CHARS = 60

export function Bar({ narrow }: { narrow: boolean }) {
  const t = useWords(words)
  const { watched } = useSessions()
  const counts = useCounts(useWorkspace().current?.id).data
  const size = watched?.state.window_tokens
  const count = (value?: number) => (value === undefined ? '–' : shortNumber(value))
  return (
    <header className={styles.bar}>
      {narrow && <Wordmark />}
      {narrow && <WorkspacePicker />}
      <SessionPicker />
      <dl className={styles.readings}>
        <Reading
          name={t.window}
          value={size ? tokens(size) : '–'}
          title={size ? t.windowIs : t.windowUnknown}
        />
        <Reading
          name={t.quota}
          value={watched ? bytes(watched.budget.automatic) : '–'}
          title={t.quotaIs}
        />
        <Reading name={t.memories} value={count(counts?.memories)} />
        <Reading name={t.messages} value={count(counts?.messages)} />
        <Reading name={t.sessions} value={count(counts?.sessions)} />
        <Reading name={t.openTasks} value={count(counts?.open_tasks)} />
      </dl>
    </header>
  )
}

const Reading = ({ name, value, title }: { name: string; value: string; title?: string }) => (
  <div title={title}>
    <dt className="eyebrow">{name}</dt>
    <dd className="figure">{value}</dd>
  </div>
)

const keyOf = (session: Conversation) => `${session.workspace_id} ${session.name}`
const titleOf = (session: Conversation) =>
  [...(session.title || session.name)].slice(0, TITLE_CHARS).join('')

function SessionPicker() {
  const t = useWords(words)
  const { watched, latest, follows, watch } = useSessions()
  const isListed = !watched || latest.some(one => keyOf(one) === keyOf(watched))
  const sessions = isListed ? latest : [watched, ...latest]
  const following = !follows
    ? t.followLatest
    : watched
      ? `${t.latest} · ${titleOf(watched)}`
      : t.noSession
  return (
    <Select
      hideLabel
      className={styles.sessionPicker}
      label={t.session}
      value={follows || !watched ? '' : keyOf(watched)}
      options={[['', following], ...sessions.map((one): Option => [keyOf(one), titleOf(one)])]}
      onChange={key => watch(sessions.find(one => keyOf(one) === key) ?? null)}
    />
  )
}
