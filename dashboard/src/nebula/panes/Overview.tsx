import { useMemo } from 'react'

import { useWords } from '../../words'
import { ago, number } from '../../words/format'
import { todoStates } from '../../words/terms'
import { type Catalogue, SESSION, type Star } from '../catalogue'
import { type Filters, SORTS, topBy, type Totals } from '../filters'
import type { Facet } from '../grouping'
import { words } from '../words'
import styles from './panes.module.css'
import { LayerShares, Part, Stars } from './parts'

const LATEST = 10

interface Props {
  catalogue: Catalogue
  totals: Totals
  onSelect: (star: Star) => void
  onFocus: (focus: Facet[]) => void
  onStatus: (status: Filters['status']) => void
}

export function Overview({ catalogue, totals, onSelect, onFocus, onStatus }: Props) {
  const t = useWords(words)
  const states = useWords(todoStates)
  const latest = useMemo(() => topBy(catalogue.stars, LATEST, SORTS.updated), [catalogue])
  return (
    <>
      {!totals.counts.memories && <p className="quiet">{t.onlySessions}</p>}
      {totals.counts.todos > 0 && (
        <Part title={t.todos}>
          <div className={styles.todos}>
            {(['open', 'parked', 'done'] as const).map(state => (
              <button key={state} type="button" onClick={() => onStatus(state)}>
                <span className="figure">{number(totals.todos.get(state) ?? 0)}</span>{' '}
                <small>{states[state]}</small>
              </button>
            ))}
          </div>
        </Part>
      )}
      <LayerShares totals={totals} onChoose={layer => onFocus([{ by: 'layer', layer }])} />
      <Stars title={t.latest} stars={latest} note={star => ago(star.updated)} onSelect={onSelect} />
      <Part title={t.legend}>
        <ul className={styles.legend}>
          <li data-sign="weight">{t.legendWeight}</li>
          <li data-sign="pinned">{t.pinned}</li>
          <li data-sign="glow">{t.legendGlow}</li>
          <li data-sign="faded">{t.legendFaded}</li>
          {totals.layers.has(SESSION) && <li data-sign="session">{t.conversation}</li>}
        </ul>
      </Part>
    </>
  )
}
