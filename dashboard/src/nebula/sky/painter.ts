/** What paints the gas and the stars. Marks and names are drawn over it in the same way for all. */

import type { Palette } from './palette'
import type { Swarm } from './swarm'

export interface Painting {
  width: number
  height: number
  /** Device pixels to a CSS pixel. */
  ratio: number
  palette: Palette
  clouds: Swarm
  dust: Swarm
  stars: Swarm
}

export interface Painter {
  paint(painting: Painting): void
  close?(): void
}
