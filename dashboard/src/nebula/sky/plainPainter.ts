/** Without WebGL: the same stars in the same places, without the gas. */

import type { Painter, Painting } from './painter'
import { css } from './palette'
import { INVISIBLE, SPRITE } from './swarm'

export class PlainPainter implements Painter {
  private readonly context: CanvasRenderingContext2D

  constructor(context: CanvasRenderingContext2D) {
    this.context = context
  }

  paint({ width, height, ratio, palette, dust, stars }: Painting) {
    const { context } = this
    const colours = palette.tones.map(tone => css(tone))
    context.setTransform(ratio, 0, 0, ratio, 0, 0)
    context.globalAlpha = 1
    context.fillStyle = css(palette.ground)
    context.fillRect(0, 0, width, height)
    for (const swarm of [dust, stars]) {
      for (let index = 0; index < swarm.count; index++) {
        const number = (offset: number) => swarm.sprites[index * SPRITE.size + offset] ?? 0
        if (number(SPRITE.opacity) < INVISIBLE) continue
        const { x, y, radius } = swarm.spot(index)
        context.fillStyle = colours[number(SPRITE.tone)] ?? ''
        if (number(SPRITE.glow))
          this.disc(x, y, radius * 2.6, number(SPRITE.opacity) * number(SPRITE.glow) * 0.35)
        this.disc(x, y, radius, number(SPRITE.opacity) * (swarm === dust ? 0.6 : 1))
      }
    }
  }

  private disc(x: number, y: number, radius: number, opacity: number) {
    const { context } = this
    context.globalAlpha = Math.min(1, opacity)
    // At this size a square looks the same, and is many times quicker.
    if (radius < 1.5) {
      context.fillRect(x - radius, y - radius, radius * 1.8, radius * 1.8)
      return
    }
    context.beginPath()
    context.arc(x, y, radius, 0, 2 * Math.PI)
    context.fill()
  }
}
