/** The picture as it stands in this frame: where each star and hub is, and which stand out. */

import { type Catalogue, type Layer, LAYERS, neighboursOf, SESSION, type Star } from '../catalogue'
import {
  CLOUDS,
  DUST,
  GOLDEN_ANGLE,
  type Hub,
  isFlat,
  type Layout,
  MOTE_NUMBERS,
  type Point,
  toneOf,
} from '../layout/sketch'
import { Camera, clamp } from './camera'
import { BODY, SHAPE, type Spot, SPRITE, Swarm } from './swarm'

export type Target = { star: Star; hub?: undefined } | { hub: Hub; star?: undefined }

export interface Showing {
  catalogue: Catalogue
  layout: Layout
  selected: number | undefined
  /** Slots, best first. Undefined when nothing is being searched for. */
  hits: number[] | undefined
}

export interface Mark extends Spot {
  hub: Hub
}

/** More links than this hide the stars, so they then show for one star at a time. */
export const MAX_DRAWN_LINKS = 500
/** Up to this many stars, each can be told apart and is treated singly. */
export const FEW_STARS = 160
const DIMMED = 0.16
const ONE_RING = 14
// A hub's stars must spread at least this far for it to be told from its neighbours.
const MIN_HUB_PIXELS = 46

export class Scene {
  readonly camera = new Camera()
  readonly stars = new Swarm()
  readonly dust = new Swarm()
  readonly clouds = new Swarm()
  showing?: Showing
  neighbours: number[] = []
  /** By the index of the hub, for those that are drawn. */
  marks: (Mark | undefined)[] = []
  /** From 0 to 1, as a new arrangement's lines fade in. */
  arrival = 0
  /** From 0 to 1, as the rest gives way to a search or a selection. */
  dimming = 0
  starScale = 1
  /** How far each neighbour has been drawn to its seat on the ring. */
  private readonly seats = new Map<number, { x: number; y: number; pull: number; goal: number }>()

  show(showing: Showing) {
    const { catalogue, layout, selected } = showing
    if (layout !== this.showing?.layout) {
      this.camera.frame(layout)
      scatter(this.dust, layout.dust, DUST)
      scatter(this.clouds, layout.clouds, CLOUDS)
    }
    this.showing = showing
    this.neighbours = selected === undefined ? [] : neighboursOf(catalogue, selected)
    this.lightStars(showing)
    this.seatNeighbours()
  }

  goalOf(slot: number): Point {
    return [...this.stars.goals.subarray(slot * BODY.size, slot * BODY.size + 3)] as Point
  }

  isLit(slot: number): boolean {
    return (this.stars.goals[slot * BODY.size + BODY.opacity] ?? 0) > 0
  }

  /** The stars that can be pointed at, the most prominent first. */
  *slots(): Generator<number> {
    const { selected, hits, layout } = this.showing ?? {}
    const first = new Set([
      ...(selected === undefined ? [] : [selected]),
      ...this.neighbours,
      ...(hits ?? []),
    ])
    for (const slot of first) if (this.isLit(slot)) yield slot
    for (const slot of layout?.shown ?? []) if (!first.has(slot)) yield slot
  }

  ringRadius(): number {
    const { width, height } = this.camera.window
    return clamp(Math.min(width, height) * 0.3, 60, 200)
  }

  glide(share: number) {
    for (const swarm of [this.stars, this.dust, this.clouds]) swarm.glide(share)
    const dims = this.showing?.selected !== undefined || this.showing?.hits !== undefined
    this.dimming += (Number(dims) - this.dimming) * share
    this.arrival += (1 - this.arrival) * share * (share < 1 ? 0.6 : 1)
    for (const [slot, seat] of this.seats) {
      seat.pull += (seat.goal - seat.pull) * share
      if (share === 1 && !seat.goal) this.seats.delete(slot)
    }
  }

  project() {
    const { camera, stars, showing } = this
    if (!showing) return
    const { zoom, up } = camera.pose
    const room = clamp(
      Math.sqrt(Math.min(camera.window.width, camera.window.height) / 680),
      0.7,
      1.25,
    )
    const closeness = Math.min(zoom ** 0.4, 1 + showing.layout.shown.length ** 0.25 / 4)
    const gas = (1 - 0.62 * this.dimming) / Math.max(1, zoom ** 0.4)
    stars.project(camera, this.starScale * room * closeness)
    this.dust.project(camera, 1, gas * room ** 3)
    this.clouds.project(camera, up, gas)
    const ring = this.ringRadius()
    // The camera looks at the selection, so that is where its neighbours gather.
    for (const [slot, { x, y, pull }] of this.seats) {
      const spot = stars.spot(slot)
      stars.sprites[slot * SPRITE.size + SPRITE.x] =
        spot.x + (camera.pose.x + x * ring - spot.x) * pull
      stars.sprites[slot * SPRITE.size + SPRITE.y] =
        spot.y + (camera.pose.y + y * ring - spot.y) * pull
    }
    this.marks = showing.layout.hubs.map(hub => this.mark(hub, showing.layout, room))
  }

