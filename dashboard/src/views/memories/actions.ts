/** What can be done to one memory or to many. Each resolves to whether it was done. */

import { act } from '../../api/actions'
import { call, type Body, type Schemas } from '../../api/client'
import { useWorkspace } from '../../app/workspace'
import { confirm } from '../../ui'
import { idsOf, inEachHome } from '../parts/homes'
import { useText } from '../parts/words'
import { words } from './words'

export type Memory = Schemas['Memory']
export type SharedEdit = Omit<Body<'memories/edit-many'>, 'workspace' | 'ids'>
type Changed = Schemas['Changed']

const OPERATIONS = { archived: 'archive', forgotten: 'forget', active: 'unforget' } as const
type Status = keyof typeof OPERATIONS

export const isActive = (memory: Memory) => memory.status === 'active'
export const canRestore = (memory: Memory) =>
  memory.status === 'archived' || memory.status === 'forgotten'

/** Where a memory is changed from. A shared one that is narrowed must land in the workspace on show. */
export function useChangingPlace() {
  const { current, homeOf } = useWorkspace()
  return (memory: Pick<Memory, 'workspace_id' | 'scope' | 'targets'>) => {
    const isShared =
      memory.scope === 'global' ||
      (memory.scope === 'selected' && memory.targets.includes(current?.id ?? ''))
    return isShared && current && !current.sealed ? current.id : homeOf(memory)
  }
}

export function useMemoryActions() {
  const t = useText(words)
  const homeOf = useChangingPlace()

  const takeBack = (changed: Changed[]) =>
    inEachHome(changed, homeOf, (workspace, some) =>
      call('memories/revert', {
        workspace,
        memories: some.map(one => ({
          id: one.id,
          revision: one.earlier_revision,
          expected_revision: one.revision,
        })),
      }),
    )
  const putIn = (status: Status, memories: Memory[]) =>
    inEachHome(memories, homeOf, (workspace, some) =>
      call(OPERATIONS[status], { workspace, ids: idsOf(some) }),
    )

  /** The work and its toast, for `act` or for a draft's `save`. */
  function editing(memories: Memory[], edit: SharedEdit) {
    const work = async () => {
      const changed = await inEachHome(memories, homeOf, (workspace, some) =>
        call('memories/edit-many', { workspace, ids: idsOf(some), ...edit }),
      )
      return changed.flat().filter(one => one.revision !== one.earlier_revision)
    }
    return [
      work,
      { done: (changed: Changed[]) => t.changed(changed.length), undo: takeBack },
    ] as const
  }

  return {
    takeBack,
    editing,
    edit: (memories: Memory[], edit: SharedEdit) => act(...editing(memories, edit)),

    setStatus(memories: Memory[], status: Status) {
      const said = { archived: t.archived, forgotten: t.forgot, active: t.restored }[status]
      async function undo() {
        for (const old of Object.keys(OPERATIONS) as Status[]) {
          await putIn(
            old,
            memories.filter(memory => (canRestore(memory) ? memory.status : 'active') === old),
          )
        }
      }
      return act(() => putIn(status, memories), { done: ids => said(ids.flat().length), undo })
    },

    goBack(memory: Memory, revision: number) {
      const memories = [{ id: memory.id, revision, expected_revision: memory.revision }]
      return act(() => call('memories/revert', { workspace: homeOf(memory), memories }), {
        done: t.wentBack,
        undo: takeBack,
      })
    },

    /** By default from the narrower one's workspace, where both can be seen. */
    link(
      memory: Memory,
      other: Memory,
      kind = '',
      workspace = homeOf(memory.scope === 'global' ? other : memory),
    ) {
      const ends = { workspace, source: memory.id, target: other.id }
      return act(() => call('memories/link', { ...ends, kind }), {
        done: t.linked,
        undo: () => call('memories/unlink', ends),
      })
    },

    unlink(memory: Memory, target: string, workspace: string) {
      return act(() => call('memories/unlink', { workspace, source: memory.id, target }), {
        done: t.unlinked,
        undo: ({ source, target, kind, weight }) =>
          call('memories/link', { workspace, source, target, kind, weight }),
      })
    },

    async merge(memories: Memory[]) {
      const workspace = homeOf(memories[0] as Memory)
      return (
        (await confirm({
          title: t.mergeTitle(memories.length),
          body: t.mergeWhy,
          action: t.merge,
        })) &&
        act(() => call('memories/merge', { workspace, ids: idsOf(memories) }), { done: t.merged })
      )
    },

    /** The memory itself, or a message that it quotes. */
    async revoke(memory: Memory, source?: { workspace: string; id: string }) {
      const body = source ? t.revokeSourceWhy : t.revokeMemoryWhy
      return (
        (await confirm({ title: t.revokeTitle, body, action: t.revoke, danger: true })) &&
        act(() => call('revoke', source ?? { workspace: homeOf(memory), id: memory.id }), {
          done: ({ quarantined, fenced }) => t.revoked(quarantined.length, fenced.length),
        })
      )
    },
  }
}
