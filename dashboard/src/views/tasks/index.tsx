import { ArrowLeft, Eraser, FolderInput, Plus } from 'lucide-react'
import { useState } from 'react'

import { call } from '../../api/client'
import { useLoad } from '../../api/queries'
import { address, go, useRoute } from '../../app/routing'
import { viewNames } from '../../app/views'
import { useWorkspace } from '../../app/workspace'
import {
  Button,
  classes,
  Dotted,
  Empty,
  LinkButton,
  Loaded,
  Page,
  Pager,
  SearchBox,
  Segmented,
  Select,
  When,
} from '../../ui'
import { useWords } from '../../words'
import { EraseDialog } from '../parts/EraseDialog'
import { idsOf } from '../parts/homes'
import { SelectionBar, Tick, useSelection, type Selection } from '../parts/selection'
import { Nothing } from '../parts/sessions'
import { useText } from '../parts/words'
import { Details } from './Details'
import { MoveDialog } from './dialogs'
import { isOpen, Orbit, Status, useSetStatus, type Task } from './task'
import { TaskEditor } from './TaskEditor'
import styles from './tasks.module.css'
import { states, words } from './words'

const PAGE_SIZE = 12

export default function Tasks() {
  const t = useText(words)
  const ids = idsOf(useWorkspace().shown)
  const [creating, setCreating] = useState(false)
  async function load(signal: AbortSignal) {
    const lists = await Promise.all(
      ids.map(workspace => call('tasks/list', { workspace, closed: true }, signal)),
    )
    return lists
      .flat()
      .sort((one, other) => Date.parse(other.updated_at) - Date.parse(one.updated_at))
  }
  const query = useLoad(['tasks', ids], load)
  const linked = useRoute().params.task
  const create = (
    <Button tone="primary" icon={Plus} onClick={() => setCreating(true)}>
      {t.newTask}
    </Button>
  )
  return (
    <Page title={useWords(viewNames).tasks} lead={t.lead} actions={create}>
      <Loaded query={query}>
        {tasks =>
          tasks.length || linked ? (
            <Board key={ids.join()} tasks={tasks} />
          ) : (
            <Empty title={t.none}>{t.noneWhy}</Empty>
          )
        }
      </Loaded>
      {creating && <TaskEditor part="new" onClose={() => setCreating(false)} />}
    </Page>
  )
}

function Board({ tasks }: { tasks: Task[] }) {
  const t = useText(words)
  const { params } = useRoute()
  const { usual } = useWorkspace()
  const selection = useSelection(tasks)
  // Once shown it stays, so that an agent's work on another task cannot swap it under the owner.
  const latest = tasks.find(isOpen) ?? tasks[0]
  const [first, setFirst] = useState(latest)
  const shown = params.task
    ? { id: params.task, workspace: params.in ?? usual.id }
    : first && { id: first.id, workspace: first.workspace_id }
  function leave(gone: string[]) {
    if (first && gone.includes(first.id)) setFirst(tasks.find(({ id }) => !gone.includes(id)))
    if (shown && gone.includes(shown.id)) go(address.view('tasks'), { replace: true })
  }
  return (
    <>
      <div className={classes(styles.board, !!params.task && styles.reading)}>
        <List {...{ tasks, selection }} shown={shown?.id} />
        <div className={styles.side}>
          <LinkButton
            small
            tone="quiet"
            icon={ArrowLeft}
            className={styles.back}
            href={address.view('tasks')}
          >
            {t.allTasks}
          </LinkButton>
          {shown && <Details key={shown.id} {...shown} onGone={() => leave([shown.id])} />}
        </div>
      </div>
      <Bulk selection={selection} onGone={leave} />
    </>
  )
}

function List({
  tasks,
  selection,
  shown,
}: {
  tasks: Task[]
  selection: Selection<Task>
  shown?: string
}) {
  const t = useText(words)
  const { current, nameOf } = useWorkspace()
  const [part, setPart] = useState(
    tasks.some(task => task.id === shown && !isOpen(task)) ? 'closed' : 'open',
  )
  const [text, setText] = useState('')
  const [wanted, setPage] = useState(1)
  const found = tasks.filter(({ title, goal }) =>
    `${title} ${goal}`.toLowerCase().includes(text.trim().toLowerCase()),
  )
  const open = found.filter(isOpen)
  const listed = part === 'open' ? open : found.filter(task => !isOpen(task))
  const pages = Math.ceil(listed.length / PAGE_SIZE)
  const page = Math.min(wanted, pages)
  return (
    <div className={classes('stack tight', styles.list)}>
      <Segmented
        label={t.show}
        className={styles.parts}
        options={[
          ['open', `${t.open} · ${open.length}`],
          ['closed', `${t.closed} · ${found.length - open.length}`],
        ]}
        value={part}
        onChange={setPart}
      />
      {(text || tasks.length > PAGE_SIZE / 2) && (
        <SearchBox label={t.findTask} value={text} onChange={setText} />
      )}
      {!listed.length && <Nothing>{t.noneHere}</Nothing>}
      <ul aria-label={t.allTasks}>
        {listed.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map(task => (
          <li key={task.id} className={styles.entry}>
            <a href={address.task(task.id, task.workspace_id)} aria-current={task.id === shown}>
              <Orbit task={task} />
              <span className="grow">
                <span className="clamp">{task.title}</span>
                <span className="row">
                  <Status status={task.status} />
                  <Dotted
                    items={[<When time={task.updated_at} />, !current && nameOf(task.workspace_id)]}
                  />
                </span>
              </span>
            </a>
            <Tick item={task} name={task.title} selection={selection} />
          </li>
        ))}
      </ul>
      <Pager page={page} pages={pages} onChange={setPage} />
    </div>
  )
}

function Bulk({
  selection,
  onGone,
}: {
  selection: Selection<Task>
  onGone: (ids: string[]) => void
}) {
  const t = useText(words)
  const setStatus = useSetStatus()
  const [dialog, setDialog] = useState<'move' | 'erase'>()
  const { items, clear } = selection
  const several = useWorkspace().all.length > 1
  // Each task is accepted on its own.
  const options = Object.entries({ '': t.setStatus, ...useWords(states) }).filter(
    ([status]) => status !== 'completed',
  )
  const onClose = () => setDialog(undefined)
  function gone() {
    onGone(idsOf(items))
    clear()
  }
  return (
    <>
      <SelectionBar selection={selection}>
        <Select
          hideLabel
          label={t.setStatus}
          options={options}
          value=""
          onChange={status => void setStatus(items, status).then(done => done && clear())}
        />
        {several && (
          <Button small tone="quiet" icon={FolderInput} onClick={() => setDialog('move')}>
            {t.move}
          </Button>
        )}
        <Button small tone="quiet" icon={Eraser} onClick={() => setDialog('erase')}>
          {t.erase}
        </Button>
      </SelectionBar>
      {dialog === 'move' && <MoveDialog tasks={items} onClose={onClose} onMoved={gone} />}
      {dialog === 'erase' && <EraseDialog records={items} onClose={onClose} onErased={gone} />}
    </>
  )
}
