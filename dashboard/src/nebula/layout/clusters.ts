/** One disc for each kind, filled like a sunflower. */

import { LAYERS, type Star } from '../catalogue'
import { sortedBy } from '../filters'
import type { Group } from '../grouping'
import { between, CLOUDS, GOLDEN_ANGLE, type Point, type Sketch, toneOf } from './sketch'

const MAX_MIXED = 60
const TRIED_COLUMNS = 40
const USUAL_FILL = 0.62

export function clusters(sketch: Sketch, root: Group) {
  if (!root.stars.length) return
  const groups = root.parts.length ? root.parts : [root]
  const discs = packed(
    groups
      .toSorted((one, other) => other.stars.length - one.stars.length)
      .map(group => {
        const reach = Math.max(0.12, Math.sqrt(group.stars.length / root.stars.length))
        // The margin holds the disc's name.
        return { group, reach, r: reach + (sketch.tall ? 0.1 : 0.075) }
      }),
    sketch.tall ? 0.58 : 1.15,
  )
  const bounds = (axis: 'x' | 'y') => {
    const low = Math.min(...discs.map(disc => disc[axis] - disc.r))
    const high = Math.max(...discs.map(disc => disc[axis] + disc.r))
    return { middle: (low + high) / 2, half: (high - low) / 2 }
  }
  const [across, up] = [bounds('x'), bounds('y')]
  const scale = 1 / Math.max(across.half, up.half)
  sketch.extent = [across.half * scale * 1.02, up.half * scale * 1.06]

  for (const { group, x, y, reach: unscaled } of discs) {
    const reach = unscaled * scale
    const centre: Point = [(x - across.middle) * scale, (y - up.middle) * scale, 0]
    const hub = group === root ? -1 : sketch.hub(group, centre, -1, reach)
    const { stars } = group
    const seats = stars.map((_, index) => ({
      radius: stars.length > 1 ? reach * 0.94 * Math.sqrt((index + 0.5) / (stars.length + 1)) : 0,
      angle: (index * GOLDEN_ANGLE) % (2 * Math.PI),
    }))
    // In a crowd, mixed colours turn to grey, so each layer takes a slice.
    const sliced = stars.length > MAX_MIXED
    if (sliced) seats.sort((one, other) => one.angle - other.angle)
    const seated = sliced
      ? sortedBy(stars, star => LAYERS.indexOf(star.layer) * 1000 + (star.seed & 511))
      : stars
    seats.forEach(({ radius, angle }, index) => {
      const turned = angle + sketch.seed + 1
      const at: Point = [
        centre[0] + radius * Math.cos(turned),
        centre[1] + radius * Math.sin(turned),
        0,
      ]
      sketch.place(seated[index] as Star, at, hub)
    })
    for (let count = Math.min(36, Math.floor(CLOUDS / discs.length)); count > 0; count--) {
      const star = sketch.chance.among(stars)
      sketch.cloud(
        between(sketch.placeOf(star), centre, 0.25),
        toneOf(star),
        reach * 0.58,
        stars.length > 2 ? 0.1 : 0.04,
      )
    }
  }
}

/** Lets each disc rise as far as it can in a strip that will come out `aspect` times as wide as high. */
function packed<Disc extends { r: number }>(
  discs: Disc[],
  aspect: number,
): (Disc & { x: number; y: number })[] {
  const area = discs.reduce((sum, { r }) => sum + Math.PI * r * r, 0) / USUAL_FILL
  const width = Math.max(Math.sqrt(area * aspect), ...discs.map(({ r }) => 2 * r))
  const placed: (Disc & { x: number; y: number })[] = []
  for (const disc of discs) {
    const tries = Array.from({ length: TRIED_COLUMNS + 1 }, (_, column) => {
      const x = disc.r + ((width - 2 * disc.r) * column) / TRIED_COLUMNS
      const stops = placed.map(
        other => other.y - Math.sqrt((other.r + disc.r) ** 2 - (other.x - x) ** 2),
      )
      return { ...disc, x, y: Math.min(-disc.r, ...stops.filter(stop => !Number.isNaN(stop))) }
    })
    placed.push(tries.reduce((best, one) => (one.y > best.y ? one : best)))
  }
  return placed
}
