import { useState } from 'react'

import { choose, useChoices } from './choices'

export type Pane = 'filters' | 'overview'

// Narrower than the first, a pane is a sheet under the picture; from the second, both start open.
const SIDE_PANES_FROM = 860
const BOTH_PANES_FROM = 1500

export function usePanes(width: number) {
  const { filtersOpen = width >= BOTH_PANES_FROM, overviewOpen = true } = useChoices()
  const [sheet, setSheet] = useState<Pane>()
  const narrow = width < SIDE_PANES_FROM
  const open = narrow
    ? { filters: sheet === 'filters', overview: sheet === 'overview' }
    : { filters: filtersOpen, overview: overviewOpen }
  return {
    narrow,
    open,
    close: () => setSheet(undefined),
    toggle: (pane: Pane) =>
      narrow ? setSheet(open[pane] ? undefined : pane) : choose({ [`${pane}Open`]: !open[pane] }),
  }
}
