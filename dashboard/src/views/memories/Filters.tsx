import { SlidersHorizontal, X } from 'lucide-react'
import { useState } from 'react'

import { useRoute } from '../../app/routing'
import { Button, SearchBox, Select, Star } from '../../ui'
import { useWords } from '../../words'
import { kinds, layers, scopes, statuses, todoStates } from '../../words/terms'
import { Pair } from '../parts/forms'
import { useText } from '../parts/words'
import styles from './memories.module.css'
import { filterBy, useQueryText } from './useList'
import { orders, words } from './words'

export function Filters() {
  const t = useText(words)
  const { params } = useRoute()
  const { active, archived, forgotten, superseded, merged, quarantined } = useWords(statuses)
  const { updated, ...otherOrders } = useWords(orders)
  const further = {
    kind: [t.kind, useWords(kinds)],
    scope: [t.reach, useWords(scopes)],
    todo: [t.todo, useWords(todoStates)],
    only: [
      t.only,
      {
        pinned: t.pinned,
        broadcast: t.broadcast,
        unverified: t.unverified,
        notEmbedded: t.notEmbedded,
      },
    ],
  } as const
  const inUse = Object.keys(further).filter(name => params[name]).length
  const [open, setOpen] = useState(inUse > 0)
  const choice = (name: string, first: string, others: Record<string, string>) => ({
    options: Object.entries({ '': first, ...others }),
    value: params[name] ?? '',
    onChange: (value: string) => filterBy({ [name]: value }),
  })
  return (
    <div role="search" className={styles.filters}>
      <div className={styles.toolbar}>
        <SearchBox label={t.searchMemories} className={styles.search} {...useQueryText()} />
        <Select
          hideLabel
          label={t.status}
          {...choice('status', active, {
            archived,
            forgotten,
            superseded,
            merged,
            quarantined,
            any: t.all,
          })}
        />
        <Select hideLabel label={t.order} {...choice('order', updated, otherOrders)} />
        <Button icon={SlidersHorizontal} aria-expanded={open} onClick={() => setOpen(!open)}>
          {t.filters}
          {inUse > 0 && ` · ${inUse}`}
        </Button>
      </div>
      {open && (
        <Pair>
          {Object.entries(further).map(([name, [label, table]]) => (
            <Select key={name} label={label} {...choice(name, t.any, table)} />
          ))}
        </Pair>
      )}
      <div role="group" aria-label={t.layer} className={styles.layers}>
        {Object.entries(useWords(layers)).map(([layer, name]) => (
          <Button
            key={layer}
            small
            tone="quiet"
            aria-pressed={params.layer === layer}
            onClick={() => filterBy({ layer: params.layer === layer ? '' : layer })}
          >
            <Star layer={layer} />
            {name}
          </Button>
        ))}
        {params.tag && (
          <Button small icon={X} onClick={() => filterBy({ tag: '' })}>
            <span className="clip">#{params.tag}</span>
          </Button>
        )}
      </div>
    </div>
  )
}
