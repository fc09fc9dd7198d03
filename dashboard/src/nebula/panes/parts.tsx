import type { ReactNode } from 'react'

import { layerColour, Meter } from '../../ui'
import { useWords } from '../../words'
import { number } from '../../words/format'
import { type Layer, LAYERS, type Star } from '../catalogue'
import type { Totals } from '../filters'
import { StarButton } from '../lines'
import { layerName, words } from '../words'
import styles from './panes.module.css'

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className={styles.part}>
      <h2 className="eyebrow">{title}</h2>
      {children}
    </div>
  )
}

interface StarsProps {
  title: string
  stars: Star[]
  note?: (star: Star) => string
  onSelect: (star: Star) => void
}

export function Stars({ title, stars, note, onSelect }: StarsProps) {
  if (!stars.length) return null
  return (
    <Part title={title}>
      {stars.map(star => (
        <StarButton key={star.slot} star={star} note={note?.(star)} onSelect={onSelect} />
      ))}
    </Part>
  )
}

export function LayerShares({
  totals,
  onChoose,
}: {
  totals: Totals
  onChoose: (layer: Layer) => void
}) {
  const t = useWords(words)
  return (
    <Part title={t.shares}>
      {LAYERS.filter(layer => totals.layers.has(layer)).map(layer => (
        <button key={layer} type="button" className={styles.share} onClick={() => onChoose(layer)}>
          <span className="clip">{layerName(layer)}</span> <Share totals={totals} layer={layer} />{' '}
          <small>{number(totals.layers.get(layer) ?? 0)}</small>
        </button>
      ))}
    </Part>
  )
}

/** It stands beside its count, which says the same to a screen reader. */
export function Share({ totals, layer }: { totals: Totals; layer: Layer }) {
  const all = [...totals.layers.values()].reduce((sum, count) => sum + count, 0)
  return (
    <span aria-hidden>
      <Meter
        label={layerName(layer)}
        share={(totals.layers.get(layer) ?? 0) / all}
        colour={layerColour(layer)}
      />
    </span>
  )
}
