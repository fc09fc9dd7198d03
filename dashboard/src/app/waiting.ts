/** What waits for the owner in the workspaces that are shown. */

import type { Schemas } from '../api/client'
import { useApi } from '../api/queries'
import { useWorkspace } from './workspace'

type Waiting = Schemas['Waiting']
export type Pile<Name extends keyof Waiting> = { workspace: string; item: Waiting[Name][number] }[]

export const useWaiting = () =>
  useApi('overview/waiting', { workspace: useWorkspace().current?.id })

/** A shared memory waits in every workspace, and is listed once. */
export function piles(places: Schemas['WaitingIn'][]) {
  function pile<Name extends keyof Waiting>(
    name: Name,
    key: (item: Waiting[Name][number]) => string,
  ): Pile<Name> {
    const all = places.flatMap(({ workspace_id: workspace, waiting }) =>
      waiting[name].map(item => ({ workspace, item })),
    )
    return [...new Map(all.map(one => [key(one.item), one])).values()]
  }
  const byId = ({ id }: { id: string }) => id
  return {
    proposals: pile('proposals', byId),
    conflicts: pile('conflicts', ({ older, newer }) => older.id + newer.id),
    held: pile('held', ({ session, message_id }) => session + message_id),
    tasks: pile('stale_tasks', byId),
    todos: pile('stale_todos', byId),
    expired: pile('expired', byId),
  }
}

export const countWaiting = (places: Schemas['WaitingIn'][]) =>
  Object.values(piles(places)).reduce((sum, pile) => sum + pile.length, 0)
