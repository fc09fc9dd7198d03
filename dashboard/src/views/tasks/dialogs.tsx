import { useState } from 'react'

import { act, useAct } from '../../api/actions'
import { call } from '../../api/client'
import { useWorkspace } from '../../app/workspace'
import { Button, FormDialog, Select, TextArea, TextField } from '../../ui'
import { useDraft } from '../parts/draft'
import { DraftDialog } from '../parts/forms'
import { SessionList } from '../parts/sessions'
import { useText } from '../parts/words'
import { isOpen, placeOf, unaccepted, type Task } from './task'
import { words } from './words'

/** Without a criterion, it accepts all that remain and completes the task. */
export function AcceptDialog({
  task,
  criterion,
  onClose,
}: {
  task: Task
  criterion?: string
  onClose: () => void
}) {
  const t = useText(words)
  const waiting = criterion ? [criterion] : task.acceptance.length ? unaccepted(task) : [task.title]
  const terms = [waiting, task.goal, task.constraints, task.acceptance, isOpen(task)]
  const draft = useDraft({ note: '' }, `note ${task.id} ${criterion}`, {
    revision: task.revision,
    terms,
  })
  async function accept() {
    const place = placeOf(task)
    const accepted = await call('tasks/accept', {
      ...place,
      criterion,
      ...draft.values,
      expected_revision: task.revision,
    })
    if (!criterion)
      await call('tasks/update', {
        ...place,
        status: 'completed',
        expected_revision: accepted.revision,
      })
  }
  const action = criterion ? t.accept : t.acceptAndComplete
  return (
    <DraftDialog
      {...{ draft, action, onClose }}
      title={action}
      labels={t}
      onSave={() => draft.save(accept, { done: criterion ? t.accepted : t.completed })}
    >
      <ul className="ruled">
        {waiting.map(line => (
          <li key={line} className="prose">
            {line}
          </li>
        ))}
      </ul>
      <TextArea label={t.note} hint={t.noteHint} rows={3} {...draft.field('note')} />
    </DraftDialog>
  )
}

export function useBinding(task: Task) {
  const t = useText(words)
  const { workspace, id } = placeOf(task)
  const put = (session: string, id: string): Promise<unknown> =>
    id
      ? call('tasks/bind', { workspace, session, id })
      : call('tasks/unbind', { workspace, session })
  async function bind(session: string) {
    const { state } = await call('sessions/status', { workspace, session })
    await put(session, id)
    return state.task
  }
  return {
    bind: (session: string) =>
      act(() => bind(session), { done: t.bound, undo: before => put(session, before) }),
    unbind: (session: string) =>
      act(() => put(session, ''), { done: t.unbound, undo: () => put(session, id) }),
  }
}

export function BindDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const t = useText(words)
  const { bind } = useBinding(task)
  const [name, setName] = useState('')
  const choose = (session: string) => void bind(session).then(done => done && onClose())
  return (
    <FormDialog
      title={t.bindSession}
      action={t.bind}
      disabled={!name.trim()}
      onClose={onClose}
      onSubmit={() => choose(name.trim())}
    >
      <TextField label={t.sessionId} hint={t.sessionIdHint} value={name} onChange={setName} />
      <SessionList workspace={task.workspace_id}>
        {({ name, state }) => (
          <Button small disabled={state.task === task.id} onClick={() => choose(name)}>
            {state.task === task.id ? t.bound : t.bind}
          </Button>
        )}
      </SessionList>
    </FormDialog>
  )
}

export function MoveDialog({
  tasks,
  onClose,
  onMoved,
}: {
  tasks: Task[]
  onClose: () => void
  onMoved: () => void
}) {
  const t = useText(words)
  const [run, busy] = useAct()
  const leaving = (to: string) => tasks.filter(task => task.workspace_id !== to)
  const others = useWorkspace().all.filter(({ id }) => leaving(id).length)
  const [to, setTo] = useState(others[0]?.id ?? '')
  async function move() {
    const work = () =>
      Promise.all(leaving(to).map(task => call('tasks/move', { ...placeOf(task), to })))
    if (!(await run(work, { done: t.moved }))) return
    onClose()
    onMoved()
  }
  return (
    <FormDialog
      title={t.move}
      action={t.move}
      disabled={busy || !to}
      onClose={onClose}
      onSubmit={() => void move()}
    >
      <Select
        label={t.moveTo}
        hint={t.moveWhy}
        options={others.map(({ id, name }) => [id, name])}
        value={to}
        onChange={setTo}
      />
    </FormDialog>
  )
}
