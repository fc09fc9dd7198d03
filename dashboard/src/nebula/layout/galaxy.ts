/** A spiral with one arm for each group, its planet on the arm, and its parts strung along it. */

import { LAYERS, type Star } from '../catalogue'
import { type Group, LARGEST_WHOLE_GROUP } from '../grouping'
import {
  CLOUDS,
  DUST,
  GOLDEN_ANGLE,
  HEART_TONE,
  layerTone,
  near,
  type Point,
  type Sketch,
  toneOf,
} from './sketch'

/** A stretch of an arm, from 0 at the heart to 1 at the rim. */
type Stretch = [number, number]

interface Arm {
  start: number
  twist: number
  width: number
}

const ARMS_OF_ONE_GROUP = 3
const PLANET_AT = 0.62
const HEART_CLOUDS = 14
const HEART_DUST = 1100

export function galaxy(sketch: Sketch, root: Group) {
  const groups = root.parts.length ? root.parts : dealt(root)
  const largest = Math.max(1, ...groups.map(group => group.stars.length))
  const arms = groups.map((group, index) => {
    const arm = {
      start: (2 * Math.PI * index) / groups.length + sketch.seed,
      twist: Math.min(6.4, 2.7 + 7.4 / groups.length),
      width:
        (0.62 + 0.6 * Math.sqrt(group.stars.length / largest)) *
        Math.min(1.45, 0.55 + 2.2 / groups.length),
    }
    const planet = root.parts.length ? sketch.hub(group, spine(arm, PLANET_AT), -1) : -1
    string(sketch, arm, group, [0.2, 1], planet)
    return { arm, stars: group.stars }
  })
  arms.forEach(({ arm, stars }, index) => {
    glow(sketch, arm, stars, 1 / arms.length, layerTone(LAYERS[index] ?? 'memory'))
  })
  for (let count = 0; count < HEART_CLOUDS; count++) {
    const radius = 0.08 + 0.55 * (count / HEART_CLOUDS) ** 2
    sketch.cloud(near([0, 0, 0], sketch.chance, 0.008), HEART_TONE, radius, 0.04 / radius)
  }
  for (let count = 0; count < HEART_DUST; count++) {
    const spread = 0.025 + 0.1 * sketch.chance.next()
    sketch.mote(near([0, 0, 0], sketch.chance, spread, spread, spread * 0.4), HEART_TONE)
  }
  sketch.extent = [1.19, 1.2]
}

/** Stars that nothing divides are dealt out over plain arms. */
function dealt({ stars }: Group): Group[] {
  return Array.from({ length: ARMS_OF_ONE_GROUP }, (_, arm) => ({
    path: [],
    parts: [],
    stars: stars.filter((_, at) => at % ARMS_OF_ONE_GROUP === arm),
  }))
}

function spine({ start, twist }: Arm, along: number): Point {
  const radius = 0.07 + 0.9 * along
  const angle = start + (twist * Math.log1p(3 * along)) / Math.log(4)
  return [radius * Math.cos(angle), 0, radius * Math.sin(angle)]
}

const thickness = (arm: Arm, along: number) => arm.width * (0.02 + 0.042 * along)

function string(sketch: Sketch, arm: Arm, group: Group, [from, to]: Stretch, hub: number) {
  const room = (part: Group) => part.stars.length ** 0.75
  const total = group.parts.reduce((sum, part) => sum + room(part), 0)
  let start = from
  for (const part of group.parts) {
    const stop = start + ((to - from) * room(part)) / total
    const middle = clearOfPlanet((start + stop) / 2)
    string(sketch, arm, part, [start, stop], sketch.hub(part, spine(arm, middle), hub))
    start = stop
  }
  if (group.parts.length) return
  const centre =
    group.path.length > 1 && group.stars.length <= LARGEST_WHOLE_GROUP && sketch.hubs[hub]?.at
  group.stars.forEach((star, index) => {
    const chance = sketch.chanceOf(star)
    // The rim has more room than the heart, so it takes more of the stars.
    const share = (index + 0.5) / group.stars.length
    const along = Math.sqrt(from * from + (to * to - from * from) * share)
    const spread = thickness(arm, along) * (chance.next() < 0.25 ? 1.7 : 0.8)
    const at = centre
      ? moon(centre, index, group.stars[0]?.seed ?? 0, chance.bell())
      : near(
          spine(arm, group.stars.length < 40 ? clearOfPlanet(along) : along),
          chance,
          spread,
          spread,
          0.016,
        )
    sketch.place(star, at, hub)
  })
}

function clearOfPlanet(along: number): number {
  const gap = 0.09
  return along < PLANET_AT
    ? along * (1 - gap / PLANET_AT)
    : 1 - (1 - along) * (1 - gap / (1 - PLANET_AT))
}

function moon([x, y, z]: Point, index: number, turn: number, lift: number): Point {
  const [radius, angle] = [0.034 * Math.sqrt(index + 3.5), (turn % 7) + index * GOLDEN_ANGLE]
  return [x + radius * Math.cos(angle), y + lift * 0.012, z + radius * Math.sin(angle)]
}

function glow(sketch: Sketch, arm: Arm, stars: Star[], share: number, plainTone: number) {
  const { chance } = sketch
  const tone = () => (stars.length ? toneOf(chance.among(stars)) : plainTone)
  const clouds = Math.floor((CLOUDS - HEART_CLOUDS) * share)
  for (let count = 0; count < clouds; count++) {
    const along = ((count + chance.next()) / clouds) ** 0.85 * 1.06
    const spread = thickness(arm, along)
    const wide = count % 3 === 0
    const radius = (wide ? 0.2 + 3 * spread : 0.035 + 1.5 * spread) * (0.8 + 0.5 * chance.next())
    const opacity = ((wide ? 4.6 : 14) / clouds) * (1.2 - 0.75 * along)
    sketch.cloud(
      near(spine(arm, along), chance, spread * 0.35, spread * 0.35, 0.004),
      tone(),
      radius,
      opacity,
    )
  }
  for (let count = Math.floor((DUST - HEART_DUST) * share); count > 0; count--) {
    const along = chance.next() ** 0.9 * 1.08
    const spread = thickness(arm, along) * (chance.next() < 0.25 ? 1.9 : 0.65)
    sketch.mote(near(spine(arm, along), chance, spread, spread, 0.012), tone(), 1.1 - 0.45 * along)
  }
}
