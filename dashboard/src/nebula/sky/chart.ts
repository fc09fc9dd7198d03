/** The lines over the stars: grids, links, planets, and the rings that point things out. */

import { eachPair, neighboursOf } from '../catalogue'
import { isFlat, type Layout, type Point } from '../layout/sketch'
import { ticksOf } from './axis'
import { AXIS_HEIGHT } from './camera'
import type { Painting } from './painter'
import { type Colour, css, mix, type Palette, toneColour } from './palette'
import {
  FEW_STARS,
  type Mark,
  MAX_DRAWN_LINKS,
  type Scene,
  type Showing,
  type Target,
} from './scene'
import type { Pixel } from './swarm'

const TURN = 2 * Math.PI
const RIM = 1.1
const WHITE: Colour = [1, 1, 1]
/** Between a hit and its ring. */
export const RING_GAP = 6

export class Chart {
  private readonly pen: CanvasRenderingContext2D
  private readonly scene: Scene
  private readonly palette: Palette

  constructor(
    pen: CanvasRenderingContext2D,
    scene: Scene,
    { width, height, ratio, palette }: Painting,
  ) {
    this.pen = pen
    this.scene = scene
    this.palette = palette
    pen.setTransform(ratio, 0, 0, ratio, 0, 0)
    pen.clearRect(0, 0, width, height)
  }

  draw(showing: Showing, pointed: Target | undefined) {
    const { pen, scene } = this
    const { layout } = showing
    pen.globalAlpha = scene.arrival * (1 - 0.68 * scene.dimming)
    this[layout.picture](layout)
    if (!isFlat(layout.picture)) this.tethers(layout)
    if (layout.links.length <= 2 * MAX_DRAWN_LINKS)
      this.links(layout.links, 0.5 / (1 + layout.links.length ** 0.5 / 4))
    for (const mark of scene.marks) if (mark) this.hub(mark, layout)
    pen.globalAlpha = 1
    this.pointOut(showing, pointed)
  }

  private galaxy() {
    const onDisc = (radius: number, angle: number): Point => [
      radius * Math.cos(angle),
      0,
      radius * Math.sin(angle),
    ]
    this.stroke(this.palette.line, this.faint(), 1, () => {
      for (const radius of [0.275, 0.55, 0.825]) this.loop(angle => onDisc(radius, angle))
      for (let hour = 0; hour < 12; hour++)
        this.path([0.275, RIM].map(radius => onDisc(radius, (hour * TURN) / 12)))
    })
    this.rim(onDisc, 3)
  }

  private nebula() {
    const onGlobe = (latitude: number, longitude: number, radius = RIM - 0.08): Point => {
      const flat = radius * Math.cos(latitude)
      return [flat * Math.cos(longitude), radius * Math.sin(latitude), flat * Math.sin(longitude)]
    }
    this.stroke(this.palette.line, this.faint() * 0.75, 1, () => {
      for (const step of [-2, -1, 1, 2]) this.loop(angle => onGlobe((step * TURN) / 12, angle))
      for (let hour = 0; hour < 4; hour++) this.loop(angle => onGlobe(angle, (hour * TURN) / 8))
    })
    this.rim((radius, angle) => onGlobe(0, angle, radius - 0.08), 1.3)
  }

  /** A graduated circle, as on an astrolabe. */
  private rim(at: (radius: number, angle: number) => Point, boldness: number) {
    this.stroke(this.palette.line, this.faint() * boldness, 1, () => {
      this.loop(angle => at(RIM, angle))
      if (this.palette.printed) this.loop(angle => at(RIM + 0.03, angle))
      for (let tick = 0; tick < 180; tick++) {
        this.path(
          [RIM, RIM + (tick % 5 ? 0.012 : 0.03)].map(radius => at(radius, (tick * TURN) / 180)),
        )
      }
    })
  }

