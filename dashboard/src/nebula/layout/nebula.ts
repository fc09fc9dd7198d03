/** A force layout in three dimensions: groups push apart, and links and kinship pull together. */

import { type Body, forceLink, forceManyBody, forceRadial, forceSimulation } from 'd3-force-3d'
import { eachPair, type Star } from '../catalogue'
import type { Group } from '../grouping'
import { between, CLOUDS, DUST, HEART_TONE, near, type Point, type Sketch, toneOf } from './sketch'

interface Particle extends Body {
  charge: number
}

interface Spring {
  source: Particle
  target: Particle
  length: number
  strength: number
}

// With more, only the groups are simulated, and their stars swarm around them.
const MAX_SIMULATED_STARS = 160
const TICKS = 60

export function nebula(sketch: Sketch, root: Group, links: Int32Array) {
  const { ofGroup, ofStar } = simulate(sketch, root, links)
  // Stars that swarm around their groups need room beyond them.
  const point = fitting([...ofGroup.values(), ...ofStar.values()], ofStar.size ? 1 : 0.88)
  const leaves: { stars: Star[]; from: Point; to: Point; spread: number }[] = []
  const settle = (group: Group, parent: number, from: Point) => {
    const to = point(ofGroup.get(group))
    const hub = group === root ? -1 : sketch.hub(group, to, parent)
    for (const part of group.parts) settle(part, hub, to)
    if (group.parts.length || !group.stars.length) return
    const spread = 0.025 + 0.26 * Math.sqrt(group.stars.length / root.stars.length)
    leaves.push({ stars: group.stars, from, to, spread })
    for (const star of group.stars) {
      const chance = sketch.chanceOf(star)
      // Some trail back towards the larger group, which draws the filaments.
      const trail = chance.next() ** 4
      const own = ofStar.get(star.slot)
      sketch.place(
        star,
        own ? point(own) : near(between(to, from, trail), chance, spread * (1 - 0.6 * trail)),
        hub,
      )
    }
  }
  settle(root, -1, [0, 0, 0])

  const { chance } = sketch
  const wisp = (count: number): [Point, number] => {
    const leaf = leaves[count % leaves.length]
    if (!leaf) return [near([0, 0, 0], chance, 0.25), HEART_TONE]
    const star = chance.among(leaf.stars)
    const along = chance.next() ** 2.2 * 1.6
    const at =
      along < 1
        ? between(sketch.placeOf(star), leaf.from, along)
        : between(leaf.from, [0, 0, 0], along - 1)
    return [at, toneOf(star)]
  }
  // Around a few stars the gas must spread out, or it would outshine them.
  const sparse = 1 / Math.sqrt(Math.max(1, root.stars.length))
  for (let count = 0; count < CLOUDS; count++) {
    const [at, tone] = wisp(count)
    const radius = 0.1 + 0.36 * chance.next() ** 2
    sketch.cloud(
      near(at, chance, 0.04 + 0.2 * sparse),
      tone,
      radius,
      (0.022 - 0.013 * sparse) / radius,
    )
  }
  for (let count = 0; count < DUST * 0.6; count++) {
    const [at, tone] = wisp(count)
    sketch.mote(near(at, chance, 0.02 + 0.18 * sparse + 0.1 * chance.next() ** 2), tone, 0.7)
  }
  sketch.extent = [1.08, 1.1]
}

function simulate(sketch: Sketch, root: Group, links: Int32Array) {
  const ofGroup = new Map<Group, Particle>()
  const ofStar = new Map<number, Particle>()
  const springs: Spring[] = []
  const attach = (source: Particle, length: number, charge: number, start?: Point): Particle => {
    const [x, y, z] =
      start ?? near([source.x * 1.3, source.y * 1.3, source.z * 1.3], sketch.chance, length * 0.4)
    const target = { x, y, z, charge }
    springs.push({ source, target, length, strength: 0.8 })
    return target
  }
  const grow = (group: Group, particle: Particle) => {
    ofGroup.set(group, particle)
    group.parts.forEach((part, index) => {
      const size = Math.cbrt(part.stars.length / root.stars.length)
      const length = (230 * (0.7 + size * 0.3)) / part.path.length ** 2
      // The largest groups start in a ring that faces the viewer, so that none hides another.
      const angle = (2 * Math.PI * index) / group.parts.length + sketch.seed + 0.5
      const start: Point = [
        length * Math.cos(angle),
        length * Math.sin(angle),
        length * (index % 2 ? 0.18 : -0.18),
      ]
      grow(part, attach(particle, length, -40 - 220 * size, group === root ? start : undefined))
    })
    if (group.parts.length || root.stars.length > MAX_SIMULATED_STARS) return
    for (const star of group.stars) ofStar.set(star.slot, attach(particle, 22, -45))
  }
  grow(root, { x: 0, y: 0, z: 0, charge: -200 })
  eachPair(links, (one, other) => {
    const [source, target] = [ofStar.get(one), ofStar.get(other)]
    if (source && target) springs.push({ source, target, length: 70, strength: 0.008 })
  })
  forceSimulation([...ofGroup.values(), ...ofStar.values()], 3)
    .stop()
    .alphaDecay(1 - 0.01 ** (1 / TICKS))
    .force(
      'springs',
      forceLink(springs)
        .distance(spring => spring.length)
        .strength(spring => spring.strength),
    )
    .force(
      'charge',
      forceManyBody<Particle>().strength(particle => particle.charge),
    )
    .force('gravity', forceRadial(0).strength(0.03))
    .tick(TICKS)
  return { ofGroup, ofStar }
}

/** Centres the bodies, and eases them outwards to fill a sphere of this radius. */
function fitting(bodies: Body[], size: number): (body: Body | undefined) => Point {
  const mean = (axis: keyof Body) =>
    bodies.reduce((sum, body) => sum + body[axis], 0) / bodies.length
  const [x, y, z] = [mean('x'), mean('y'), mean('z')]
  const distance = (body: Body) => Math.hypot(body.x - x, body.y - y, body.z - z)
  const farthest = Math.max(40, ...bodies.map(distance))
  return body => {
    if (!body) return [0, 0, 0]
    const scale = (size / farthest) * (1.45 - (0.45 * distance(body)) / farthest)
    return [(body.x - x) * scale, (body.y - y) * scale, (body.z - z) * scale]
  }
}
