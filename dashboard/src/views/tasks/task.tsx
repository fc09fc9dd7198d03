import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { Badge } from '../../ui'
import { named, useWords } from '../../words'
import { useText } from '../parts/words'
import styles from './tasks.module.css'
import { states, words } from './words'

export type Task = Schemas['Task']

const TONES = { active: 'accent', verifying: 'warn', blocked: 'danger', completed: 'good' } as const

export const isOpen = ({ status }: Task) => status !== 'completed' && status !== 'cancelled'
export const unaccepted = (task: Task) =>
  task.acceptance.filter(line => !task.accepted.some(({ text }) => text === line))
export const placeOf = ({ workspace_id: workspace, id }: Task) => ({ workspace, id })

export const Status = ({ status }: { status: string }) => (
  <Badge tone={TONES[status as keyof typeof TONES]}>{named(useWords(states), status)}</Badge>
)

/** An orbit, drawn as far round as the task has been accepted. */
export function Orbit({ task }: { task: Task }) {
  const share = task.accepted.length / (task.acceptance.length || 1)
  return (
    <svg aria-hidden viewBox="-20 -20 40 40" className={styles.orbit} data-status={task.status}>
      <circle r="16" className={styles.track} />
      <circle r="16" pathLength="1" strokeDasharray={`${share} 1`} transform="rotate(-90)" />
      <circle r="2.6" cy="-16" transform={`rotate(${share * 360})`} className={styles.body} />
      <path d="M0-7 1.7-1.7 7 0 1.7 1.7 0 7-1.7 1.7-7 0-1.7-1.7Z" className={styles.body} />
    </svg>
  )
}

export function useSetStatus() {
  const t = useText(words)
  const put = (task: Task, status: string) => call('tasks/update', { ...placeOf(task), status })
  return (tasks: Task[], status: string) =>
    act(() => Promise.all(tasks.map(task => put(task, status))), {
      done: status === 'completed' ? t.completed : t.changed(tasks.length),
      undo: () => Promise.all(tasks.map(task => put(task, task.status))),
    })
}
