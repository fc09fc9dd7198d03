/** Stars divide by layer, then by kind, then by tags and dates for as long as a group is too large. */

import { timeDay, timeHour, timeMinute, timeMonth, timeYear } from 'd3-time'
import { type Kind, KINDS, type Layer, LAYERS, SESSION, type Star } from './catalogue'

const UNITS = { year: timeYear, month: timeMonth, day: timeDay, hour: timeHour, minute: timeMinute }
export type TimeUnit = keyof typeof UNITS

/** One step from a group to a part of it. A list of them is a focus. */
export type Facet =
  | { by: 'layer'; layer: Layer }
  | { by: 'kind'; kind: Kind }
  | { by: 'tag'; place: number; tag: string }
  | { by: 'rest'; place: number; without: string[] }
  | { by: 'time'; unit: TimeUnit; from: number; to: number }

export interface Group {
  /** From the focus down to this group. */
  path: Facet[]
  /** Oldest first. */
  stars: Star[]
  parts: Group[]
}

export const LARGEST_WHOLE_GROUP = 12
const MAX_PARTS = 7
const SMALLEST_TAG_GROUP = 2
// More would be too small to point at. Focusing on a group divides it further.
const MAX_GROUPS = 220

export function belongs(star: Star, facet: Facet): boolean {
  switch (facet.by) {
    case 'layer':
      return star.layer === facet.layer
    case 'kind':
      return star.kind === facet.kind
    case 'tag':
      return star.tags[facet.place] === facet.tag
    case 'rest':
      return !facet.without.includes(star.tags[facet.place] ?? '')
    case 'time':
      return facet.from <= star.created && star.created < facet.to
  }
}

/** Every star is in exactly one group that has no parts. */
export function grouped(stars: Star[], focus: Facet[], first: 'layer' | 'kind'): Group {
  const oldestFirst = stars.toSorted(
    (one, other) => one.created - other.created || one.slot - other.slot,
  )
  const root: Group = { path: [], stars: oldestFirst, parts: [] }
  const waiting = [root]
  let count = 0
  for (let group = waiting.shift(); group; group = waiting.shift()) {
    const last = group.path.at(-1) ?? focus.at(-1)
    const byLayer = group === root && first === 'layer' ? layers(group.stars) : []
    let parts = byLayer.length > 1 ? byLayer : kinds(group.stars)
    // A layer always shows its kinds, even if it has one.
    const opensLayer = group !== root && last?.by === 'layer' && last.layer !== SESSION
    if (parts.length < 2 && !opensLayer) {
      const divisible = group.stars.length > LARGEST_WHOLE_GROUP && count < MAX_GROUPS
      parts = divisible ? finer(group.stars, last) : []
    }
    const { path } = group
    group.parts = parts.map(([facet, own]) => ({ path: [...path, facet], stars: own, parts: [] }))
    count += parts.length
    waiting.push(...group.parts)
    waiting.sort(
      (one, other) => one.path.length - other.path.length || other.stars.length - one.stars.length,
    )
  }
  return root
}

type Part = [Facet, Star[]]

function layers(stars: Star[]): Part[] {
  const found = bucketed(stars, star => star.layer)
  return LAYERS.filter(layer => found.has(layer)).map(layer => [
    { by: 'layer', layer },
    found.get(layer) ?? [],
  ])
}

function kinds(stars: Star[]): Part[] {
  const found = bucketed(stars, star => star.kind)
  return KINDS.filter(kind => found.has(kind)).map(kind => [
    { by: 'kind', kind },
    found.get(kind) ?? [],
  ])
}

function finer(stars: Star[], last: Facet | undefined): Part[] {
  // What is left over from one division by tag would only shed a few more by another.
  const [first, second] = last?.by === 'rest' ? [times, tags] : [tags, times]
  const parts = first(stars)
  return parts.length ? parts : second(stars)
}

/** By the first tag in which they differ. */
function tags(stars: Star[]): Part[] {
  for (let place = 0; stars.some(star => place < star.tags.length); place++) {
    const found = bucketed(stars, star => star.tags[place] ?? '')
    if (found.size === 1) continue
    const common = [...found]
      .filter(([tag, own]) => tag && own.length >= SMALLEST_TAG_GROUP)
      .sort(([, one], [, other]) => other.length - one.length)
      .slice(0, found.size > MAX_PARTS ? MAX_PARTS - 1 : MAX_PARTS)
    if (!common.length) return []
    const parts = common.map(([tag, own]): Part => [{ by: 'tag', place, tag }, own])
    const rest: Facet = { by: 'rest', place, without: common.map(([tag]) => tag) }
    const left = stars.filter(star => belongs(star, rest))
    return left.length ? [...parts, [rest, left]] : parts
  }
  return []
}

/** By the longest unit of the calendar in which they differ. */
function times(stars: Star[]): Part[] {
  for (const [unit, interval] of Object.entries(UNITS) as [TimeUnit, typeof timeDay][]) {
    const periods: { from: number; to: number; first: number }[] = []
    stars.forEach((star, first) => {
      if (star.created < (periods.at(-1)?.to ?? -Infinity)) return
      const from = interval.floor(new Date(star.created))
      periods.push({ from: +from, to: +interval.offset(from), first })
    })
    if (periods.length < 2) continue
    const step = Math.ceil(periods.length / MAX_PARTS)
    return periods
      .filter((_, at) => at % step === 0)
      .map(({ from, first }, at) => {
        const next = (at + 1) * step
        const to = periods[Math.min(next, periods.length) - 1]?.to ?? from
        return [{ by: 'time', unit, from, to }, stars.slice(first, periods[next]?.first)]
      })
  }
  return []
}

export function bucketed<Key>(stars: Star[], key: (star: Star) => Key): Map<Key, Star[]> {
  const buckets = new Map<Key, Star[]>()
  for (const star of stars) {
    const bucket = buckets.get(key(star))
    if (bucket) bucket.push(star)
    else buckets.set(key(star), [star])
  }
  return buckets
}
