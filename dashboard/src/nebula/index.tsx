import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from 'react'

import { refresh } from '../api/queries'
import { address, go, setParams, useRoute } from '../app/routing'
import { useWorkspace } from '../app/workspace'
import { classes, Loaded } from '../ui'
import { useWords } from '../words'
import { type Star, starById } from './catalogue'
import { choose, useChoices } from './choices'
import { NO_FILTERS, shownStars, totalsOf } from './filters'
import type { Facet } from './grouping'
import { Header, type Pane, VIEWS } from './Header'
import { List } from './List'
import styles from './Nebula.module.css'
import { FilterPane } from './panes/FilterPane'
import { MemoryForm } from './panes/MemoryForm'
import { Overview } from './panes/Overview'
import { Selection } from './panes/Selection'
import { SkyView } from './SkyView'
import { Trail, Vacancy } from './Trail'
import { useArranged, useFeed } from './useCatalogue'
import { type Found, useSearch } from './useSearch'
import { useSize } from './useSize'
import { words } from './words'

// Narrower than the first, a pane is a sheet under the picture; from the second, both start open.
const SIDE_PANES_FROM = 860
const BOTH_PANES_FROM = 1500

export default function Nebula() {
  const { current } = useWorkspace()
  return <Observatory key={current?.id} workspace={current?.id} />
}

function Observatory({ workspace }: { workspace: string | undefined }) {
  const t = useWords(words)
  const root = useRef<HTMLDivElement>(null)
  const pane = useRef<HTMLElement>(null)
  const { params } = useRoute()
  const view = VIEWS.find(name => name === params.as) ?? 'galaxy'
  const { width, height } = useSize(root)
  const tall = view === 'clusters' && height > 1.3 * width
  const panes = usePanes(width)
  const [filters, setFilters] = useState(NO_FILTERS)
  const [focus, setFocus] = useState<Facet[]>([])
  const [seed, setSeed] = useState(0)
  const [writing, setWriting] = useState(false)

  const { feed, query } = useFeed(workspace)
  const { catalogue } = feed
  const loaded = query.data !== undefined
  const wish = useMemo(
    () => (loaded && view !== 'list' ? { picture: view, filters, focus, seed, tall } : undefined),
    [loaded, view, filters, focus, seed, tall],
  )
  const arranged = useArranged(feed, wish)
  const totals = useMemo(() => totalsOf(catalogue, Date.now()), [catalogue])
  const shown = useMemo(() => shownStars(catalogue.stars, filters, focus), [catalogue, filters, focus])
  const { shown: workspaces, choose: enter } = useWorkspace()
  const search = useSearch(workspaces, catalogue)
  const selected = starById(catalogue, params.memory)

  useEffect(() => {
    if (!params.in || !loaded) return
    // An address can name a star of another workspace.
    if (!selected && workspace) enter(params.in)
    setParams({ in: null })
  }, [params.in, loaded, selected, workspace, enter])

  const lastSelected = useRef(selected?.id)
  useEffect(() => {
    if (lastSelected.current === selected?.id) return
    lastSelected.current = selected?.id
    // The button that was pressed may have gone with the pane that held it.
    if (!document.hasFocus() || document.activeElement !== document.body) return
    const heir = selected
      ? pane.current
      : root.current?.querySelector<HTMLElement>('[role=application], [aria-posinset] button')
    heir?.focus()
  }, [selected])

  function select(star: Pick<Star, 'id'> | undefined) {
    setParams({ memory: star?.id })
    if (star && panes.narrow) panes.close()
  }
  function open({ hit, star }: Found) {
    if (star) select(star)
    else if (hit.type === 'memory') go(address.memory(hit.id, hit.workspace_id))
    else go(address.quote({ message: hit.id }, hit.workspace_id))
  }
  function refocus(facets: Facet[]) {
    select(undefined)
    setFocus(facets)
  }
  function showAll() {
    setFilters(NO_FILTERS)
    setFocus([])
  }
  function stepBack(event: KeyboardEvent<HTMLElement>) {
    if (event.key !== 'Escape' || (event.target as HTMLElement).closest('dialog')) return
    if (selected) select(undefined)
    else if (search.text) search.setText('')
    else setFocus(focus.slice(0, -1))
  }

  const isEmpty = !catalogue.stars.length
  const side = loaded && !isEmpty && (panes.narrow && panes.open.filters ? false : selected || panes.open.overview)
  return (
    <div ref={root} className={classes(styles.nebula, panes.narrow && styles.narrow)} onKeyDown={stepBack}>
      <Header
        {...{ view, totals, search }}
        panes={panes.open}
        onToggle={name => {
          if (name === 'overview') select(undefined)
          panes.toggle(name)
        }}
        onOpen={open}
        onNew={() => setWriting(true)}
        onRefresh={() => {
          feed.expire()
          void refresh()
        }}
      />
      {panes.open.filters && loaded && !isEmpty && <FilterPane {...{ filters, totals }} onChange={setFilters} />}
      <div className={styles.centre}>
        <Trail
          {...{ focus, shown }}
          all={catalogue.stars.length}
          found={search.found}
          flat={view === 'list'}
          onFocus={refocus}
          onShowAll={showAll}
        />
        {view === 'list' ? (
          <List {...{ catalogue, shown, selected }} found={search.found} onSelect={select} onOpen={open} />
        ) : (
          <SkyView
            arranged={arranged}
            busy={!query.error && (!arranged || arranged.wish !== wish || arranged.catalogue !== catalogue)}
            selected={selected?.id}
            found={search.found}
            onSelect={select}
            onFocus={path => refocus([...(arranged?.wish.focus ?? []), ...path])}
            onRearrange={() => setSeed(seed + 1)}
          />
        )}
        {!shown.length && !(view === 'list' && search.found) && (
          <div className={styles.vacancy}>
            <Loaded query={query}>
              {() => <Vacancy isEmpty={isEmpty} onNew={() => setWriting(true)} onShowAll={showAll} />}
            </Loaded>
          </div>
        )}
      </div>
      {side && (
        <section
          key={selected?.id}
          ref={pane}
          aria-label={selected ? t.details : t.overview}
          className={styles.side}
          tabIndex={0}
        >
          {selected ? (
            <Selection catalogue={catalogue} star={selected} found={search.found} onSelect={select} />
          ) : (
            <Overview
              {...{ catalogue, totals }}
              onSelect={select}
              onFocus={refocus}
              onStatus={status => setFilters({ ...filters, status })}
            />
          )}
        </section>
      )}
      {writing && <MemoryForm onClose={() => setWriting(false)} onSaved={select} />}
    </div>
  )
}

function usePanes(width: number) {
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
