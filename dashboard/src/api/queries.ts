/** Reading from the store, and reading again when it changes. */

import {
  keepPreviousData,
  QueryClient,
  useQuery,
  type Query,
  type UseQueryResult,
} from '@tanstack/react-query'

import { useVisible } from '../app/visibility'
import { call, hasCode, type Answer, type Body, type Operation } from './client'

export const queries = new QueryClient({
  defaultOptions: {
    // The server is on this machine: it needs no network, and it says when an answer is stale.
    queries: { retry: false, staleTime: Infinity, gcTime: 60_000, networkMode: 'always' },
  },
})

export interface LoadOptions {
  /** The types of change that can alter the answer. By default, all. */
  on?: readonly string[]
  /** Show the last answer while one for other arguments loads. */
  keep?: boolean
  /** Hold on to the last answer when its record is gone, for a form that is built on it. */
  outlive?: boolean
}

/** For whatever takes several calls. A null `load` waits. */
export function useLoad<Data>(
  key: readonly unknown[],
  load: ((signal: AbortSignal) => Promise<Data>) | null,
  { on, keep, outlive }: LoadOptions = {},
): UseQueryResult<Data> {
  const visible = useVisible()
  const query = useQuery<Data>({
    queryKey: key,
    queryFn: ({ signal }) => (load as NonNullable<typeof load>)(signal),
    enabled: visible && load !== null,
    meta: { on },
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

// These can alter any answer.
const SWEEPING = ['workspace', 'import', 'store']

/** Reads again what these types of change bear on, or everything. */
export async function refresh(types?: ReadonlySet<string>) {
  const all = !types || SWEEPING.some(type => types.has(type))
  const isStale = ({ meta }: Query) =>
    all || ((meta?.on as string[] | undefined)?.some(type => types.has(type)) ?? true)
  // Going back to a view must not show what has been forgotten meanwhile, even for a moment.
  queries.removeQueries({ predicate: query => isStale(query) && !query.getObserversCount() })
  // A first reading that is under way would be left to finish, though it began before the change.
  await queries.cancelQueries({ predicate: query => isStale(query) && !query.isStatic() })
  await queries.invalidateQueries({ predicate: isStale })
}
