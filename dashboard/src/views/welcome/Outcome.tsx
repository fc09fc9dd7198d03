import { useState } from 'react'

import { useAct } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { Button, Notice } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { describeError } from '../../words/errors'
import { number } from '../../words/format'
import { words } from './words'

/** With neither a report nor an error, it is still running. */
export interface Import {
  path: string
  report?: Schemas['ImportReport']
  error?: unknown
}

export function Outcome({ path, report, error }: Import) {
  const t = useWords(words)
  return (
    <li>
      <Notice tone={error ? 'danger' : report ? 'good' : 'plain'}>
        {report ? <Report report={report} /> : <p>{error ? describeError(error) : t.importing}</p>}
        <p className="quiet">{path}</p>
      </Notice>
    </li>
  )
}

function Report({ report }: { report: Schemas['ImportReport'] }) {
  const t = { ...useWords(common), ...useWords(words) }
  const [run, busy] = useAct()
  const [undone, setUndone] = useState(false)
  const [converted, setConverted] = useState(false)
  const skipped = Object.entries(report.reasons)
  if (undone) return <p>{t.undone}</p>
  return (
    <>
      <div className="row apart">
        <h3>
          {[t.added(report.messages, report.memories), report.updated && t.updated(report.updated)]
            .filter(Boolean)
            .join(' · ')}
        </h3>
        {report.id && (
          <Button
            small
            disabled={busy}
            onClick={async () => setUndone(await run(() => call('undo-import', { id: report.id })))}
          >
            {t.undo}
          </Button>
        )}
      </div>
      <Details
        summary={t.skipped(skipped.reduce((sum, [, count]) => sum + count, 0))}
        lines={skipped.map(([why, count]) => `${number(count)}  ${why}`)}
      />
      <Details summary={t.unread(report.problems.length)} lines={report.problems} />
      {report.automatic_notes > 0 && !converted && (
        <div className="row">
          <p>{t.notes(report.automatic_notes)}</p>
          <Button
            small
            disabled={busy}
            onClick={async () =>
              setConverted(
                await run(() => call('history/notes-to-messages', {}), { done: t.saved }),
              )
            }
          >
            {t.toMessages}
          </Button>
        </div>
      )}
    </>
  )
}

const Details = ({ summary, lines }: { summary: string; lines: string[] }) =>
  lines.length > 0 && (
    <details>
      <summary className="quiet">{summary}</summary>
      <pre>{lines.join('\n')}</pre>
    </details>
  )
