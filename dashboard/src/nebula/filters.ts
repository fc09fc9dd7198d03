/** Which stars are shown, in what order, and how many there are of each sort. */

import { type Catalogue, type Kind, type Layer, SESSION, type Star } from './catalogue'
import { belongs, type Facet } from './grouping'

export const STATUSES = ['all', 'open', 'done', 'parked'] as const
export const SORTS = {
  updated: (star: Star) => star.updated / 1000,
  weight: (star: Star) => star.weight * 1000,
  hits: (star: Star) => star.hits,
}
export type Sort = keyof typeof SORTS

export interface Filters {
  hiddenLayers: Layer[]
  hiddenKinds: Kind[]
  pinnedOnly: boolean
  status: (typeof STATUSES)[number]
}

export const NO_FILTERS: Filters = {
  hiddenLayers: [],
  hiddenKinds: [],
  pinnedOnly: false,
  status: 'all',
}

export function shownStars(stars: Star[], filters: Filters, focus: Facet[]): Star[] {
  const { hiddenLayers, hiddenKinds, pinnedOnly, status } = filters
  if (
    !hiddenLayers.length &&
    !hiddenKinds.length &&
    !pinnedOnly &&
    status === 'all' &&
    !focus.length
  )
    return stars
  return stars.filter(
    star =>
      !hiddenLayers.includes(star.layer) &&
      !hiddenKinds.includes(star.kind) &&
      (star.pinned || !pinnedOnly) &&
      (status === 'all' || star.todo === status) &&
      focus.every(facet => belongs(star, facet)),
  )
}

/**
 * Highest first, by a value that is rounded to a whole number. With each star's index folded into
 * its value, a typed array sorts them without a callback, which is several times faster.
 */
export function sortedBy(stars: Star[], value: (star: Star) => number): Star[] {
  const { length } = stars
  const keys = new Float64Array(length)
  for (let index = 0; index < length; index++)
    keys[index] = index - Math.round(value(stars[index] as Star)) * length
  keys.sort()
  const sorted = stars.slice()
  for (let rank = 0; rank < length; rank++) {
    const key = keys[rank] ?? 0
    sorted[rank] = stars[key - Math.floor(key / length) * length] as Star
  }
  return sorted
}

/** The highest few, without sorting the rest. */
export function topBy(stars: Star[], count: number, value: (star: Star) => number): Star[] {
  const top: Star[] = []
  for (const star of stars) {
    const last = top[count - 1]
    if (last && value(star) <= value(last)) continue
    const place = top.findIndex(other => value(star) > value(other))
    top.splice(place < 0 ? top.length : place, 0, star)
    top.length = Math.min(top.length, count)
  }
  return top
}

const WEEK_MS = 7 * 24 * 3600 * 1000

export type Totals = ReturnType<typeof totalsOf>

export function totalsOf({ stars, links, degrees }: Catalogue, now: number) {
  const layers = new Map<Layer, number>()
  const kinds = new Map<Kind, number>()
  const todos = new Map<string, number>()
  const counts = {
    memories: 0,
    links: links.length / 2,
    pinned: 0,
    isolated: 0,
    todos: 0,
    fresh: 0,
  }
  for (const star of stars) {
    countIn(layers, star.layer)
    if (star.layer === SESSION) continue
    countIn(kinds, star.kind)
    if (star.todo) countIn(todos, star.todo)
    counts.memories += 1
    counts.pinned += Number(star.pinned)
    counts.isolated += Number(!degrees[star.slot])
    counts.todos += Number(star.todo !== '')
    counts.fresh += Number(now - star.created < WEEK_MS)
  }
  return { counts, layers, kinds, todos }
}

function countIn<Key>(counts: Map<Key, number>, key: Key) {
  counts.set(key, (counts.get(key) ?? 0) + 1)
}

export const toggled = <Item>(items: Item[], item: Item) =>
  items.includes(item) ? items.filter(other => other !== item) : [...items, item]
