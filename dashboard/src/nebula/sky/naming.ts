/** What deserves a name in this frame, in order of precedence. */

import { type Facet, LARGEST_WHOLE_GROUP } from '../grouping'
import { ticksOf } from './axis'
import { AXIS_HEIGHT } from './camera'
import { RING_GAP } from './chart'
import type { Label, Labels, Side } from './labels'
import { css, mix, type Palette, toneColour } from './palette'
import { FEW_STARS, type Mark, type Scene, type Showing } from './scene'
import type { Spot } from './swarm'

export interface Naming {
  facet: (facet: Facet) => string
  count: (count: number) => string
  tick: (date: Date, stepDays: number) => string
}

const AROUND: Side[] = ['right', 'left', 'below', 'above']
const PIXELS_PER_NAME = 9000
const HEART_RADIUS = 0.15
const MAX_CANDIDATES = 260

/** `density` runs from 0, for no names of stars, to 1, for all that fit. */
export function nameThings(
  labels: Labels,
  scene: Scene,
  showing: Showing,
  naming: Naming,
  palette: Palette,
  density: number,
) {
  const { catalogue, layout, selected, hits } = showing
  const { camera } = scene
  const { window } = camera
  const lit = new Set([...scene.neighbours, ...(selected === undefined ? (hits ?? []) : [])])
  const dimmed = selected !== undefined || hits !== undefined
  // In a crowd, names hide more than they tell until the person comes closer.
  const crowding = Math.min(1, (400 * camera.pose.zoom ** 2) / layout.shown.length) ** 0.7
  const fitting = (window.width * window.height) / PIXELS_PER_NAME
  const quota = dimmed
    ? 0
    : density === 1
      ? MAX_CANDIDATES
      : Math.round(fitting * density ** 2 * crowding)

  const keepClear: Spot[] = []
  const [first, last]: [Label[], Label[]] = [[], []]
  for (const slot of scene.slots()) {
    const style = slot === selected ? 'selected' : lit.has(slot) ? 'lit' : 'star'
    const enough =
      first.length + last.length >= MAX_CANDIDATES || (style === 'star' && last.length >= quota * 4)
    if (enough && (dimmed || layout.shown.length > FEW_STARS)) break
    const [star, spot] = [catalogue.bySlot[slot], scene.stars.spot(slot)]
    if (!star || !camera.sees(spot)) continue
    spot.radius += { selected: 17, lit: RING_GAP + 1, star: star.pinned ? spot.radius : 0 }[style]
    keepClear.push(spot)
    if (enough) continue
    const outwards: Side = spot.x < camera.pose.x && selected !== undefined ? 'left' : 'right'
    const sides: Side[] = style === 'selected' ? ['below', 'above'] : [outwards, ...AROUND]
    ;(style === 'star' ? last : first).push({
      key: star.id,
      text: star.heading,
      style,
      spot,
      sides,
      target: { star },
    })
  }

  const marks =
    selected === undefined || layout.picture === 'timeline'
      ? scene.marks.filter(mark => mark !== undefined)
      : []
  const hubs = marks
    .filter(mark => mark.hub.parent < 0 || (density > 0 && !dimmed))
    .sort(
      (one, other) =>
        one.hub.path.length - other.hub.path.length || other.hub.count - one.hub.count,
    )
    .filter((mark, rank) => mark.hub.parent < 0 || rank < fitting * density * 0.6)
    .map(mark => hubLabel(mark, showing, naming, palette))
  if (layout.picture === 'galaxy' && !dimmed && layout.shown.length > LARGEST_WHOLE_GROUP)
    keepClear.push({ ...camera.project(0, 0, 0), radius: camera.pose.up * HEART_RADIUS })
  const ticks = ticksOf(layout, camera).map(({ x, date, stepDays }): Label => {
    const spot = { x, y: window.y + window.height - AXIS_HEIGHT, radius: 3 }
    return {
      key: String(+date),
      text: naming.tick(date, stepDays),
      style: 'tick',
      spot,
      sides: ['below'],
    }
  })
  if (layout.picture !== 'clusters') keepClear.push(...hubs.map(label => label.spot))
  labels.place([...ticks, ...first, ...hubs, ...last], keepClear, window, quota)
}

function hubLabel(mark: Mark, { layout }: Showing, naming: Naming, palette: Palette): Label {
  const { hub } = mark
  const isTop = hub.parent < 0
  const sides = { clusters: ['above', 'below', 'right', 'left'], timeline: ['right'] } as Record<
    string,
    Side[] | undefined
  >
  return {
    key: hub.key,
    text: hub.path.slice(-1).map(naming.facet).join(),
    note: naming.count(hub.count),
    style: isTop ? 'major' : 'minor',
    colour: css(mix(toneColour(palette, hub.tone), palette.line, 0.4)),
    spot: { ...mark, radius: mark.radius + (isTop && layout.picture !== 'timeline' ? 3 : 0) },
    sides: sides[layout.picture] ?? (isTop ? ['below', 'above', 'right', 'left'] : AROUND),
    target: { hub },
  }
}
