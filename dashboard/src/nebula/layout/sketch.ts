/** What a layout is, and the sheet on which each view draws one. */

import { KINDS, type Layer, LAYERS, SESSION, type Star } from '../catalogue'
import type { Facet, Group } from '../grouping'
import { Chance } from './chance'

export const PICTURES = ['galaxy', 'nebula', 'clusters', 'timeline'] as const
export type Picture = (typeof PICTURES)[number]
export const isFlat = (picture: Picture) => picture === 'clusters' || picture === 'timeline'

/** Right, up and towards the viewer. A picture fills about -1 to 1 on each. */
export type Point = [number, number, number]

/** The mark of a group. */
export interface Hub {
  key: string
  path: Facet[]
  count: number
  tone: number
  at: Point
  /** Of a cluster, its radius; of a timeline's row, half its height. */
  reach: number
  /** The index of the hub above it, or -1. */
  parent: number
}

export interface Layout {
  picture: Picture
  /** Three numbers a slot. */
  places: Float32Array
  /** For each slot, the index of its smallest group's hub, or -1. */
  homes: Int16Array
  /** The slots of all that is shown, the most prominent first. */
  shown: Int32Array
  /** Pairs of slots of which both are shown. */
  links: Int32Array
  hubs: Hub[]
  dust: Float32Array
  clouds: Float32Array
  /** Half the width and height of what must fit the window. */
  extent: [number, number]
  /** The times at a timeline's ends. */
  span: [number, number]
}

export const DUST = 7000
export const CLOUDS = 420
/** A mote of dust or a cloud is a point, its opacity, its radius and its tone. */
export const MOTE_NUMBERS = 6
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

/** A tone is a layer's colour in a kind's shade. One more is the light at a galaxy's heart. */
export const HEART_TONE = LAYERS.length * KINDS.length
export const layerTone = (layer: Layer) => LAYERS.indexOf(layer) * KINDS.length
const MONTH_MS = 30.44 * 86_400_000

/** Conversations are all of one kind, so their shade goes by the month. */
export function toneOf({ layer, kind, created }: Star): number {
  const shade =
    layer === SESSION
      ? Math.abs(Math.floor(created / MONTH_MS)) % KINDS.length
      : KINDS.indexOf(kind)
  return layerTone(layer) + shade
}

export class Sketch {
  readonly places: Float32Array
  readonly homes: Int16Array
  readonly hubs: Hub[] = []
  readonly dust: number[] = []
  readonly clouds: number[] = []
  readonly chance: Chance
  extent: [number, number] = [1, 1]
  span: [number, number] = [0, 0]

  constructor(
    slots: number,
    readonly seed: number,
    readonly tall: boolean,
  ) {
    this.places = new Float32Array(slots * 3)
    this.homes = new Int16Array(slots).fill(-1)
    this.chance = new Chance(seed)
  }

  /** A star's own luck, which does not depend on the others. */
  chanceOf(star: Star): Chance {
    return new Chance(star.seed + Math.imul(this.seed, 7919))
  }

  place(star: Star, at: Point, home: number) {
    this.places.set(at, star.slot * 3)
    this.homes[star.slot] = home
  }

  placeOf(star: Star): Point {
    return pointAt(this.places, star.slot)
  }

  /** Returns the hub's index. */
  hub({ path, stars }: Group, at: Point, parent: number, reach = 0): number {
    const tone = commonestTone(stars, path.at(-1)?.by === 'layer')
    return (
      this.hubs.push({
        key: JSON.stringify(path),
        path,
        count: stars.length,
        tone,
        at,
        reach,
        parent,
      }) - 1
    )
  }

  mote(at: Point, tone: number, opacity = 1) {
    const brightness = this.chance.next() ** 3
    this.dust.push(...at, opacity * (0.3 + 0.6 * brightness), 0.5 + 0.45 * brightness, tone)
  }

  cloud(at: Point, tone: number, radius: number, opacity: number) {
    this.clouds.push(...at, opacity, radius, tone)
  }
}

export function pointAt(places: Float32Array, slot: number): Point {
  return [places[slot * 3] ?? 0, places[slot * 3 + 1] ?? 0, places[slot * 3 + 2] ?? 0]
}

export function near(
  [x, y, z]: Point,
  chance: Chance,
  spread: number,
  depth = spread,
  height = spread,
): Point {
  return [x + chance.bell() * spread, y + chance.bell() * height, z + chance.bell() * depth]
}

export function between(from: Point, to: Point, share: number): Point {
  return from.map((value, axis) => value + ((to[axis] ?? 0) - value) * share) as Point
}

function commonestTone(stars: Star[], ofLayer: boolean): number {
  const counts = new Uint32Array(HEART_TONE)
  const step = Math.ceil(stars.length / 200)
  for (let at = 0; at < stars.length; at += step) {
    const star = stars[at] as Star
    const tone = ofLayer ? layerTone(star.layer) : toneOf(star)
    counts[tone] = (counts[tone] ?? 0) + 1
  }
  return counts.indexOf(Math.max(...counts))
}
