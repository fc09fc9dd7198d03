/** Every star in one scrolling list, of which only the rows in view exist. */

import { ChevronDown } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react'
import { flushSync } from 'react-dom'

import { layerColour } from '../ui'
import { useWords } from '../words'
import { number } from '../words/format'
import { type Catalogue, type Layer, LAYERS, type Star } from './catalogue'
import { useChoices } from './choices'
import { sortedBy, SORTS, toggled } from './filters'
import { bucketed } from './grouping'
import { HitLine, StarLine } from './lines'
import styles from './List.module.css'
import type { Found } from './useSearch'
import { useSize } from './useSize'
import { layerName, words } from './words'

const ROW_PIXELS = 54
const SPARE_ROWS = 6
// Browsers cap an element's height. Past this, scrolling a pixel moves the rows by more than one.
const MAX_PIXELS = 8_000_000

interface Props {
  catalogue: Catalogue
  shown: Star[]
  found: Found[] | undefined
  selected: Star | undefined
  onSelect: (star: Star) => void
  onOpen: (found: Found) => void
}

export function List({ catalogue, shown, found, selected, onSelect, onOpen }: Props) {
  const t = useWords(words)
  const { sort } = useChoices()
  const [folded, setFolded] = useState<Layer[]>([])
  const groups = useMemo(() => {
    const layers = [...bucketed(shown, star => star.layer)]
    return new Map(layers.map(([layer, stars]) => [layer, sortedBy(stars, SORTS[sort])]))
  }, [shown, sort])
  const rows = useMemo(() => {
    const parts = LAYERS.filter(layer => groups.has(layer)).flatMap(layer => [
      [layer],
      folded.includes(layer) ? [] : (groups.get(layer) ?? []),
    ])
    return ([] as (Layer | Star)[]).concat(...parts)
  }, [groups, folded])

  if (found) {
    return (
      <Rows key="hits" label={t.results} rows={found} empty={t.noHits} keyOf={({ hit }) => hit.id}>
        {one => (
          <button
            type="button"
            aria-current={!!selected && one.star === selected}
            onClick={() => onOpen(one)}
          >
            <HitLine hit={one.hit} />
          </button>
        )}
      </Rows>
    )
  }
  return (
    <Rows
      key="stars"
      label={t.memories}
      rows={rows}
      keyOf={row => (typeof row === 'string' ? row : row.slot)}
    >
      {row =>
        typeof row === 'string' ? (
          <button
            type="button"
            className={styles.group}
            style={{ color: layerColour(row) }}
            aria-expanded={!folded.includes(row)}
            onClick={() => setFolded(toggled(folded, row))}
          >
            <ChevronDown />
            {layerName(row)} <small>{number(groups.get(row)?.length ?? 0)}</small>
          </button>
        ) : (
          <button type="button" aria-current={row === selected} onClick={() => onSelect(row)}>
            <StarLine star={row} links={catalogue.degrees[row.slot] ?? 0} />
          </button>
        )
      }
    </Rows>
  )
}

interface RowsProps<Row> {
  label: string
  rows: Row[]
  empty?: string
  keyOf: (row: Row) => string | number
  children: (row: Row) => ReactNode
}

function Rows<Row>({ label, rows, empty, keyOf, children }: RowsProps<Row>) {
  const ref = useRef<HTMLDivElement>(null)
  const { height } = useSize(ref)
  const [scrolled, setScrolled] = useState(0)
  const full = rows.length * ROW_PIXELS
  const tall = Math.min(full, MAX_PIXELS)
  const gearing = full > tall ? (full - height) / (tall - height) : 1
  const top = Math.max(0, Math.min(scrolled, tall - height))
  const first = Math.max(0, Math.floor((top * gearing) / ROW_PIXELS) - SPARE_ROWS)
  const inView = rows.slice(first, first + Math.ceil(height / ROW_PIXELS) + 2 * SPARE_ROWS)

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const scroller = event.currentTarget
    const place = Number((event.target as HTMLElement).closest('li')?.getAttribute('aria-posinset'))
    const page = Math.floor(height / ROW_PIXELS)
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    }
    const step = steps[event.key]
    if (!step) return
    event.preventDefault()
    const next = Math.max(1, Math.min(rows.length, place + step))
    scroller.scrollTop =
      Math.min(Math.max(top * gearing, next * ROW_PIXELS - height), (next - 1) * ROW_PIXELS) /
      gearing
    flushSync(() => setScrolled(scroller.scrollTop))
    scroller
      .querySelector<HTMLElement>(`[aria-posinset="${next}"] button`)
      ?.focus({ preventScroll: true })
  }

  return (
    <div
      ref={ref}
      className={styles.scroller}
      onScroll={event => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      {!rows.length && empty && <p className="quiet">{empty}</p>}
      <ul aria-label={label} style={{ height: tall }}>
        {inView.map((row, offset) => (
          <li
            key={keyOf(row)}
            aria-posinset={first + offset + 1}
            aria-setsize={rows.length}
            style={{ height: ROW_PIXELS, top: (first + offset) * ROW_PIXELS - top * (gearing - 1) }}
          >
            {children(row)}
          </li>
        ))}
      </ul>
    </div>
  )
}
