/** From the catalogue and what the person chose to see, to where everything goes. */

import { type Catalogue, eachPair, prominence } from '../catalogue'
import { type Filters, shownStars, sortedBy } from '../filters'
import { type Facet, grouped } from '../grouping'
import { clusters } from './clusters'
import { galaxy } from './galaxy'
import { nebula } from './nebula'
import { type Hub, type Layout, type Picture, type Point, pointAt, Sketch } from './sketch'
import { timeline } from './timeline'

export interface Wish {
  picture: Picture
  filters: Filters
  focus: Facet[]
  /** Another number gives another arrangement. */
  seed: number
  /** The window is much higher than wide. */
  tall: boolean
}

const DRAWERS = { galaxy, nebula, clusters, timeline }
// Once this share of the stars has come or gone, the old arrangement no longer suits them.
const MAX_DRIFT = 0.3

export class Arranger {
  private last?: { wish: string; layout: Layout; size: number }

  arrange(catalogue: Catalogue, wish: Wish): Layout {
    const fresh = draw(catalogue, wish)
    const [last, key, size] = [this.last, JSON.stringify(wish), fresh.shown.length]
    // On a timeline a star's place is its date, which nothing else disturbs.
    const holds =
      last?.wish === key &&
      wish.picture !== 'timeline' &&
      Math.abs(size - last.size) <= last.size * MAX_DRIFT
    const held = holds ? heldInPlace(fresh, last.layout) : undefined
    this.last = held && last ? { ...last, layout: held } : { wish: key, layout: fresh, size }
    return this.last.layout
  }
}

function draw(catalogue: Catalogue, { picture, filters, focus, seed, tall }: Wish): Layout {
  const stars = shownStars(catalogue.stars, filters, focus)
  const shown = Int32Array.from(
    sortedBy(stars, star => prominence(star) * 1000),
    star => star.slot,
  )
  const isShown = membership(shown, catalogue.bySlot.length)
  const pairs: number[] = []
  eachPair(catalogue.links, (one, other) => {
    if (isShown[one] && isShown[other]) pairs.push(one, other)
  })
  const links = Int32Array.from(pairs)
  const sketch = new Sketch(catalogue.bySlot.length, seed, tall)
  DRAWERS[picture](sketch, grouped(stars, focus, picture === 'clusters' ? 'kind' : 'layer'), links)
  const { places, homes, hubs, extent, span } = sketch
  const [dust, clouds] = [Float32Array.from(sketch.dust), Float32Array.from(sketch.clouds)]
  return { picture, places, homes, shown, links, hubs, dust, clouds, extent, span }
}

function membership(slots: Int32Array, size: number): Uint8Array {
  const flags = new Uint8Array(size)
  for (const slot of slots) flags[slot] = 1
  return flags
}

/**
 * After a live change, what was there stays where it was, and what is new joins its group.
 * That is not possible when a whole arm or cluster has come or gone.
 */
function heldInPlace(fresh: Layout, old: Layout): Layout | undefined {
  const tops = ({ hubs }: Layout) => hubs.flatMap(hub => (hub.parent < 0 ? [hub.key] : [])).join()
  if (tops(fresh) !== tops(old)) return undefined
  const oldHubs = new Map(old.hubs.map(hub => [hub.key, hub]))
  const shifts: Point[] = []
  const shifted = (at: Point, hub: number) =>
    at.map((value, axis) => value + (shifts[hub]?.[axis] ?? 0)) as Point
  const hubs = fresh.hubs.map((hub, index): Hub => {
    const known = oldHubs.get(hub.key)
    const at = known?.at ?? shifted(hub.at, hub.parent)
    shifts[index] = at.map((value, axis) => value - (hub.at[axis] ?? 0)) as Point
    return { ...hub, at, reach: known?.reach ?? hub.reach }
  })
  const wasShown = membership(old.shown, fresh.homes.length)
  // Tags and dates regroup as stars come and go, but only a new layer or kind moves a star.
  const sort = (hub: Hub | undefined) =>
    JSON.stringify(hub?.path.filter(({ by }) => by === 'layer' || by === 'kind'))
  const [oldSorts, sorts] = [old.hubs.map(sort), hubs.map(sort)]
  for (const slot of fresh.shown) {
    const home = fresh.homes[slot] ?? -1
    const stays = wasShown[slot] && oldSorts[old.homes[slot] ?? -1] === sorts[home]
    fresh.places.set(
      stays ? pointAt(old.places, slot) : shifted(pointAt(fresh.places, slot), home),
      slot * 3,
    )
  }
  return { ...fresh, hubs, dust: old.dust, clouds: old.clouds, extent: old.extent }
}
