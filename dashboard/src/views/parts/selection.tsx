import { X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'

import { Checkbox, IconButton } from '../../ui'
import styles from './parts.module.css'
import { useSharedText } from './words'

export interface Selection<Item> {
  items: Item[]
  has: (item: Item) => boolean
  add: (items: Item[]) => void
  /** With `range`, all between it and the last one toggled. */
  toggle: (item: Item, range?: boolean) => void
  clear: () => void
}

/** It holds across pages. What is on show is always in its latest form. */
export function useSelection<Item extends { id: string }>(shown: Item[]): Selection<Item> {
  const [chosen, setChosen] = useState<ReadonlyMap<string, Item>>(new Map())
  const last = useRef('')
  const add = (items: Item[]) =>
    setChosen(old => new Map([...old, ...items.map(item => [item.id, item] as const)]))
  return {
    items: [...chosen.values()].map(item => shown.find(({ id }) => id === item.id) ?? item),
    has: ({ id }) => chosen.has(id),
    add,
    toggle(item, range) {
      const ends = [item.id, last.current].map(end => shown.findIndex(({ id }) => id === end))
      const span =
        range && !ends.includes(-1) ? shown.slice(Math.min(...ends), Math.max(...ends) + 1) : [item]
      last.current = item.id
      if (!chosen.has(item.id)) add(span)
      else setChosen(new Map([...chosen].filter(([id]) => !span.some(one => one.id === id))))
    },
    clear: () => setChosen(new Map()),
  }
}

export function Tick<Item>({
  item,
  name,
  selection,
}: {
  item: Item
  name: string
  selection: Selection<Item>
}) {
  const t = useSharedText()
  return (
    <Checkbox
      hideLabel
      label={t.choose(name.slice(0, 80))}
      value={selection.has(item)}
      onChange={() => undefined}
      onClick={event => selection.toggle(item, event.shiftKey)}
    />
  )
}

/** It floats at the foot of the view, so that nothing moves under the pointer when it appears. */
export function SelectionBar<Item>({
  selection,
  children,
}: {
  selection: Selection<Item>
  children: ReactNode
}) {
  const t = useSharedText()
  if (!selection.items.length) return null
  return (
    <div role="group" aria-label={t.selection} className={styles.selectionBar}>
      <IconButton small icon={X} label={t.deselect} onClick={selection.clear} />
      <strong role="status">{t.chosen(selection.items.length)}</strong>
      {children}
    </div>
  )
}
