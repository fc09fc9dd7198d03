/** Reading from the store, and reading again when it changes. */

import {
  keepPreviousData,
  notifyManager,
  QueryClient,
  useQuery,
  type Query,
  type UseQueryResult,
} from '@tanstack/react-query'
import { useSyncExternalStore } from 'react'

import { useVisible } from '../app/visibility'
import { call, hasCode, type Answer, type Body, type Operation } from './client'

export const queries = new QueryClient({
  defaultOptions: {
    // The server is on this machine: it needs no network, and it says when an answer is stale.
    queries: { retry: false, staleTime: Infinity, gcTime: 60_000, networkMode: 'always' },
  },
})

// The clock alters answers too, as when an off period ends, and the change log cannot tell of it.
const POLL_MS = 60_000

export interface LoadOptions {
  /** Read again after the owner's own changes and sweeping ones, and not after every change. */
  rare?: boolean
  /** It may take seconds, so nothing waits for it and it is not polled. */
  slow?: boolean
  /** How often to look for what the change log does not tell of. */
  pollMs?: number | false
  /** Show the last answer while one for other arguments loads. */
  keep?: boolean
  /** Hold on to the last answer when its record is gone, for a form that is built on it. */
  outlive?: boolean
}

/** For whatever takes several calls. A null `load` waits. */
export function useLoad<Data>(
  key: readonly unknown[],
  load: ((signal: AbortSignal) => Promise<Data>) | null,
  { rare, slow, pollMs = !slow && POLL_MS, keep, outlive }: LoadOptions = {},
): UseQueryResult<Data> {
  const visible = useVisible()
  const query = useQuery<Data>({
    queryKey: key,
    queryFn: ({ signal }) => (load as NonNullable<typeof load>)(signal),
    enabled: visible && load !== null,
    meta: { rare, slow },
    refetchInterval: pollMs,
    placeholderData: keep ? keepPreviousData : undefined,
  })
  // A failed reading leaves the last answer in place, but what was erased must leave the page.
  const gone = !outlive && hasCode(query.error, 'not_found')
  return gone ? ({ ...query, data: undefined } as UseQueryResult<Data>) : query
}

/** A null `body` waits. */
export const useApi = <Name extends Operation>(
  name: Name,
  body: Body<Name> | null,
  options?: LoadOptions,
) =>
  useLoad<Answer<Name>>(
    [name, body],
    body === null ? null : signal => call(name, body, signal),
    options,
  )

/** Reads everything again, but leaves `rare` readings unless the change is `sweeping`. */
export async function refresh(sweeping = true) {
  const isStale = ({ meta }: Query) => sweeping || !meta?.rare
  // Going back to a view must not show what has been forgotten meanwhile, even for a moment.
  queries.removeQueries({ predicate: query => isStale(query) && !query.getObserversCount() })
  // A first reading that is under way would be left to finish, though it began before the change.
  await queries.cancelQueries({ predicate: query => isStale(query) && !query.isStatic() })
  await queries.invalidateQueries({ predicate: isStale })
}

const cache = queries.getQueryCache()
const subscribe = (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener))

const isBehind = ({ meta, state }: Query) => state.isInvalidated && !meta?.slow

/** Resolves when the views show what has been refreshed, even if a later refresh took over. */
export const caughtUp = () =>
  new Promise<void>(resolve => {
    function check() {
      if (queries.isFetching({ predicate: isBehind })) return
      unsubscribe()
      notifyManager.schedule(resolve)
    }
    // In a later task, so never between a refresh's cancelling and its reading.
    const unsubscribe = subscribe(check)
    notifyManager.schedule(check)
  })

const failedReading = () =>
  cache
    .findAll({ type: 'active' })
    .find(
      ({ state }) => state.data !== undefined && state.error && !hasCode(state.error, 'not_found'),
    )?.state.error

/** Why an answer that is on show could not be read again, if one could not. */
export const useFailedReading = () => useSyncExternalStore(subscribe, failedReading)
