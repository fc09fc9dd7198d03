import { type KeyboardEvent, useMemo, useRef, useState } from 'react'

import { refresh } from '../api/queries'
import { address, go, setParams, useRoute } from '../app/routing'
import { useWorkspace } from '../app/workspace'
import { classes, Loaded } from '../ui'
import type { Memory } from '../views/memories/actions'
import { MemoryEditor } from '../views/memories/MemoryEditor'
import { useWords } from '../words'
import type { Star } from './catalogue'
import { NO_FILTERS, shownStars, totalsOf } from './filters'
import type { Facet } from './grouping'
import { Header, VIEWS } from './Header'
import { List } from './List'
import styles from './Nebula.module.css'
import { FilterPane } from './panes/FilterPane'
import { Overview } from './panes/Overview'
import { Selection } from './panes/Selection'
import { SkyView } from './SkyView'
import { Trail, Vacancy } from './Trail'
import { useArranged, useFeed } from './useCatalogue'
import { usePanes } from './usePanes'
import { type Found, useSearch } from './useSearch'
import { useSelected } from './useSelected'
import { useSize } from './useSize'
import { words } from './words'

export default function Nebula() {
  const { current } = useWorkspace()
  return <Observatory key={current?.id} workspace={current?.id} />
}

function Observatory({ workspace }: { workspace: string | undefined }) {
  const t = useWords(words)
  const root = useRef<HTMLDivElement>(null)
  const { params } = useRoute()
  const { feed, query } = useFeed(workspace)
  const { catalogue } = feed
  const loaded = query.data !== undefined
  const isEmpty = !catalogue.stars.length
  const asked = VIEWS.find(name => name === params.as) ?? 'galaxy'
  // A galaxy is the only picture that is worth a look with no star in it.
  const view = loaded && isEmpty ? 'galaxy' : asked
  const { width, height } = useSize(root)
  const tall = view === 'clusters' && height > 1.3 * width
  const panes = usePanes(width)
  const [filters, setFilters] = useState(NO_FILTERS)
  const [focus, setFocus] = useState<Facet[]>([])
  const [seed, setSeed] = useState(0)
  // The form is kept here, so that what is typed outlives its star.
  const [form, setForm] = useState<{ memory?: Memory }>()

  const wish = useMemo(
    () => (loaded && view !== 'list' ? { picture: view, filters, focus, seed, tall } : undefined),
    [loaded, view, filters, focus, seed, tall],
  )
  const arranged = useArranged(feed, wish)
  const totals = useMemo(() => totalsOf(catalogue, Date.now()), [catalogue])
  const shown = useMemo(
    () => shownStars(catalogue.stars, filters, focus),
    [catalogue, filters, focus],
  )
  const search = useSearch(useWorkspace().shown, catalogue)
  const selected = useSelected(loaded ? catalogue : undefined, root)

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

  const sheetTaken = panes.narrow && panes.open.filters
  const side = !isEmpty && !sheetTaken && (selected || panes.open.overview)
  return (
    <div
      ref={root}
      className={classes(styles.nebula, panes.narrow && styles.narrow)}
      onKeyDown={stepBack}
    >
      <Header
        {...{ totals, search }}
        view={asked}
        panes={panes.open}
        onToggle={name => {
          if (name === 'overview') select(undefined)
          panes.toggle(name)
        }}
        onOpen={open}
        onNew={() => setForm({})}
        onRefresh={() => {
          feed.expire()
          void refresh()
        }}
      />
      {panes.open.filters && !isEmpty && (
        <FilterPane {...{ filters, totals }} onChange={setFilters} />
      )}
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
          <List
            {...{ catalogue, shown, selected }}
            found={search.found}
            onSelect={select}
            onOpen={open}
          />
        ) : (
          <SkyView
            arranged={arranged}
            busy={
              !query.error &&
              (!arranged || arranged.wish !== wish || arranged.catalogue !== catalogue)
            }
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
              {() => <Vacancy isEmpty={isEmpty} onNew={() => setForm({})} onShowAll={showAll} />}
            </Loaded>
          </div>
        )}
      </div>
      {side && (
        <section
          key={selected?.id}
          aria-label={selected ? t.details : t.overview}
          className={styles.side}
          tabIndex={0}
        >
          {selected ? (
            <Selection
              catalogue={catalogue}
              star={selected}
              found={search.found}
              onSelect={select}
              onEdit={memory => setForm({ memory })}
            />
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
      {form && (
        <MemoryEditor memory={form.memory} onClose={() => setForm(undefined)} onSaved={select} />
      )}
    </div>
  )
}
