/** Which session the owner is watching. Until they pick one, it is the last to have had a turn. */

import { createContext, use, type ReactNode } from 'react'

import type { Schemas } from '../api/client'
import { useApi } from '../api/queries'
import { cell, useCell } from './cell'
import { dshSession } from './host'
import { setParams, useRoute } from './routing'
import { useWorkspace } from './workspace'

export type Conversation = Schemas['Conversation']
type SessionKey = Pick<Conversation, 'name' | 'workspace_id'>

interface Sessions {
  /** Undefined while loading, and null if there is none. */
  watched: Conversation | null | undefined
  latest: Conversation[]
  /** Whether it moves to whichever session had the last turn. */
  follows: boolean
  /** Null follows the latest. */
  watch: (session: SessionKey | null) => void
}

const choice = cell<SessionKey | null | undefined>(undefined)
const Context = createContext<Sessions | null>(null)

export const useSessions = () => use(Context) as Sessions
export const useSession = () => useSessions().watched ?? null

export function SessionProvider({ children }: { children: ReactNode }) {
  const { current, shown, usual, here } = useWorkspace()
  const { view, params } = useRoute()
  const chosen = useCell(choice)
  const inTab = dshSession ? { name: dshSession, workspace_id: here } : null
  const preferred = chosen === undefined ? inTab : chosen
  const linked = view === 'turn' &&
    params.session && { name: params.session, workspace_id: params.in ?? usual.id }
  const picked =
    linked || (shown.some(({ id }) => id === preferred?.workspace_id) ? preferred : null)

  const latest = useApi('conversations/live', { workspace: current?.id })
  const one = useApi(
    'conversations/get',
    picked && { workspace: picked.workspace_id, session: picked.name },
  )
  // A workspace has no id until something is stored in it.
  const named = picked && one.data && { ...one.data, workspace_id: picked.workspace_id }
  const query = picked ? one : latest
  const value: Sessions = {
    watched: query.isPending ? undefined : ((picked ? named : latest.data?.[0]) ?? null),
    latest: latest.data ?? [],
    follows: !picked,
    watch(session) {
      choice.set(session)
      if (linked) setParams({ session: null, in: null })
    },
  }
  return <Context value={value}>{children}</Context>
}
