import { useState } from 'react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import type { Conversation } from '../../app/session'
import { classes, Dotted, Loaded } from '../../ui'
import { useWords } from '../../words'
import { bytes, clock, day } from '../../words/format'
import type { Correcting } from './Correction'
import { colourOf, Entry, readable } from './Entry'
import styles from './turn.module.css'
import { words } from './words'

type LoggedTurn = Schemas['LoggedTurn']

interface Props {
  turn: LoggedTurn
  session: Conversation
  isLatest: boolean
  correct: (what: Correcting) => void
}

export function Turn({ turn, session, isLatest, correct }: Props) {
  const t = useWords(words)
  const [chosen, setOpen] = useState<boolean | null>(null)
  const open = chosen ?? isLatest
  const isToday = day(turn.time) === day(Date.now())
  const groups = [
    [t.recalled, turn.given.filter(entry => entry.by === 'recall')],
    [t.standing, turn.given.filter(entry => entry.by === 'standing')],
    [t.given, turn.given.filter(entry => !entry.by)],
    [t.saved, turn.saved],
  ] as const
  return (
    <li className={classes(styles.turn, isLatest && styles.latest)}>
      <button
        type="button"
        aria-expanded={open}
        className={styles.asked}
        onClick={() => setOpen(!open)}
      >
        <Dotted
          className={styles.when}
          items={[
            isLatest && t.latest,
            !isToday && day(turn.time),
            clock(turn.time),
            turn.given.length && t.records(turn.given.length),
          ]}
        />
        <span className={classes('clamp', styles.prompt, !turn.prompt && styles.silent)}>
          {readable(turn.prompt) ||
            (turn.given.some(entry => entry.by === 'standing') ? t.opening : t.unshown)}
        </span>
        <span className={styles.cost}>
          {turn.size_bytes === null ? (
            <span className="quiet">{t.recordedOnly}</span>
          ) : (
            <span className="figure">{bytes(turn.size_bytes)}</span>
          )}
          <Spectrum turn={turn} />
        </span>
      </button>
      {open && (
        <div className="stack" onFocus={() => setOpen(true)}>
          {!turn.size_bytes && (
            <p className="quiet">{turn.size_bytes === null ? t.recordedOnlyWhy : t.nothing}</p>
          )}
          {groups.map(
            ([title, entries]) =>
              entries.length > 0 && (
                <section key={title} className="stack tight">
                  <h2 className="eyebrow">{title}</h2>
                  <ul className={styles.entries}>
                    {entries.map(entry => (
                      <Entry
                        key={entry.id}
                        entry={entry}
                        workspace={session.workspace_id}
                        correct={correct}
                      />
                    ))}
                  </ul>
                </section>
              ),
          )}
          {turn.calls.length > 0 && (
            <section>
              <h2 className="eyebrow">{t.calls}</h2>
              {turn.calls.map((made, index) => (
                <p key={index}>
                  <Dotted
                    items={[
                      <code>starkeep_{made.tool}</code>,
                      made.shown.length && t.records(made.shown.length),
                      bytes(made.size_bytes),
                    ]}
                  />
                </p>
              ))}
            </section>
          )}
          {!!turn.size_bytes && <ExactText turn={turn} session={session} />}
        </div>
      )}
    </li>
  )
}

/** A band for each record, as wide as its bytes. The rest is the wrapping. */
function Spectrum({ turn }: { turn: LoggedTurn }) {
  const total = turn.size_bytes
  if (!total) return null
  return (
    <span aria-hidden className={styles.spectrum}>
      {turn.given.map(entry => (
        <i
          key={entry.id}
          style={{ width: `${(entry.size_bytes / total) * 100}%`, background: colourOf(entry) }}
        />
      ))}
    </span>
  )
}

function ExactText({ turn, session }: { turn: LoggedTurn; session: Conversation }) {
  const t = useWords(words)
  const [open, setOpen] = useState(false)
  const body = { workspace: session.workspace_id, session: session.name, receipts: turn.receipts }
  const query = useApi('conversations/sent', open ? body : null)
  return (
    <details className={styles.exact} onToggle={event => setOpen(event.currentTarget.open)}>
      <summary className="quiet">{t.exact}</summary>
      {open && (
        <Loaded query={query}>
          {text => (text ? <pre>{text}</pre> : <p className="quiet">{t.exactGone}</p>)}
        </Loaded>
      )}
    </details>
  )
}
