import { Check, Eraser, Flag, FolderInput, Pencil, Plus } from 'lucide-react'
import { useState } from 'react'

import { act } from '../../api/actions'
import { call, hasCode } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import {
  Badge,
  Button,
  classes,
  Dotted,
  Failure,
  IconButton,
  Loaded,
  Section,
  Select,
  When,
} from '../../ui'
import { named, useWords } from '../../words'
import { EraseDialog } from '../parts/EraseDialog'
import { Differences, Moment, Part, Some, Timeline } from '../parts/layout'
import { SessionList } from '../parts/sessions'
import { deeds, useText } from '../parts/words'
import { AcceptDialog, BindDialog, MoveDialog, useBinding } from './dialogs'
import { isOpen, Orbit, placeOf, unaccepted, useSetStatus, type Task } from './task'
import { TaskEditor } from './TaskEditor'
import styles from './tasks.module.css'
import { states, words } from './words'

type Further = 'contract' | 'progress' | 'bind' | 'move' | 'erase' | { criterion?: string }
interface Props {
  task: Task
  open: (dialog: Further) => void
}

export function Details({
  id,
  workspace,
  onGone,
}: {
  id: string
  workspace: string
  onGone: () => void
}) {
  const query = useApi('tasks/get', { workspace, id }, { outlive: true })
  const [dialog, open] = useState<Further>()
  const onClose = () => open(undefined)
  return (
    <Loaded query={query}>
      {task => (
        <>
          {hasCode(query.error, 'not_found') ? (
            <Failure error={query.error} />
          ) : (
            <article className={styles.details}>
              <Head {...{ task, open }} />
              <div className={styles.halves}>
                <Contract {...{ task, open }} />
                <Progress {...{ task, open }} />
              </div>
              <Sessions {...{ task, open }} />
              <History task={task} />
            </article>
          )}
          {(dialog === 'contract' || dialog === 'progress') && (
            <TaskEditor part={dialog} {...{ task, onClose }} />
          )}
          {dialog === 'bind' && <BindDialog {...{ task, onClose }} />}
          {dialog === 'move' && <MoveDialog tasks={[task]} onClose={onClose} onMoved={onGone} />}
          {dialog === 'erase' && (
            <EraseDialog records={[task]} onClose={onClose} onErased={onGone} />
          )}
          {typeof dialog === 'object' && <AcceptDialog {...{ task, onClose }} {...dialog} />}
        </>
      )}
    </Loaded>
  )
}

function Head({ task, open }: Props) {
  const t = useText(words)
  const { all, current, nameOf } = useWorkspace()
  const setStatus = useSetStatus()
  const isAccepted = task.acceptance.length > 0 && !unaccepted(task).length
  const choose = (status: string) =>
    status === 'completed' && !isAccepted ? open({}) : void setStatus([task], status)
  return (
    <header className="stack">
      <div className={styles.heading}>
        <Orbit task={task} />
        <div className="grow">
          <h2>{task.title}</h2>
          <Dotted
            items={[
              task.acceptance.length > 0 &&
                t.acceptedOf(task.accepted.length, task.acceptance.length),
              task.workspace_id !== current?.id && nameOf(task.workspace_id),
              task.branch,
              <When time={task.updated_at} />,
              <code>{task.id}</code>,
            ]}
          />
        </div>
      </div>
      <div className="row">
        <Select
          hideLabel
          label={t.status}
          options={Object.entries(useWords(states))}
          value={task.status}
          onChange={choose}
        />
        {isOpen(task) && (
          <>
            <Button icon={Check} onClick={() => choose('completed')}>
              {t.complete}
            </Button>
            <Button
              icon={Flag}
              onClick={() =>
                void act(() => call('tasks/checkpoint', placeOf(task)), { done: t.checkpointed })
              }
            >
              {t.checkpoint}
            </Button>
          </>
        )}
        <span className={styles.rare}>
          {all.length > 1 && (
            <IconButton icon={FolderInput} label={t.move} onClick={() => open('move')} />
          )}
          <IconButton icon={Eraser} label={t.erase} onClick={() => open('erase')} />
        </span>
      </div>
    </header>
  )
}

