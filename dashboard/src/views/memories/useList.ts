import { useIsFetching } from '@tanstack/react-query'
import { useEffect, useState } from 'react'

import { call, type Body } from '../../api/client'
import { useApi } from '../../api/queries'
import { setParams, useRoute } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import { useSelection } from '../parts/selection'

/** The most that one change can take. */
export const MOST = 1000
export const MAX_QUERY_CHARS = 200

export const ONLY = {
  pinned: { pinned: true },
  broadcast: { broadcast: true },
  unverified: { unverified: true },
  notEmbedded: { embed: false },
}
const FILTERS = ['q', 'status', 'layer', 'kind', 'scope', 'todo', 'tag', 'only'] as const

export const filterBy = (changes: Record<string, string>) => setParams({ ...changes, page: '' })
export const clearFilters = () => filterBy(Object.fromEntries(FILTERS.map(name => [name, ''])))

/** The page of memories that the address asks for, and the selection among them. */
export function useList() {
  const { params } = useRoute()
  const { q = '', status, layer, kind, scope, todo, tag, only = '', order } = params
  const wanted: Body<'memories/page'> = {
    workspace: useWorkspace().current?.id,
    query: q,
    status: status === 'any' ? '' : status,
    ...{ layer, kind, scope, todo, tag, order },
    ...ONLY[only as keyof typeof ONLY],
  }
  const page = Math.min(2 ** 31, Math.max(1, Math.trunc(Number(params.page)) || 1))
  const query = useApi('memories/page', { ...wanted, page }, { keep: true })
  const selection = useSelection((query.data?.memories ?? []).map(({ memory }) => memory))
  return {
    query,
    selection,
    filtered: FILTERS.some(name => params[name]),
    async selectAll() {
      const { memories } = await call('memories/page', { ...wanted, size: MOST })
      selection.clear()
      selection.add(memories.map(({ memory }) => memory))
    },
  }
}

export type List = ReturnType<typeof useList>

/** For a search box. The address follows the typing as fast as the store answers, and the box the address. */
export function useQueryText() {
  const { q = '' } = useRoute().params
  const [typed, setTyped] = useState<string>()
  const searching = useIsFetching({ queryKey: ['memories/page'] }) > 0
  if (typed === q) setTyped(undefined)
  useEffect(() => {
    if (typed !== undefined && !searching) filterBy({ q: typed })
  }, [typed, searching])
  return { value: typed ?? q, onChange: setTyped, maxLength: MAX_QUERY_CHARS }
}
