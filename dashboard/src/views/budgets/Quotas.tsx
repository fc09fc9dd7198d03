import { Pencil } from 'lucide-react'
import { useState } from 'react'

import { call, type Schemas } from '../../api/client'
import { IconButton, Section, TextField } from '../../ui'
import { bytes, number, tokens } from '../../words/format'
import { useDraft } from '../parts/draft'
import { DraftDialog } from '../parts/forms'
import { Gauge, Gauges } from '../parts/layout'
import { SessionList, type Session } from '../parts/sessions'
import { useText } from '../parts/words'
import styles from './budgets.module.css'
import { words } from './words'

const SIZES = ['window_tokens', 'output_tokens', 'cap_bytes'] as const

export function Quotas({ workspace, policy }: { workspace: string; policy: Schemas['Policy'] }) {
  const t = useText(words)
  const [editing, setEditing] = useState<Session>()
  const used = (label: string, count: number, most: number) => (
    <Gauge label={label} value={number(count)} of={number(most)} share={count / most} />
  )
  return (
    <Section title={t.quotas} lead={t.quotasWhy}>
      <SessionList workspace={workspace}>
        {session => (
          <div className={styles.quota}>
            <Gauges>
              <Gauge
                label={t.window}
                value={session.state.window_tokens ? tokens(session.state.window_tokens) : '–'}
              />
              <Gauge label={t.quota} value={bytes(session.budget.automatic)} />
              <Gauge
                label={t.cap}
                value={session.state.cap_bytes ? bytes(session.state.cap_bytes) : '–'}
              />
              {used(t.spent, session.state.spent_bytes, session.budget.total)}
              {used(t.calls, session.state.calls, policy.max_tool_calls)}
              {used(t.writes, session.state.writes, policy.max_writes)}
            </Gauges>
            <IconButton
              small
              icon={Pencil}
              label={t.editWindow(session.name)}
              onClick={() => setEditing(session)}
            />
          </div>
        )}
      </SessionList>
      {editing && <WindowDialog session={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  )
}

function WindowDialog({
  session: { name, workspace_id: workspace, state },
  onClose,
}: {
  session: Session
  onClose: () => void
}) {
  const t = useText(words)
  const draft = useDraft(Object.fromEntries(SIZES.map(size => [size, String(state[size])])))
  const put = (from: Record<string, string | undefined>) =>
    call('sessions/configure', {
      workspace,
      session: name,
      ...Object.fromEntries(Object.keys(draft.changes).map(size => [size, Number(from[size])])),
    })
  return (
    <DraftDialog
      title={t.editWindow(name)}
      {...{ draft, onClose }}
      labels={t}
      onSave={() =>
        draft.save(() => put(draft.values), { done: t.saved, undo: () => put(draft.stored) })
      }
    >
      {SIZES.map(size => (
        <TextField
          key={size}
          type="number"
          required
          min={0}
          label={t[size]}
          {...draft.field(size)}
        />
      ))}
      <p className="quiet">{t.windowWhy}</p>
    </DraftDialog>
  )
}