function Lines({
  title,
  lines,
  className,
}: {
  title: string
  lines: string[]
  className?: string
}) {
  if (!lines.length) return null
  return (
    <Part title={title}>
      <ul className={classes(styles.lines, className)}>
        {lines.map(line => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Part>
  )
}

function Contract({ task, open }: Props) {
  const t = useText(words)
  const edit = (
    <IconButton small icon={Pencil} label={t.editContract} onClick={() => open('contract')} />
  )
  return (
    <Section title={t.contract} actions={edit}>
      <Part title={t.goal}>
        {task.goal ? <p className="prose">{task.goal}</p> : <p className="quiet">{t.notSet}</p>}
      </Part>
      <Lines title={t.constraints} lines={task.constraints} className={styles.constraints} />
      <Part title={t.acceptance}>
        {!task.acceptance.length && <p className="quiet">{t.notSet}</p>}
        <ul className="stack tight">
          {task.acceptance.map(criterion => {
            const note = task.accepted.find(({ text }) => text === criterion)?.message
            return (
              <li key={criterion} className={classes(styles.criterion, !!note && styles.met)}>
                {note ? (
                  <Check role="img" aria-label={t.accepted} />
                ) : (
                  <span className={styles.unmet} />
                )}
                <div>
                  <p>{criterion}</p>
                  {note && <Said id={note} workspace={task.workspace_id} />}
                </div>
                {!note && (
                  <Button
                    small
                    aria-label={t.acceptOne(criterion)}
                    onClick={() => open({ criterion })}
                  >
                    {t.accept}
                  </Button>
                )}
              </li>
            )
          })}
        </ul>
      </Part>
    </Section>
  )
}

function Said({ id, workspace }: { id: string; workspace: string }) {
  const { data } = useApi('show', { workspace, id })
  if (!data || 'memory' in data || data.status !== 'active') return null
  return (
    <a className={classes('clamp', styles.said)} href={address.quote({ message: id }, workspace)}>
      {data.text}
    </a>
  )
}

function Progress({ task, open }: Props) {
  const t = useText(words)
  const {
    next_action: next,
    blockers,
    decisions,
    failed,
    evidence,
    last_answer: answer,
    workspace_id: workspace,
  } = task
  const actions = (
    <>
      {task.unverified && <Badge tone="warn">{t.byModel}</Badge>}
      <IconButton small icon={Pencil} label={t.editProgress} onClick={() => open('progress')} />
    </>
  )
  return (
    <Section title={t.progress} actions={actions}>
      {![next, blockers, decisions, failed, evidence, answer].some(part => part.length) && (
        <p className="quiet">{t.noProgress}</p>
      )}
      {next && (
        <Part title={t.next_action}>
          <p className={classes('prose', styles.next)}>{next}</p>
        </Part>
      )}
      <Lines title={t.blockers} lines={blockers} className={styles.blockers} />
      <Lines title={t.decisions} lines={decisions} />
      <Lines title={t.failed} lines={failed} />
      {evidence.length > 0 && (
        <Part title={t.evidence}>
          <Some items={evidence}>
            {ids => ids.map(id => <Said key={id} {...{ id, workspace }} />)}
          </Some>
        </Part>
      )}
      {answer && (
        <Part title={t.lastAnswer}>
          <Said id={answer} workspace={workspace} />
        </Part>
      )}
    </Section>
  )
}

function Sessions({ task, open }: Props) {
  const t = useText(words)
  const { unbind } = useBinding(task)
  const bind = (
    <Button small icon={Plus} onClick={() => open('bind')}>
      {t.bindSession}
    </Button>
  )
  return (
    <Section title={t.sessions} actions={bind}>
      <SessionList
        workspace={task.workspace_id}
        only={{ task: task.id }}
        empty={<p className="quiet">{t.noneBound}</p>}
      >
        {({ name }) => (
          <Button small tone="quiet" onClick={() => void unbind(name)}>
            {t.unbind}
          </Button>
        )}
      </SessionList>
    </Section>
  )
}

const COMPARED = [
  'title',
  'goal',
  'constraints',
  'acceptance',
  'next_action',
  'blockers',
  'decisions',
  'failed',
  'evidence',
] as const

function History({ task }: { task: Task }) {
  const t = useText(words)
  const [done, stateNames] = [useWords(deeds), useWords(states)]
  const facts = (one: Task) => ({
    [t.status]: named(stateNames, one.status),
    ...Object.fromEntries(COMPARED.map(name => [t[name], one[name]])),
    [t.accepted]: one.accepted.map(({ text }) => text),
  })
  return (
    <Section title={t.history}>
      <Loaded query={useApi('tasks/history', placeOf(task))}>
        {history => (
          <Some
            items={history
              .map((step, index) => ({ ...step, before: history[index - 1]?.task }))
              .reverse()}
          >
            {shown => (
              <Timeline>
                {shown.map(({ action, actor, time, task: then, before }) => (
                  <Moment
                    key={then.revision}
                    title={named(done, action)}
                    time={time}
                    notes={[
                      actor === 'owner' ? t.you : actor.replace(/^session:/, ''),
                      t.revision(then.revision),
                    ]}
                  >
                    {before && <Differences before={facts(before)} after={facts(then)} />}
                  </Moment>
                ))}
              </Timeline>
            )}
          </Some>
        )}
      </Loaded>
    </Section>
  )
}
