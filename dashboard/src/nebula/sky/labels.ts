/** Names beside what they name. One that finds no free place is left for a closer look. */

import type { Box } from './camera'
import type { Target } from './scene'
import type { Spot } from './swarm'

export type Side = 'right' | 'left' | 'above' | 'below'

export interface Label {
  key: string
  text: string
  /** A count, shown more faintly. */
  note?: string
  style: 'selected' | 'major' | 'minor' | 'lit' | 'star' | 'tick'
  colour?: string
  spot: Spot
  sides: Side[]
  target?: Target
}

interface Placed extends Box {
  label: Label
  side: Side
  element: HTMLElement
}

const GAP = 4
const MARGIN = 2
const MAX_REMEMBERED_SIZES = 5000

export class Labels {
  private readonly layer: HTMLElement
  private placed = new Map<string, Placed>()
  private readonly sizes = new Map<string, Pick<Box, 'width' | 'height'>>()

  constructor(layer: HTMLElement) {
    this.layer = layer
  }

  /** For when a font has loaded. */
  remeasure() {
    this.sizes.clear()
  }

  at(x: number, y: number): Target | undefined {
    for (const box of this.placed.values())
      if (overlap(box, { x, y, width: 0, height: 0 })) return box.label.target
    return undefined
  }

  /** Earlier labels come first. At most `quota` of them name ordinary stars. */
  place(labels: Label[], keepClear: Spot[], window: Box, quota: number) {
    this.measure(labels)
    const marks = keepClear.map(({ x, y, radius }) => ({
      x: x - radius,
      y: y - radius,
      width: 2 * radius,
      height: 2 * radius,
    }))
    const taken: Box[] = []
    const placed = new Map<string, Placed>()
    // A name that is already up keeps its place, so that names do not flicker as the sky turns.
    const waits = (label: Label) =>
      Number(label.style === 'star' && !this.placed.has(identity(label)))
    for (const label of labels.toSorted((one, other) => waits(one) - waits(other))) {
      if (label.style === 'star' && quota <= 0) continue
      const before = this.placed.get(identity(label))
      const size = this.sizes.get(identity(label)) ?? { width: 0, height: 0 }
      const free = (before ? [before.side, ...label.sides] : label.sides)
        .map(side => ({ side, ...beside(label.spot, side, size, window) }))
        .filter(box => inside(box, window) && !taken.some(other => overlap(box, other)))
      // An important name would rather cover a star than be missing.
      const insists = label.style !== 'star' && label.style !== 'minor'
      const box =
        free.find(one => !marks.some(mark => overlap(one, mark))) ?? (insists ? free[0] : undefined)
      if (!box) continue
      const element = before?.element ?? this.layer.appendChild(elementFor(label))
      element.style.transform = `translate(${box.x.toFixed(1)}px, ${box.y.toFixed(1)}px)`
      element.style.color = label.colour ?? ''
      placed.set(identity(label), { ...box, label, element })
      taken.push(box)
      quota -= Number(label.style === 'star')
    }
    for (const [key, { element }] of this.placed) if (!placed.has(key)) element.remove()
    this.placed = placed
  }

  /** All at once, so that the page is laid out only once for them. */
  private measure(labels: Label[]) {
    if (this.sizes.size > MAX_REMEMBERED_SIZES) this.remeasure()
    const unknown = labels.filter(label => !this.sizes.has(identity(label)))
    const trials = unknown.map(label => ({
      label,
      element: this.layer.appendChild(elementFor(label)),
    }))
    for (const { label, element } of trials) {
      this.sizes.set(identity(label), {
        width: element.offsetWidth + 1,
        height: element.offsetHeight,
      })
    }
    for (const { element } of trials) element.remove()
  }
}

const identity = ({ key, style, text, note }: Label) => `${key}\n${style}\n${text}\n${note ?? ''}`

function elementFor({ text, note, style }: Label): HTMLElement {
  const element = document.createElement('span')
  element.dataset.label = style
  element.appendChild(document.createElement('bdi')).textContent = text
  if (note) element.appendChild(document.createElement('small')).textContent = note
  return element
}

function beside(
  { x, y, radius }: Spot,
  side: Side,
  size: Pick<Box, 'width' | 'height'>,
  window: Box,
): Box {
  const { width, height } = size
  const away = radius + GAP
  if (side === 'right') return { x: x + away, y: y - height / 2, width, height }
  if (side === 'left') return { x: x - away - width, y: y - height / 2, width, height }
  // Near an edge it may slide sideways, as long as it stays over its star.
  const left = Math.min(Math.max(x - width / 2, window.x), window.x + window.width - width)
  return {
    x: Math.min(Math.max(left, x - width), x),
    y: side === 'above' ? y - away - height : y + away,
    width,
    height,
  }
}

function inside(box: Box, window: Box): boolean {
  const fitsAcross = box.x >= window.x && box.x + box.width <= window.x + window.width
  return fitsAcross && box.y >= window.y && box.y + box.height <= window.y + window.height
}

function overlap(one: Box, other: Box): boolean {
  return (
    one.x < other.x + other.width + MARGIN &&
    other.x < one.x + one.width + MARGIN &&
    one.y < other.y + other.height + MARGIN &&
    other.y < one.y + one.height + MARGIN
  )
}
