import { Flag, MessagesSquare } from 'lucide-react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import type { Conversation } from '../../app/session'
import { classes, Dotted, Meter } from '../../ui'
import { named, useWords } from '../../words'
import { bytes, clock, percent } from '../../words/format'
import { HOSTS } from '../../words/terms'
import styles from './turn.module.css'
import { words } from './words'

export function Summary({
  session,
  turns,
}: {
  session: Conversation
  turns: Schemas['LoggedTurn'][]
}) {
  const t = useWords(words)
  const workspace = session.workspace_id
  const task = useApi('sessions/task', { workspace, session: session.name }).data
  const sizes = turns.map(turn => turn.size_bytes ?? 0)
  const most = Math.max(1, ...sizes)
  const used = (sizes[0] ?? 0) / session.budget.automatic
  return (
    <section className={classes('card stack', styles.summary)}>
      <div>
        <h2 className="eyebrow">{t.session}</h2>
        <p>
          <span className={classes('figure', styles.total)}>
            {bytes(sizes.reduce((sum, size) => sum + size))}
          </span>{' '}
          <span className="quiet">{t.cost(turns.length)}</span>
        </p>
      </div>
      <div role="img" aria-label={t.chart} className={styles.chart}>
        {turns.map((turn, index) => (
          <i
            key={index}
            title={`${clock(turn.time)} · ${bytes(turn.size_bytes ?? 0)}`}
            style={{ height: `${((turn.size_bytes ?? 0) / most) * 100}%` }}
          />
        ))}
      </div>
      <div className="stack tight">
        <p className="row apart quiet">
          {t.ofQuota} <span>{percent(used)}</span>
        </p>
        <Meter share={used} label={t.ofQuota} />
      </div>
      <div className={classes('stack tight', styles.links)}>
        <Dotted items={[named(HOSTS, session.host), session.branch]} />
        {task && (
          <a href={address.task(task.id, workspace)}>
            <Flag /> <span className="clip">{task.title}</span>
          </a>
        )}
        {session.messages > 0 && (
          <a href={address.session(session.name, workspace)}>
            <MessagesSquare /> {t.read}
          </a>
        )}
      </div>
    </section>
  )
}
