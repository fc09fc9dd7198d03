/** Addresses look like `#/memories?memory=ID&in=WORKSPACE`. */

import { cell, useCell } from './cell'

export type ViewName =
  | 'nebula'
  | 'turn'
  | 'tasks'
  | 'review'
  | 'memories'
  | 'conversations'
  | 'scopes'
  | 'weights'
  | 'activity'
  | 'budgets'
  | 'workspaces'
  | 'welcome'

export type Params = Record<string, string | number | null | undefined>
export interface Route {
  view: string
  params: Record<string, string | undefined>
}

function read(): Route {
  const [, view = '', query = ''] = /^#\/(\w*)\??(.*)$/s.exec(location.hash) ?? []
  return { view, params: Object.fromEntries(new URLSearchParams(query)) }
}

const route = cell(read())
addEventListener('hashchange', () => {
  // A new link pasted over this page loads nothing by itself, and no view may get to replace it.
  if (location.hash.startsWith('#login=')) location.reload()
  else route.set(read())
})

export const useRoute = () => useCell(route)

function addressOf(view: string, params: Params) {
  const given = Object.entries(params).filter(([, value]) => (value ?? '') !== '')
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()
  return `#/${view}${query && '?'}${query}`
}

/** Each gives an `href`. `workspace` is one from which the record can be read. */
export const address = {
  view: (view: ViewName, params: Params = {}) => addressOf(view, params),
  memory: (id: string, workspace: string) => addressOf('memories', { memory: id, in: workspace }),
  star: (id: string, workspace: string) => addressOf('nebula', { memory: id, in: workspace }),
  task: (id: string, workspace: string) => addressOf('tasks', { task: id, in: workspace }),
  session: (name: string, workspace: string) =>
    addressOf('conversations', { session: name, in: workspace }),
  turns: (name: string, workspace: string) => addressOf('turn', { session: name, in: workspace }),
  /** `start` and `stop` count code points, as a memory's quotes do. */
  quote: (quote: { message: string; start?: number; stop?: number }, workspace: string) =>
    addressOf('conversations', {
      message: quote.message,
      start: quote.start,
      stop: quote.stop,
      in: workspace,
    }),
}

export function go(href: string, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', href)
  route.set(read())
}

/** Changes some of this view's parameters; an empty value removes one. Back skips it unless `push`. */
export function setParams(changes: Params, { push = false } = {}) {
  const { view, params } = route.get()
  go(addressOf(view, { ...params, ...changes }), { replace: !push })
}
