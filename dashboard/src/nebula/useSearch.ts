/** Search through the same ranker that the agent gets, with each hit's star. */

import { useIsFetching } from '@tanstack/react-query'
import { useMemo, useState } from 'react'

import { call, type Schemas } from '../api/client'
import { useLoad } from '../api/queries'
import type { Workspace } from '../app/workspace'
import { type Catalogue, sessionId, type Star, starById } from './catalogue'

export type Hit = Schemas['Hit']
export interface Found {
  hit: Hit
  /** Of a message, its conversation's. */
  star: Star | undefined
}
export type Search = ReturnType<typeof useSearch>

export const MAX_HITS = 50
const KEY = 'nebula-search'

async function search(workspaces: Workspace[], query: string, signal?: AbortSignal) {
  // One search reaches all that are open to each other; a sealed one answers only for itself.
  const open = workspaces.filter(({ sealed }) => !sealed)
  const asked = [...open.slice(0, 1), ...workspaces.filter(({ sealed }) => sealed)]
  const lists = await Promise.all(
    asked.map(({ id, sealed }) =>
      call(
        'search',
        { workspace: id, query, limit: MAX_HITS, everywhere: !sealed && open.length > 1 },
        signal,
      ),
    ),
  )
  const hits =
    lists.length > 1 ? lists.flat().sort((one, other) => other.score - one.score) : lists.flat()
  return [...new Map(hits.map(hit => [hit.id, hit])).values()].slice(0, MAX_HITS)
}

export function useSearch(workspaces: Workspace[], catalogue: Catalogue) {
  const [text, setText] = useState('')
  const typed = text.trim()
  // The ranker is on this machine, so it is asked whenever it is free, with no pause.
  const [settled, setSettled] = useState('')
  const searching = useIsFetching({ queryKey: [KEY] }) > 0
  if (settled !== typed && !(searching && typed)) setSettled(typed)
  const key = [KEY, workspaces.map(({ id }) => id), settled]
  const query = useLoad(key, settled ? signal => search(workspaces, settled, signal) : null, {
    keep: !!settled,
    slow: true,
  })
  const hits = typed && settled && !query.error ? query.data : undefined
  const found = useMemo(() => hits?.map(hit => withStar(hit, catalogue)), [hits, catalogue])
  /** For Enter, which may come before the answer to what was typed. */
  async function settle(): Promise<Found[]> {
    if (found && typed === settled && !query.isPlaceholderData) return found
    return typed ? (await search(workspaces, typed)).map(hit => withStar(hit, catalogue)) : []
  }
  return { text, setText, found, settle, error: typed ? query.error : null }
}

function withStar(hit: Hit, catalogue: Catalogue): Found {
  return {
    hit,
    star: starById(
      catalogue,
      hit.type === 'memory' ? hit.id : sessionId(hit.workspace_id, hit.session),
    ),
  }
}

export const matchedWords = (hit: Hit) => hit.why.matched.map(({ word }) => word)