  spotOf(target: Target): Spot | undefined {
    return target.star
      ? this.stars.spot(target.star.slot)
      : this.marks.find(mark => mark?.hub.key === target.hub.key)
  }

  private mark(hub: Hub, layout: Layout, room: number): Mark | undefined {
    const { camera } = this
    const { x, y, scale } = camera.project(...hub.at)
    const share = Math.sqrt(hub.count / layout.shown.length)
    if (layout.picture === 'timeline')
      return { hub, x: camera.window.x + 14, y: y - hub.reach * camera.pose.up + 16, radius: 4 }
    if (isFlat(layout.picture)) return { hub, x, y, radius: hub.reach * camera.pose.up }
    if (hub.parent < 0)
      return {
        hub,
        x,
        y,
        radius: (10 + 10 * share) * room * scale * Math.min(2, camera.pose.zoom ** 0.4),
      }
    const isLarge = share * camera.pose.up * (hub.path.length > 2 ? 0.2 : 2) > MIN_HUB_PIXELS
    return isLarge ? { hub, x, y, radius: 3.5 } : undefined
  }

  private lightStars(showing: Showing) {
    const { catalogue, layout, selected, hits } = showing
    const { stars } = this
    stars.release(catalogue.bySlot.length)
    const { goals } = stars
    const { sizes, exposures, glow } = metered(showing)
    /** With a radius of its own, it stands out at full strength. */
    const light = (slot: number, opacity: number, radius?: number) => {
      const star = catalogue.bySlot[slot]
      if (!star) return
      const at = slot * BODY.size
      const unfaded = Math.min(1, star.effectiveWeight / (star.weight || 1))
      const warmth = Math.min(1, star.activation) * glow
      const vivid =
        star.pinned || radius ? 1 : Math.max(warmth, exposures[star.layer] * (0.2 + 0.8 * unfaded))
      const size = radius ?? sizes[star.layer] + (star.pinned ? 0.8 : 0)
      goals[at + BODY.opacity] = opacity * vivid
      goals[at + BODY.radius] = size * (0.55 + 0.8 * star.effectiveWeight + 0.3 * warmth)
      goals[at + BODY.tone] = toneOf(star)
      goals[at + BODY.shape] =
        star.layer === SESSION ? SHAPE.session : star.pinned ? SHAPE.pinned : SHAPE.star
      goals[at + BODY.glow] = warmth
    }
    const rest = selected !== undefined || hits ? DIMMED : 1
    for (const slot of layout.shown) {
      stars.sendTo(slot, layout.places, slot * 3)
      light(slot, rest)
    }
    for (const slot of hits ?? [])
      if (this.isLit(slot)) light(slot, 1, Math.max(4, usualSize(layout.shown.length) * 1.4))
    for (const slot of this.neighbours)
      light(slot, 1, this.neighbours.length > 4 * ONE_RING ? 2 : 4.6)
    if (selected !== undefined) light(selected, 1, 11)
  }

  private seatNeighbours() {
    const { neighbours, seats } = this
    for (const seat of seats.values()) seat.goal = 0
    neighbours.forEach((slot, index) => {
      const crowded = neighbours.length > ONE_RING
      const angle = crowded
        ? index * GOLDEN_ANGLE
        : (2 * Math.PI * index) / neighbours.length - 1.15
      const radius = crowded ? Math.sqrt(0.3 + (1.5 * index) / neighbours.length) : 1
      seats.set(slot, {
        x: radius * Math.cos(angle),
        y: radius * Math.sin(angle),
        pull: seats.get(slot)?.pull ?? 0,
        goal: 1,
      })
    })
  }
}

const usualSize = (count: number) => Math.min(5.6, 9.4 * count ** -0.23)

/** Like a camera's light meter: where thousands overlap, each must be fainter for the whole not to burn out. */
function metered({ catalogue, layout }: Showing) {
  const perLayer = (value: (layer: Layer) => number) =>
    Object.fromEntries(LAYERS.map(layer => [layer, value(layer)])) as Record<Layer, number>
  const counts = perLayer(() => 0)
  let warmth = 0
  for (const slot of layout.shown) {
    const star = catalogue.bySlot[slot]
    if (!star) continue
    counts[star.layer] += 1
    warmth += star.activation
  }
  // A small layer has an arm or a row to itself, however large the others are.
  const crowd = (layer: Layer) => clamp(counts[layer] * 12, 1, layout.shown.length || 1)
  return {
    sizes: perLayer(layer => usualSize(crowd(layer))),
    exposures: perLayer(layer => Math.min(1, 12 * crowd(layer) ** -0.3)),
    glow: Math.min(1, (60 / warmth) ** 0.3),
  }
}

/** The same motes serve every picture, so the gas flows from one shape into the next. */
function scatter(swarm: Swarm, motes: Float32Array, capacity: number) {
  swarm.release(capacity)
  for (let index = 0; index < Math.min(capacity, motes.length / MOTE_NUMBERS); index++) {
    const from = index * MOTE_NUMBERS
    swarm.sendTo(index, motes, from)
    for (let number = BODY.opacity; number < MOTE_NUMBERS; number++) {
      swarm.goals[index * BODY.size + number] = motes[from + number] ?? 0
    }
  }
}
