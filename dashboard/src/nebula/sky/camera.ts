/** How the picture is turned, moved and scaled into its window. Lengths are CSS pixels. */

import { isFlat, type Layout, type Picture, type Point } from '../layout/sketch'

export interface Box {
  x: number
  y: number
  width: number
  height: number
}

/** Where a point falls on the screen, and how much nearness enlarges it. */
export interface Projected {
  x: number
  y: number
  scale: number
}

export const clamp = (value: number, low: number, high: number) =>
  Math.min(high, Math.max(low, value))

// Zooming enlarges the picture instead of moving in, so nothing is ever behind the camera.
const DISTANCE = 4.6
const MIN_ZOOM = 0.5
const MAX_ZOOM = { timeline: 50_000, other: 80 }
const FLOWN_IN_ZOOM = 2.2
const RADIANS_PER_PIXEL = 0.006
const FRICTION_MS = 420
/** The room under a timeline for its dates. */
export const AXIS_HEIGHT = 28

const POSE = {
  yaw: 0,
  pitch: 0,
  roll: 0,
  zoom: 1,
  across: 1,
  up: 1,
  x: 0,
  y: 0,
  atX: 0,
  atY: 0,
  atZ: 0,
}
type Pose = typeof POSE

export class Camera {
  window: Box = { x: 0, y: 0, width: 1, height: 1 }
  /** It follows `goal()` smoothly. */
  readonly pose: Pose = { ...POSE }
  private picture: Picture = 'galaxy'
  private extent: Layout['extent'] = [1, 1]
  private chosen = { yaw: 0, tilt: 0, zoom: 1, x: 0, y: 0 }
  private beforeFlight?: Camera['chosen']
  private target: Point = [0, 0, 0]
  private velocity = { x: 0, y: 0 }
  private readonly matrix = new Float64Array(9)

  frame({ picture, extent }: Layout) {
    this.picture = picture
    this.extent = extent
  }

  reset() {
    const turns = Math.round(this.chosen.yaw / (2 * Math.PI))
    this.chosen = { yaw: turns * 2 * Math.PI, tilt: 0, zoom: 1, x: 0, y: 0 }
    this.velocity = { x: 0, y: 0 }
    this.beforeFlight = undefined
  }

  /** Without a point, fly back to where the person was. */
  flyTo(point: Point | undefined) {
    this.target = point ?? [0, 0, 0]
    if (point) {
      this.beforeFlight ??= this.chosen
      this.chosen = { ...this.chosen, x: 0, y: 0, zoom: Math.max(FLOWN_IN_ZOOM, this.chosen.zoom) }
    } else if (this.beforeFlight) {
      this.chosen = { ...this.beforeFlight, yaw: this.chosen.yaw, tilt: this.chosen.tilt }
      this.beforeFlight = undefined
    }
  }

  /** Turns a solid picture, and slides a flat one. */
  drag(dx: number, dy: number) {
    if (isFlat(this.picture)) {
      this.slide(dx, dy)
      return
    }
    this.turn(-dx * RADIANS_PER_PIXEL)
    const rest = this.resting().pitch
    this.chosen.tilt = clamp(
      this.chosen.tilt + dy * RADIANS_PER_PIXEL,
      -Math.PI / 2 - rest,
      Math.PI / 2 - rest,
    )
  }

  turn(radians: number) {
    if (!isFlat(this.picture)) this.chosen.yaw += radians
  }

  slide(dx: number, dy: number) {
    const { across, up } = this.goal()
    const slack = this.beforeFlight ? 2 : 1
    this.chosen.x = clamp(this.chosen.x + dx, -across * slack, across * slack)
    this.chosen.y =
      this.picture === 'timeline' ? 0 : clamp(this.chosen.y + dy, -up * slack, up * slack)
  }

  /** In pixels a millisecond. */
  fling(x: number, y: number) {
    this.velocity = { x, y }
  }

  /** What is under the point stays under it. */
  zoomBy(factor: number, about = this.middle()) {
    const { chosen } = this
    const limit = this.picture === 'timeline' ? MAX_ZOOM.timeline : MAX_ZOOM.other
    const growth = clamp(chosen.zoom * factor, MIN_ZOOM, limit) / chosen.zoom
    const before = this.goal()
    chosen.zoom *= growth
    this.slide((about.x - before.x) * (1 - growth), (about.y - before.y) * (1 - growth))
  }

