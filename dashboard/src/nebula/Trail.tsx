/** Says what the view is narrowed to and what that leaves out, and offers the way back. */

import { ChevronRight, Plus } from 'lucide-react'
import { useMemo } from 'react'

import { address } from '../app/routing'
import { Button, Dotted, LinkButton } from '../ui'
import { useWords } from '../words'
import type { Star } from './catalogue'
import type { Facet } from './grouping'
import styles from './Nebula.module.css'
import { type Found, MAX_HITS } from './useSearch'
import { facetName, words } from './words'

interface Props {
  focus: Facet[]
  shown: Star[]
  all: number
  found: Found[] | undefined
  /** The view lists every hit, whatever the filters. */
  flat: boolean
  onFocus: (focus: Facet[]) => void
  onShowAll: () => void
}

export function Trail({ focus, shown, all, found, flat, onFocus, onShowAll }: Props) {
  const t = useWords(words)
  const narrowed = shown.length < all && !(flat && found)
  const elsewhere = useMemo(
    () => (narrowed ? found?.filter(({ star }) => star && !shown.includes(star)).length : 0),
    [narrowed, found, shown],
  )
  return (
    <div className={styles.trail}>
      {focus.length > 0 && (
        <nav aria-label={t.focus}>
          {[t.everything, ...focus.map(facetName)].map((name, depth) => (
            <button
              key={depth}
              type="button"
              aria-current={depth === focus.length}
              onClick={() => onFocus(focus.slice(0, depth))}
            >
              {depth > 0 && <ChevronRight />}
              <span className="clip">{name}</span>
            </button>
          ))}
        </nav>
      )}
      <span role="status">
        <Dotted
          items={[
            narrowed && t.showing(shown.length, all),
            found && (found.length < MAX_HITS ? t.hitCount(found.length) : t.bestHits(MAX_HITS)),
            elsewhere && t.hitsElsewhere(elsewhere),
          ]}
        />
      </span>
      {narrowed && shown.length > 0 && (
        <Button small tone="quiet" onClick={onShowAll}>
          {t.showAll}
        </Button>
      )}
    </div>
  )
}

export function Vacancy({
  isEmpty,
  onNew,
  onShowAll,
}: {
  isEmpty: boolean
  onNew: () => void
  onShowAll: () => void
}) {
  const t = useWords(words)
  return (
    <div className="stack">
      <h2>{isEmpty ? t.empty : t.allHidden}</h2>
      {isEmpty && <p>{t.emptyWhy}</p>}
      <div className="row">
        {isEmpty ? (
          <>
            <LinkButton tone="primary" href={address.view('welcome')}>
              {t.importHistory}
            </LinkButton>
            <Button icon={Plus} onClick={onNew}>
              {t.newMemory}
            </Button>
          </>
        ) : (
          <Button onClick={onShowAll}>{t.showAll}</Button>
        )}
      </div>
    </div>
  )
}
