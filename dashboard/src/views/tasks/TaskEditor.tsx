import { useState } from 'react'

import { call } from '../../api/client'
import { address, go } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import { Notice, Select, TextArea, TextField } from '../../ui'
import { useDraft } from '../parts/draft'
import { DraftDialog, linesOf } from '../parts/forms'
import { useText } from '../parts/words'
import { placeOf, type Task } from './task'
import { words } from './words'

const TEXTS = ['title', 'goal', 'next_action'] as const
const LISTS = ['constraints', 'acceptance', 'blockers', 'decisions', 'failed', 'evidence'] as const
type Name = (typeof TEXTS)[number] | (typeof LISTS)[number]
type Fields = Record<Name, string>

const CONTRACT = ['goal', 'constraints', 'acceptance'] as const
const PARTS = {
  new: [...CONTRACT, 'next_action'],
  contract: CONTRACT,
  progress: ['next_action', 'blockers', 'decisions', 'failed', 'evidence'],
} as const

const isList = (name: string) => (LISTS as readonly string[]).includes(name)
const fieldsOf = (task?: Task) =>
  Object.fromEntries(
    [...TEXTS, ...LISTS].map(name => [name, [task?.[name] ?? ''].flat().join('\n')]),
  ) as Fields
const bodyOf = (fields: Partial<Fields>) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, text]) => [name, isList(name) ? linesOf(text) : text]),
  )

export function TaskEditor({
  task,
  part,
  onClose,
}: {
  task?: Task
  part: keyof typeof PARTS
  onClose: () => void
}) {
  const t = useText(words)
  const { shown, usual } = useWorkspace()
  const [workspace, setWorkspace] = useState(usual.id)
  // A change to the contract clears what has been accepted, which the owner is warned of first.
  const basis = task && { revision: task.revision, terms: part === 'contract' && task.accepted }
  const draft = useDraft(fieldsOf(task), `task ${task?.id} ${part}`, basis)
  const { values, changes, stored } = draft
  const hints: Partial<Fields> = { constraints: t.constraintsHint, evidence: t.evidenceHint }
  const clears = !!task?.accepted.length && CONTRACT.some(name => name in changes)

  async function create() {
    const made = await call('tasks/new', { workspace, ...bodyOf(changes), title: values.title })
    go(address.task(made.id, made.workspace_id))
  }
  function save() {
    if (!task) return draft.save(create, { done: t.saved })
    const update = (fields: Partial<Fields>, revision: number) =>
      call('tasks/update', { ...placeOf(task), expected_revision: revision, ...bodyOf(fields) })
    const before = Object.fromEntries(
      Object.keys(changes).map(name => [name, stored[name as Name]]),
    )
    return draft.save(() => update(changes, task.revision), {
      done: t.saved,
      // Acceptance cannot be given back.
      undo: clears ? undefined : saved => update(before, saved.revision),
    })
  }
  return (
    <DraftDialog
      title={{ new: t.newTask, contract: t.editContract, progress: t.editProgress }[part]}
      {...{ draft, onClose }}
      labels={t}
      disabled={!values.title.trim()}
      onSave={save}
    >
      {part !== 'progress' && <TextField label={t.title} {...draft.field('title')} />}
      {PARTS[part].map(name => (
        <TextArea
          key={name}
          label={t[name]}
          hint={hints[name] ?? (isList(name) && t.perLine)}
          rows={Math.min(8, Math.max(2, values[name].split('\n').length + 1))}
          {...draft.field(name)}
        />
      ))}
      {!task && shown.length > 1 && (
        <Select
          label={t.workspace}
          options={shown.map(({ id, name }) => [id, name])}
          value={workspace}
          onChange={setWorkspace}
        />
      )}
      {clears && <Notice tone="warn">{t.clearsAcceptance}</Notice>}
    </DraftDialog>
  )
}