  /** Covers `share` of the way to its goal, and says whether it is still moving. */
  step(elapsedMs: number, share: number): boolean {
    const { velocity, pose } = this
    const coasting = Math.hypot(velocity.x, velocity.y) > 0.01
    if (coasting) {
      this.drag(velocity.x * elapsedMs, velocity.y * elapsedMs)
      const left = Math.exp(-elapsedMs / FRICTION_MS)
      this.fling(velocity.x * left, velocity.y * left)
    }
    const goal = this.goal()
    let pixelsLeft = 0
    for (const name of Object.keys(POSE) as (keyof Pose)[]) {
      pose[name] += (goal[name] - pose[name]) * share
      const isLength = name === 'x' || name === 'y' || name === 'across' || name === 'up'
      pixelsLeft +=
        Math.abs(goal[name] - pose[name]) * (isLength || name === 'zoom' ? 1 : goal.across)
    }
    if (pixelsLeft < 0.3) Object.assign(pose, goal)
    this.aim()
    return coasting || pixelsLeft >= 0.3
  }

  project(x: number, y: number, z: number, into: Projected = { x: 0, y: 0, scale: 1 }): Projected {
    const { pose, matrix: m } = this
    const dx = x - pose.atX
    const dy = y - pose.atY
    const dz = z - pose.atZ
    const near = (m[6] ?? 0) * dx + (m[7] ?? 0) * dy + (m[8] ?? 0) * dz
    into.scale = DISTANCE / (DISTANCE - near)
    into.x =
      pose.x + ((m[0] ?? 0) * dx + (m[1] ?? 0) * dy + (m[2] ?? 0) * dz) * into.scale * pose.across
    into.y =
      pose.y - ((m[3] ?? 0) * dx + (m[4] ?? 0) * dy + (m[5] ?? 0) * dz) * into.scale * pose.up
    return into
  }

  sees({ x, y }: { x: number; y: number }): boolean {
    const { window } = this
    return (
      x >= window.x &&
      x <= window.x + window.width &&
      y >= window.y &&
      y <= window.y + window.height
    )
  }

  middle() {
    const { x, y, width, height } = this.window
    return {
      x: x + width / 2,
      y: y + (height - (this.picture === 'timeline' ? AXIS_HEIGHT : 0)) / 2,
    }
  }

  /** A galaxy lies along the window's longer side. */
  private resting(): { pitch: number; roll: number } {
    if (this.picture !== 'galaxy') return { pitch: this.picture === 'nebula' ? 0.3 : 0, roll: 0 }
    const { width, height } = this.window
    const squareness = Math.min(width, height) / Math.max(width, height)
    return {
      pitch: Math.asin(clamp(0.8 * squareness, 0.62, 1)),
      roll: height > 1.25 * width ? 1.1 : 0.24,
    }
  }

  private goal(): Pose {
    const { picture, chosen, target } = this
    const { width, height } = this.window
    const { pitch, roll } = this.resting()
    const [long, short] = [
      this.extent[0],
      this.extent[1] * (picture === 'galaxy' ? Math.sin(pitch) : 1),
    ]
    const [cos, sin] = [Math.cos(roll), Math.sin(roll)]
    const fit =
      Math.min(
        width / Math.hypot(long * cos, short * sin),
        height / Math.hypot(long * sin, short * cos),
      ) / 2
    // Perspective makes a galaxy's near side the larger.
    const lift = picture === 'galaxy' && !this.beforeFlight ? fit * 0.2 * Math.cos(pitch) : 0
    const middle = this.middle()
    const isTimeline = picture === 'timeline'
    return {
      yaw: chosen.yaw,
      pitch: pitch + chosen.tilt,
      roll,
      zoom: chosen.zoom,
      across: (isTimeline ? width / 2 : fit) * chosen.zoom,
      up: isTimeline ? (height - AXIS_HEIGHT) / 2 : fit * chosen.zoom,
      x: middle.x + chosen.x - lift * sin,
      y: middle.y + chosen.y - lift * cos,
      atX: target[0],
      atY: target[1],
      atZ: target[2],
    }
  }

  private aim() {
    const { yaw, pitch, roll } = this.pose
    const right = [Math.cos(yaw), 0, -Math.sin(yaw)]
    const up = [-Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), -Math.cos(yaw) * Math.sin(pitch)]
    const rolled = (cos: number, sin: number) =>
      right.map((value, axis) => value * cos + (up[axis] ?? 0) * sin)
    this.matrix.set([
      ...rolled(Math.cos(roll), -Math.sin(roll)),
      ...rolled(Math.sin(roll), Math.cos(roll)),
      ...[Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)],
    ])
  }
}
