/** One row for each group, with the time of creation running from left to right. */

import type { Group } from '../grouping'
import { CLOUDS, type Sketch, toneOf } from './sketch'

const HOUR_MS = 3600 * 1000

export function timeline(sketch: Sketch, root: Group) {
  const [first, last] = [root.stars[0], root.stars.at(-1)]
  if (!first || !last) return
  const margin = Math.max(HOUR_MS, (last.created - first.created) * 0.04)
  const [from, to] = (sketch.span = [first.created - margin, last.created + margin])
  const rows = root.parts.length ? root.parts : [root]
  const room = (row: Group) => 0.35 + Math.sqrt(row.stars.length / root.stars.length)
  const total = rows.reduce((sum, row) => sum + room(row), 0)
  let top = 1
  for (const row of rows) {
    const reach = room(row) / total
    const middle = top - reach
    top -= 2 * reach
    const hub = row === root ? -1 : sketch.hub(row, [-1, middle, 0], -1, reach)
    for (const star of row.stars) {
      // The row's name takes its top.
      const lift = reach * (0.24 * sketch.chanceOf(star).bell() - 0.16)
      sketch.place(star, [(2 * (star.created - from)) / (to - from) - 1, middle + lift, 0], hub)
    }
    const clouds = Math.min(row.stars.length, Math.floor(CLOUDS * reach))
    for (let count = 0; count < clouds; count++) {
      const star = row.stars[Math.floor(((count + 0.5) * row.stars.length) / clouds)] ?? first
      const radius = Math.min(0.2, reach) * (0.6 + 0.5 * sketch.chance.next())
      sketch.cloud(
        sketch.placeOf(star),
        toneOf(star),
        radius,
        0.42 / (1 + Math.sqrt(clouds * radius)),
      )
    }
  }
}