  private clusters() {
    for (const mark of this.scene.marks) {
      if (!mark) continue
      this.stroke(toneColour(this.palette, mark.hub.tone), 0.5, 1, () => {
        this.circle(mark, mark.radius + 2)
        this.spokes(
          mark,
          12 * Math.min(12, Math.ceil(mark.radius / 22)),
          mark.radius + 2,
          mark.radius + 5,
        )
      })
    }
  }

  private timeline(layout: Layout) {
    const { camera } = this.scene
    const { x, y, width, height } = camera.window
    const bottom = y + height - AXIS_HEIGHT
    this.stroke(this.palette.line, this.faint(), 1, () => {
      for (const tick of ticksOf(layout, camera))
        this.line({ x: tick.x, y }, { x: tick.x, y: bottom + 5 })
    })
    this.stroke(this.palette.line, this.faint() * 2.2, 1, () => {
      const tops = layout.hubs.map(hub => camera.project(0, hub.at[1] + hub.reach, 0).y)
      for (const level of [...tops, bottom])
        if (level <= bottom) this.line({ x, y: level }, { x: x + width, y: level })
    })
  }

  /** Like the figures of constellations, these show what belongs to what. */
  private tethers({ picture, shown, homes }: Layout) {
    const { marks, stars } = this.scene
    const members = shown.length > FEW_STARS ? [] : [...shown]
    marks.forEach((mark, index) => {
      if (!mark) return
      this.stroke(toneColour(this.palette, mark.hub.tone), 0.34, 1, () => {
        const parent = marks[mark.hub.parent]
        if (parent && picture === 'nebula') this.line(parent, mark)
        for (const slot of members)
          if (homes[slot] === index && mark.hub.parent >= 0) this.line(mark, stars.spot(slot))
      })
    })
  }

  private links(ends: ArrayLike<number>, opacity: number, colour = this.palette.line) {
    const { pen, scene } = this
    this.stroke(colour, opacity, 1, () => {
      eachPair(ends, (one, other) => {
        const [from, to] = [scene.stars.spot(one), scene.stars.spot(other)]
        const bow = 0.11
        pen.moveTo(from.x, from.y)
        pen.quadraticCurveTo(
          (from.x + to.x) / 2 + (to.y - from.y) * bow,
          (from.y + to.y) / 2 - (to.x - from.x) * bow,
          to.x,
          to.y,
        )
      })
    })
  }

  private hub(mark: Mark, { picture }: Layout) {
    if (picture === 'clusters') return
    const { palette } = this
    const colour = toneColour(palette, mark.hub.tone)
    if (mark.hub.parent < 0 && picture !== 'timeline') {
      this.planet(mark, colour)
      return
    }
    this.fill(css(picture === 'timeline' ? colour : palette.ground, 0.85), mark, mark.radius)
    this.stroke(colour, 1, 1.3, () => {
      this.circle(mark, mark.radius)
    })
  }

  private planet(mark: Mark, colour: Colour) {
    const { pen, palette, scene } = this
    const { x, y, radius } = mark
    const { yaw, x: heartX, y: heartY } = scene.camera.pose
    const tilt = -0.42
    const ring = (from: number) => {
      this.stroke(palette.printed ? colour : mix(colour, WHITE, 0.45), 0.85, 1.2, () => {
        pen.ellipse(x, y, radius * 1.75, radius * 0.5, tilt, from, from + Math.PI)
      })
    }
    ring(Math.PI)
    // It is lit from the middle of the picture.
    const sun = Math.atan2(heartY - y, heartX - x)
    const [litX, litY] = [x + Math.cos(sun) * radius * 0.55, y + Math.sin(sun) * radius * 0.55]
    const shading = pen.createRadialGradient(litX, litY, 0, litX, litY, radius * 1.6)
    const stops = palette.printed
      ? [palette.ground, mix(palette.ground, colour, 0.35), mix(palette.ground, colour, 0.85)]
      : [
          mix(colour, WHITE, 0.75),
          mix(colour, palette.ground, 0.18),
          mix(colour, palette.ground, 0.92),
        ]
    stops.forEach((stop, index) => {
      shading.addColorStop([0, 0.42, 1][index] ?? 1, css(stop))
    })
    this.fill(shading, mark, radius)
    this.stroke(
      palette.printed ? colour : palette.ground,
      palette.printed ? 0.8 : 0.22,
      0.8,
      () => {
        for (let meridian = 0; meridian < 4; meridian++) {
          const across = Math.cos(((((meridian / 4 + yaw * 3) % 1) + 1) % 1) * Math.PI)
          pen.moveTo(x + radius * Math.sin(tilt), y - radius * Math.cos(tilt))
          pen.ellipse(
            x,
            y,
            radius * Math.abs(across),
            radius,
            tilt,
            -Math.PI / 2,
            Math.PI / 2,
            across < 0,
          )
        }
      },
    )
    this.stroke(colour, palette.printed ? 1 : 0.45, 1, () => {
      this.circle(mark, radius)
    })
    ring(0)
  }

