import { EyeOff, Flag, Pencil, Quote } from 'lucide-react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { forget, restore } from '../../api/undoable'
import { useLanguage, type Language } from '../../app/preferences'
import { address } from '../../app/routing'
import { Badge, Button, classes, Dotted, Highlight, layerColour, Star, When } from '../../ui'
import { named, useWords } from '../../words'
import { common } from '../../words/common'
import { bytes, percent } from '../../words/format'
import { speakers, statuses, weights } from '../../words/terms'
import type { Correcting } from './Correction'
import styles from './turn.module.css'
import { CHINESE_REASONS, words } from './words'

type Logged = Schemas['Entry']

export const colourOf = (entry: Logged) =>
  entry.layer ? layerColour(entry.layer) : 'var(--text-faint)'

/** The server blanks what is withheld with NULs. */
export const readable = (text: string) => text.replaceAll(/\0+/g, '…')

/** A badge says that it is an earlier word, and an id would mean nothing to a reader. */
function explained(why: string, language: Language) {
  const reasons = why
    .replace(/by way of \w+/, 'by way of another hit')
    .split('; ')
    .filter(reason => !reason.startsWith('earlier: '))
  const inChinese = (reason: string) =>
    CHINESE_REASONS.reduce((text, [english, chinese]) => text.replace(english, chinese), reason)
  return language === 'zh' ? reasons.map(inChinese).join('；') : reasons.join('; ')
}

/** One record that a turn was given, or that was saved from it. */
export function Entry({
  entry,
  workspace,
  correct,
}: {
  entry: Logged
  workspace: string
  correct: (what: Correcting) => void
}) {
  const t = { ...useWords(common), ...useWords(words) }
  const statusNames = useWords(statuses)
  const speakerNames = useWords(speakers)
  const weightNames = useWords(weights)
  const { id, status } = entry
  const [isTask, isMemory] = [id.startsWith('t_'), id.startsWith('m_')]
  const task = useApi('tasks/get', isTask ? { workspace, id } : null).data
  const href = isTask
    ? address.task(id, workspace)
    : isMemory
      ? address.memory(id, workspace)
      : address.quote({ message: id }, workspace)
  const why = explained(entry.why, useLanguage())
  const score = Object.values(entry.shares).reduce((sum, share) => sum + share, 0)
  const shares = Object.entries(entry.shares).map(
    ([name, share]) => `${named(weightNames, name)} ${percent(share / score)}`,
  )
  return (
    <li className={styles.entry}>
      <span className={styles.sign}>
        {isTask ? <Flag /> : isMemory ? <Star layer={entry.layer} weight={0.9} /> : <Quote />}
      </span>
      <div>
        {status === 'active' ? (
          <a href={href} className={classes('prose', styles.text)}>
            {isTask ? (
              (task?.title ?? t.task)
            ) : (
              <Highlight text={readable(entry.text)} words={entry.words} />
            )}
          </a>
        ) : (
          <Badge>{named(statusNames, status)}</Badge>
        )}
        <div className="row apart">
          <Dotted
            items={[
              entry.earlier && <Badge tone="warn">{t.sinceChanged}</Badge>,
              named(speakerNames, entry.speaker),
              entry.time && <When time={entry.time} />,
              why && <span title={shares.join(' · ')}>{why}</span>,
              entry.unverified && t.unverified,
              entry.size_bytes && bytes(entry.size_bytes),
            ]}
          />
          <span className={styles.actions}>
            {status === 'active' && !isTask && (
              <>
                <Button small tone="quiet" icon={Pencil} onClick={() => correct({ id, workspace })}>
                  {t.correct}
                </Button>
                <Button small tone="quiet" icon={EyeOff} onClick={() => forget(workspace, id)}>
                  {t.forget}
                </Button>
              </>
            )}
            {(status === 'forgotten' || status === 'archived') && (
              <Button small tone="quiet" onClick={() => restore(workspace, id)}>
                {t.restore}
              </Button>
            )}
          </span>
        </div>
      </div>
    </li>
  )
}
