import { useRef, type ReactNode } from 'react'

import type { Schemas } from '../../api/client'
import { address, setParams, useRoute } from '../../app/routing'
import { Button, Empty, LinkButton, Loaded, Pager } from '../../ui'
import { useText } from '../parts/words'
import styles from './memories.module.css'
import { clearFilters, type List } from './useList'
import { words } from './words'

const FEW_PAGES = 5

interface Props {
  list: List
  /** Offered while nothing at all is remembered. */
  start: ReactNode
  children: (memories: Schemas['Listed'][]) => ReactNode
}

/** A page of memories, between its count and its pager. */
export function Results({ list: { query, selection, filtered }, start, children }: Props) {
  const t = useText(words)
  const { q } = useRoute().params
  const top = useRef<HTMLDivElement>(null)
  function turnTo(page: number) {
    setParams({ page }, { push: true })
    top.current?.scrollIntoView({ block: 'nearest' })
  }
  const widen = (
    <>
      <Button onClick={clearFilters}>{t.clearFilters}</Button>
      {q && (
        <LinkButton href={address.view('conversations', { q })}>{t.searchConversations}</LinkButton>
      )}
    </>
  )
  return (
    <Loaded query={query}>
      {({ total, page, pages, memories }) =>
        total ? (
          <div className="stack" data-loading={query.isPlaceholderData || undefined}>
            <div ref={top} className="row apart">
              <p role="status" className="quiet">
                {t.count(total)}
                {memories[0]?.why && `, ${t.bestFirst}`}
              </p>
              <span className="row">
                {filtered && (
                  <Button small tone="quiet" onClick={clearFilters}>
                    {t.clearFilters}
                  </Button>
                )}
                <Button
                  small
                  tone="quiet"
                  onClick={() => selection.add(memories.map(({ memory }) => memory))}
                >
                  {t.selectPage}
                </Button>
              </span>
            </div>
            {children(memories)}
            <div className={styles.paging}>
              <Pager page={page} pages={pages} onChange={turnTo} />
              {pages > FEW_PAGES && (
                <input
                  key={page}
                  type="number"
                  min={1}
                  max={pages}
                  aria-label={t.goToPage}
                  placeholder={t.goToPage}
                  onKeyDown={({ key, currentTarget }) =>
                    key === 'Enter' && turnTo(currentTarget.valueAsNumber || page)
                  }
                />
              )}
            </div>
          </div>
        ) : (
          <Empty title={filtered ? t.noMatch : t.none} action={filtered ? widen : start}>
            {filtered ? t.noMatchWhy : t.noneWhy}
          </Empty>
        )
      }
    </Loaded>
  )
}
