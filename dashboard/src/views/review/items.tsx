import { Flag } from 'lucide-react'
import { useState, type ReactNode } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { copy } from '../../api/undoable'
import { address } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import { Button, classes, confirm, Dotted, Star, When } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import styles from './review.module.css'
import { words } from './words'

type Memory = Schemas['Memory']
export interface Waits<Item> {
  workspace: string
  item: Item
}

type Choice = [label: string, work: () => Promise<unknown>]

export function Row(props: { first: Choice; second: Choice; children: ReactNode }) {
  const [busy, setBusy] = useState(false)
  const button = ([label, work]: Choice, tone: 'plain' | 'quiet') => (
    <Button
      small
      tone={tone}
      disabled={busy}
      onClick={() => {
        setBusy(true)
        void work().finally(() => setBusy(false))
      }}
    >
      {label}
    </Button>
  )
  return (
    <li className={classes('card', styles.item)}>
      <div className="stack tight">{props.children}</div>
      <div className="row">
        {button(props.first, 'plain')}
        {button(props.second, 'quiet')}
      </div>
    </li>
  )
}

/** A record's text as a link to it, with where and when beneath. */
export function Named(props: {
  sign: ReactNode
  href: string
  text: string
  workspace: string
  facts: ReactNode[]
}) {
  const { current, nameOf } = useWorkspace()
  return (
    <div className={styles.named}>
      {props.sign}
      <a className="prose clamp" href={props.href}>
        {props.text}
      </a>
      <Dotted items={[...props.facts, !current && nameOf(props.workspace)]} />
    </div>
  )
}

export function NamedMemory({
  memory,
  workspace,
  note,
}: {
  memory: Memory
  workspace: string
  note?: string
}) {
  const t = useWords(common)
  return (
    <Named
      sign={<Star layer={memory.layer} weight={memory.weight} pinned={memory.pinned} />}
      href={address.memory(memory.id, workspace)}
      text={[memory.title, memory.text].filter(Boolean).join('\n')}
      workspace={memory.workspace_id}
      facts={[
        note,
        <When time={memory.updated_at} />,
        memory.pinned && t.pinned,
        memory.unverified && t.unverified,
      ]}
    />
  )
}

export function NamedTask({ task, workspace }: { task: Schemas['Task']; workspace: string }) {
  const facts = [<When time={task.updated_at} />, task.next_action]
  return (
    <Named
      sign={<Flag />}
      href={address.task(task.id, workspace)}
      text={task.title}
      workspace={workspace}
      facts={facts}
    />
  )
}

export function Conflict({ workspace, item: { older, newer } }: Waits<Schemas['Conflict']>) {
  const t = useWords(words)
  const keep = (kept: Memory, other: Memory, keep_both = false) =>
    act(
      () => call('review/resolve', { workspace, kept_id: kept.id, other_id: other.id, keep_both }),
      { done: t.settled },
    )
  const side = (memory: Memory, other: Memory, note: string) => (
    <div className={styles.side}>
      <NamedMemory memory={memory} workspace={workspace} note={note} />
      <Button small onClick={() => keep(memory, other)}>
        {t.keepThis}
      </Button>
    </div>
  )
  return (
    <li className={classes('card', styles.conflict)}>
      {side(older, newer, t.older)}
      <div className={styles.between}>
        <Button small onClick={() => keep(newer, older, true)}>
          {t.keepBoth}
        </Button>
      </div>
      {side(newer, older, t.newer)}
    </li>
  )
}

export function Held({
  workspace,
  item: { session, message_id, text, time },
}: Waits<Schemas['HeldInput']>) {
  const t = { ...useWords(common), ...useWords(words) }
  async function discard() {
    if (
      await confirm({
        title: t.discardTitle,
        body: <p className="prose clamp">{text}</p>,
        action: t.discard,
        danger: true,
      })
    ) {
      await act(() => call('sessions/release', { workspace, session, message_id }), {
        done: t.discarded,
      })
    }
  }
  return (
    <Row first={[t.copy, () => copy(text)]} second={[t.discard, discard]}>
      <Named
        sign={<span />}
        href={address.turns(session, workspace)}
        text={text}
        workspace={workspace}
        facts={[<When time={time} />]}
      />
    </Row>
  )
}

export function IdleTask({ workspace, item: task }: Waits<Schemas['Task']>) {
  const t = { ...useWords(common), ...useWords(words) }
  const at = { workspace, id: task.id, expected_revision: task.revision }
  const carryOn = () => act(() => call('tasks/checkpoint', at), { done: t.saved })
  const cancel = () =>
    act(() => call('tasks/update', { ...at, status: 'cancelled' }), {
      done: t.saved,
      undo: ({ revision }) =>
        call('tasks/update', { ...at, status: task.status, expected_revision: revision }),
    })
  return (
    <Row first={[t.stillOn, carryOn]} second={[t.cancelTask, cancel]}>
      <NamedTask task={task} workspace={workspace} />
    </Row>
  )
}

export function IdleTodo({ workspace, item: memory }: Waits<Memory>) {
  const t = { ...useWords(common), ...useWords(words) }
  const set = (todo: string) => call('memories/edit', { workspace, id: memory.id, todo })
  const close = (todo: string) => act(() => set(todo), { done: t.saved, undo: () => set('open') })
  return (
    <Row first={[t.done, () => close('done')]} second={[t.park, () => close('parked')]}>
      <NamedMemory memory={memory} workspace={workspace} />
    </Row>
  )
}

export function Expired({ workspace, item: memory }: Waits<Memory>) {
  const t = { ...useWords(common), ...useWords(words) }
  const { id, claims, valid_to } = memory
  const renew = () =>
    act(
      () =>
        call('memories/edit', {
          workspace,
          id,
          valid_to: '',
          claims: claims.map(claim => ({ ...claim, valid_to: null })),
        }),
      {
        done: t.saved,
        undo: () => call('memories/edit', { workspace, id, valid_to, claims }),
      },
    )
  const archive = () =>
    act(() => call('archive', { workspace, ids: [id] }), {
      done: t.archived,
      undo: ids => call('unforget', { workspace, ids }),
    })
  return (
    <Row first={[t.archive, archive]} second={[t.stillTrue, renew]}>
      <NamedMemory memory={memory} workspace={workspace} />
    </Row>
  )
}
