import { PanelRight, Plus, RefreshCw, SlidersHorizontal } from 'lucide-react'

import { setParams } from '../app/routing'
import { Button, Dotted, IconButton, Segmented } from '../ui'
import { useWords } from '../words'
import { SESSION } from './catalogue'
import type { Totals } from './filters'
import { PICTURES } from './layout/sketch'
import styles from './Nebula.module.css'
import { SearchField } from './SearchField'
import type { Pane } from './usePanes'
import type { Found, Search } from './useSearch'
import { words } from './words'

export const VIEWS = [...PICTURES, 'list'] as const

interface Props {
  view: (typeof VIEWS)[number]
  totals: Totals
  search: Search
  panes: Record<Pane, boolean>
  onToggle: (pane: Pane) => void
  onOpen: (found: Found) => void
  onNew: () => void
  onRefresh: () => void
}

export function Header({ view, totals, search, panes, onToggle, onOpen, onNew, onRefresh }: Props) {
  const t = useWords(words)
  const { memories, links } = totals.counts
  const sessions = totals.layers.get(SESSION)
  return (
    <header className={styles.header}>
      <div className={styles.title}>
        <h1>{t.title}</h1>
        <Dotted
          className="clip"
          items={[
            t.memoryCount(memories),
            links && t.linkCount(links),
            sessions && t.sessionCount(sessions),
          ]}
        />
      </div>
      <Segmented
        className={styles.views}
        label={t.view}
        value={view}
        options={VIEWS.map(name => [name, t[name]])}
        onChange={name => setParams({ as: name === 'galaxy' ? null : name })}
      />
      <div className={styles.actions}>
        <IconButton
          icon={SlidersHorizontal}
          label={t.filters}
          aria-pressed={panes.filters}
          onClick={() => onToggle('filters')}
        />
        <IconButton
          icon={PanelRight}
          label={t.overview}
          aria-pressed={panes.overview}
          onClick={() => onToggle('overview')}
        />
        <IconButton icon={RefreshCw} label={t.refresh} onClick={onRefresh} />
        <Button
          tone="primary"
          icon={Plus}
          aria-label={t.newMemory}
          title={t.newMemory}
          className={styles.add}
          onClick={onNew}
        />
      </div>
      <SearchField search={search} drops={view !== 'list'} onOpen={onOpen} />
    </header>
  )
}
