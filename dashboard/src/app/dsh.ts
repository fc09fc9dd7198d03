/** What only DSH's plugin knows or can do. */

import { useQuery } from '@tanstack/react-query'

import { request, type Schemas } from '../api/client'
import { dshSession, inDsh } from './host'
import { useVisible } from './visibility'

interface Chat {
  folder: string
  notices: Schemas['Notice'][]
}

// The plugin's notices, such as a missed deadline, never reach the store's change log.
const POLL_MS = 4000

async function ask<Answer>(route: string, session: string, body?: object) {
  const response = await request(`${route}?${new URLSearchParams({ session })}`, body)
  return (await response.json()) as Answer
}

export function useDshChat() {
  const visible = useVisible()
  return useQuery({
    queryKey: ['dsh'],
    queryFn: () => ask<Chat>('chat', dshSession ?? ''),
    enabled: inDsh && visible,
    refetchInterval: POLL_MS,
  })
}

export async function handOffInDsh(session: string) {
  const { sessionId } = await ask<{ sessionId: string }>('hand-off', session, {})
  window.parent.postMessage({ openSession: sessionId }, location.origin)
}

export const goOnInDsh = (session: string) => ask('go-on', session, {})
