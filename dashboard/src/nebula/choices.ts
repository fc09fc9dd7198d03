/** How the owner likes the nebula, kept between visits. */

import { useMemo } from 'react'

import { storedCell, useCell } from '../app/cell'
import type { Sort } from './filters'

export interface Choices {
  size: number
  density: number
  rotates: boolean
  sort: Sort
  /** Until chosen, a pane is open if there is room. */
  filtersOpen?: boolean
  overviewOpen?: boolean
}

const USUAL: Choices = { size: 1, density: 0.6, rotates: true, sort: 'updated' }
const stored = storedCell('nebula')

const read = (text: string): Choices => ({
  ...USUAL,
  ...(JSON.parse(text || '{}') as Partial<Choices>),
})

export const choose = (changes: Partial<Choices>) =>
  stored.set(JSON.stringify({ ...read(stored.get()), ...changes }))

export function useChoices(): Choices {
  const text = useCell(stored)
  return useMemo(() => read(text), [text])
}
