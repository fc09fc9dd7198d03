/** Many points of light that glide to their goals, and the sprites that a painter makes of them. */

import type { Camera, Projected } from './camera'

/** The numbers of a body. The first five glide; the rest change at once. */
export const BODY = {
  x: 0,
  y: 1,
  z: 2,
  opacity: 3,
  radius: 4,
  tone: 5,
  shape: 6,
  glow: 7,
  size: 8,
} as const
/** The numbers of a sprite, in CSS pixels. */
export const SPRITE = {
  x: 0,
  y: 1,
  radius: 2,
  opacity: 3,
  tone: 4,
  shape: 5,
  glow: 6,
  size: 7,
} as const
export const SHAPE = { mote: 0, star: 1, pinned: 2, session: 3 } as const
export const INVISIBLE = 0.004

const GLIDING = 5

export class Swarm {
  goals = new Float32Array()
  sprites = new Float32Array()
  private bodies = new Float32Array()

  get count(): number {
    return this.goals.length / BODY.size
  }

  /** Everything fades where it is, unless it is then given a goal. */
  release(count: number) {
    if (count > this.count) {
      const grown = (old: Float32Array) => {
        const numbers = new Float32Array(count * BODY.size)
        numbers.set(old)
        return numbers
      }
      this.goals = grown(this.goals)
      this.bodies = grown(this.bodies)
      this.sprites = new Float32Array(count * SPRITE.size)
    }
    for (let at = BODY.opacity; at < this.goals.length; at += BODY.size) this.goals[at] = 0
  }

  /** What cannot be seen yet appears at its place instead of flying in. */
  sendTo(index: number, places: Float32Array, offset: number) {
    const at = index * BODY.size
    const unseen = (this.bodies[at + BODY.opacity] ?? 0) < INVISIBLE
    for (let axis = 0; axis < 3; axis++) {
      this.goals[at + axis] = places[offset + axis] ?? 0
      if (unseen) this.bodies[at + axis] = places[offset + axis] ?? 0
    }
  }

  glide(share: number) {
    const { bodies, goals } = this
    if (share === 1) {
      bodies.set(goals)
      return
    }
    for (let at = 0; at < goals.length; at += BODY.size) {
      for (let number = at; number < at + GLIDING; number++) {
        const value = bodies[number] ?? 0
        bodies[number] = value + ((goals[number] ?? 0) - value) * share
      }
    }
  }

  project(camera: Camera, radiusScale: number, opacityScale = 1) {
    const { bodies, goals, sprites } = this
    const point: Projected = { x: 0, y: 0, scale: 1 }
    for (let from = 0, to = 0; from < bodies.length; from += BODY.size, to += SPRITE.size) {
      const opacity = (bodies[from + BODY.opacity] ?? 0) * opacityScale
      sprites[to + SPRITE.opacity] = opacity
      if (opacity < INVISIBLE) continue
      camera.project(bodies[from] ?? 0, bodies[from + 1] ?? 0, bodies[from + 2] ?? 0, point)
      sprites[to + SPRITE.x] = point.x
      sprites[to + SPRITE.y] = point.y
      sprites[to + SPRITE.radius] = (bodies[from + BODY.radius] ?? 0) * radiusScale * point.scale
      sprites[to + SPRITE.tone] = goals[from + BODY.tone] ?? 0
      sprites[to + SPRITE.shape] = goals[from + BODY.shape] ?? 0
      sprites[to + SPRITE.glow] = goals[from + BODY.glow] ?? 0
    }
  }

  /** Those that were last drawn within a square around a pixel. */
  around(x: number, y: number, reach: number): number[] {
    const { sprites } = this
    const found: number[] = []
    for (let at = 0; at < sprites.length; at += SPRITE.size) {
      const across = Math.abs((sprites[at + SPRITE.x] ?? 0) - x)
      if (across < reach && Math.abs((sprites[at + SPRITE.y] ?? 0) - y) < reach)
        found.push(at / SPRITE.size)
    }
    return found
  }

  /** Where a body was last drawn. */
  spot(index: number): Spot {
    const at = index * SPRITE.size
    const { sprites } = this
    return {
      x: sprites[at + SPRITE.x] ?? 0,
      y: sprites[at + SPRITE.y] ?? 0,
      radius: sprites[at + SPRITE.radius] ?? 0,
    }
  }
}

export interface Pixel {
  x: number
  y: number
}

export interface Spot extends Pixel {
  radius: number
}