  private pointOut({ catalogue, selected, hits }: Showing, pointed: Target | undefined) {
    const { scene, palette } = this
    const spokes = (slot: number, others: number[]) =>
      others.flatMap(other => (scene.isLit(other) ? [slot, other] : []))
    if (selected !== undefined) {
      const spot = scene.stars.spot(selected)
      this.links(spokes(selected, scene.neighbours), 0.6 * scene.dimming)
      this.stroke(palette.line, 0.2 * scene.dimming, 1, () => {
        if (scene.neighbours.length) this.circle(scene.camera.pose, scene.ringRadius())
      })
      this.stroke(palette.line, 0.85, 1, () => {
        this.circle(spot, spot.radius + 11)
        this.spokes(spot, 4, spot.radius + 7, spot.radius + 17)
      })
    }
    this.stroke(palette.ring, 1, 2, () => {
      for (const slot of hits ?? []) {
        const spot = scene.stars.spot(slot)
        if (scene.isLit(slot)) this.circle(spot, spot.radius + RING_GAP)
      }
    })
    const spot = pointed && scene.spotOf(pointed)
    if (!spot) return
    if (pointed.star && pointed.star.slot !== selected) {
      this.links(spokes(pointed.star.slot, neighboursOf(catalogue, pointed.star.slot)), 0.7)
    }
    this.stroke(palette.line, 0.9, 1.2, () => {
      this.circle(spot, spot.radius + 9)
    })
  }

  private faint(): number {
    return this.palette.printed ? 0.17 : 0.075
  }

  private stroke(colour: Colour, opacity: number, width: number, trace: () => void) {
    const { pen } = this
    pen.beginPath()
    trace()
    pen.strokeStyle = css(colour, opacity)
    pen.lineWidth = width
    pen.stroke()
  }

  private fill(style: string | CanvasGradient, centre: Pixel, radius: number) {
    this.pen.beginPath()
    this.circle(centre, radius)
    this.pen.fillStyle = style
    this.pen.fill()
  }

  private circle({ x, y }: Pixel, radius: number) {
    this.pen.moveTo(x + radius, y)
    this.pen.arc(x, y, Math.max(0, radius), 0, TURN)
  }

  private spokes({ x, y }: Pixel, count: number, inner: number, outer: number) {
    for (let spoke = 0; spoke < count; spoke++) {
      const [cos, sin] = [Math.cos((spoke * TURN) / count), Math.sin((spoke * TURN) / count)]
      this.line(
        { x: x + cos * inner, y: y + sin * inner },
        { x: x + cos * outer, y: y + sin * outer },
      )
    }
  }

  private line(from: Pixel, to: Pixel) {
    this.pen.moveTo(from.x, from.y)
    this.pen.lineTo(to.x, to.y)
  }

  private path(points: Point[]) {
    points.forEach((point, index) => {
      const { x, y } = this.scene.camera.project(...point)
      if (index) this.pen.lineTo(x, y)
      else this.pen.moveTo(x, y)
    })
  }

  private loop(at: (angle: number) => Point) {
    this.path(Array.from({ length: 97 }, (_, step) => at((step * TURN) / 96)))
  }
}
