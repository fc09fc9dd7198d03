/** What a pointer is on, and where a key takes the keyboard's cursor. */

import { FEW_STARS, type Scene, type Target } from './scene'
import type { Pixel, Spot } from './swarm'

const LARGEST_STAR = 40

/** Everything in the window, groups first. Under a selection the groups are out of reach. */
function* targets(
  scene: Scene,
  slots: Iterable<number> = scene.slots(),
): Generator<[Target, Spot]> {
  const { showing, camera } = scene
  for (const mark of showing?.selected === undefined ? scene.marks : []) {
    if (mark && camera.sees(mark)) yield [{ hub: mark.hub }, mark]
  }
  for (const slot of slots) {
    const spot = scene.stars.spot(slot)
    const star = camera.sees(spot) && showing?.catalogue.bySlot[slot]
    if (star) yield [{ star }, spot]
  }
}

function cheapest(
  among: Iterable<[Target, Spot]>,
  limit: number,
  cost: (spot: Spot, target: Target) => number,
): Target | undefined {
  let found: Target | undefined
  for (const [target, spot] of among) {
    const own = cost(spot, target)
    if (own < limit) [found, limit] = [target, own]
  }
  return found
}

export function pick(scene: Scene, { x, y }: Pixel, slack: number): Target | undefined {
  const { layout, hits, selected } = scene.showing ?? {}
  const lit = new Set([selected, ...scene.neighbours, ...(hits ?? [])])
  const crowded = (layout?.shown.length ?? 0) > FEW_STARS
  const close = scene.stars.around(x, y, slack + LARGEST_STAR).filter(slot => scene.isLit(slot))
  return cheapest(targets(scene, close), slack, (spot, { hub, star }) => {
    const gap = Math.sqrt((spot.x - x) ** 2 + (spot.y - y) ** 2) - spot.radius
    if (gap >= slack) return gap
    // A cluster is what is meant only where none of its stars is.
    if (hub && layout?.picture === 'clusters') return slack - 0.01
    // In a crowd some faint star is always nearer than the thing that was aimed at.
    return (hub ? crowded : lit.has(star.slot)) ? gap - slack : gap
  })
}

/** The nearest thing in a direction, preferring what lies straight ahead. */
export function towards(scene: Scene, from: Pixel, direction: Pixel): Target | undefined {
  return cheapest(targets(scene), Infinity, ({ x, y }) => {
    const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y
    const aside = Math.abs((x - from.x) * direction.y - (y - from.y) * direction.x)
    return ahead > 0.5 ? ahead + 2.5 * aside : Infinity
  })
}

export const isSame = (one: Target | undefined, other: Target | undefined) =>
  one?.star?.slot === other?.star?.slot && one?.hub?.key === other?.hub?.key

/** The next in order of prominence, or the one before. */
export function inTurn(
  scene: Scene,
  current: Target | undefined,
  step: 1 | -1,
): Target | undefined {
  const all = Array.from(targets(scene), ([target]) => target)
  const index = all.findIndex(target => isSame(target, current))
  return all.at(index < 0 ? Math.min(0, step) : (index + step) % all.length)
}
