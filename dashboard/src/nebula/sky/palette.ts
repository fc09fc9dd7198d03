/** The theme's colours, read from the style sheet so that the page and the picture agree. */

import { KINDS, LAYERS } from '../catalogue'

/** Red, green and blue, from 0 to 1. */
export type Colour = [number, number, number]

export interface Palette {
  /** Ink on paper darkens; light in the sky adds up. */
  printed: boolean
  ground: Colour
  line: Colour
  ring: Colour
  tones: Colour[]
}

// How far each kind leans from its layer's colour towards the layer's second one.
const LEANINGS = [0, 0.55, 0.2, 0.35, 1, 0.7, 0.9, 0.1, 0.8, 0.45, 0]

export function readPalette(element: Element): Palette {
  const style = getComputedStyle(element)
  const colour = (name: string) => parse(style.getPropertyValue(`--${name}`))
  const shades = LAYERS.flatMap(layer => {
    const [own, second] = [colour(`layer-${layer}`), colour(`shade-${layer}`)]
    return KINDS.map((_, kind) => mix(own, second, LEANINGS[kind] ?? 0))
  })
  const ground = colour('sky')
  return {
    printed: ground[1] > 0.5,
    ground,
    line: colour('text'),
    ring: colour('hit'),
    tones: [...shades, colour('heart')],
  }
}

/** The build may shorten a colour to three digits or to its name, so a canvas spells it out. */
function parse(value: string): Colour {
  const context = (spelling ??= document.createElement('canvas').getContext('2d'))
  if (context) context.fillStyle = value
  const hex = context?.fillStyle as string
  return [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16) / 255) as Colour
}
let spelling: CanvasRenderingContext2D | null = null

export function mix(from: Colour, to: Colour, share: number): Colour {
  return from.map((value, channel) => value + ((to[channel] ?? 0) - value) * share) as Colour
}

export function css(colour: Colour, opacity = 1): string {
  return `rgb(${colour.map(value => Math.round(value * 255)).join(' ')} / ${opacity.toFixed(3)})`
}

export const toneColour = (palette: Palette, tone: number): Colour =>
  palette.tones[tone] ?? palette.line
