import { Pin, RadioTower } from 'lucide-react'
import type { CSSProperties } from 'react'

import type { Schemas } from '../../api/client'
import { address, useRoute } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import { Badge, classes, Dotted, Highlight, IconButton, layerColour, Star, When } from '../../ui'
import { named, useWords } from '../../words'
import { heading } from '../../words/format'
import { kinds, layers, scopes, statuses, todoStates } from '../../words/terms'
import { Tick, type Selection } from '../parts/selection'
import { useText } from '../parts/words'
import { isActive, useMemoryActions, type Memory } from './actions'
import styles from './memories.module.css'
import { filterBy } from './useList'
import { words } from './words'

export function Card({
  memory,
  why,
  marked,
  selection,
}: Schemas['Listed'] & { selection: Selection<Memory> }) {
  const t = useText(words)
  const { params } = useRoute()
  const { homeOf, nameOf, current } = useWorkspace()
  const { edit } = useMemoryActions()
  const { title, text, layer, weight, pinned, tags } = memory
  const look = { '--layer': layerColour(layer), '--weight': weight } as CSSProperties
  return (
    <li
      className={classes(
        styles.card,
        selection.has(memory) && styles.chosen,
        !isActive(memory) && styles.out,
      )}
      style={look}
    >
      <div className={styles.cardHead}>
        <Star {...{ layer, weight, pinned }} />
        <Class memory={memory} />
        {isActive(memory) && (
          <IconButton
            small
            icon={Pin}
            label={t.pin}
            aria-pressed={pinned}
            className={styles.pin}
            onClick={() => void edit([memory], { pin: !pinned })}
          />
        )}
        <Tick item={memory} name={heading(memory)} selection={selection} />
      </div>
      <a
        className={styles.words}
        href={address.view('memories', { ...params, memory: memory.id, in: homeOf(memory) })}
      >
        {title && (
          <strong className="clamp">
            <Highlight text={title} words={marked} />
          </strong>
        )}
        {text !== title && (
          <span className="clamp">
            <Highlight text={text} words={marked} />
          </span>
        )}
      </a>
      <div className={styles.marks}>
        {why && !why.matched.length && (
          <Badge tone="accent">{why.via ? t.byLink : t.byMeaning}</Badge>
        )}
        <Marks memory={memory} />
        {tags.map(tag => (
          <button key={tag} type="button" className={styles.tag} onClick={() => filterBy({ tag })}>
            #<Highlight text={tag} words={marked} />
          </button>
        ))}
      </div>
      <Dotted
        items={[
          <When time={memory.updated_at} />,
          memory.hits > 0 && t.recalledTimes(memory.hits),
          !current && nameOf(memory.workspace_id),
        ]}
      />
    </li>
  )
}

export const Class = ({ memory }: { memory: Memory }) => (
  <span className="eyebrow grow clip">
    {named(useWords(layers), memory.layer)} · {named(useWords(kinds), memory.kind)}
  </span>
)

/** Only what sets a memory apart from the usual. */
export function Marks({ memory }: { memory: Memory }) {
  const t = useText(words)
  const status = named(useWords(statuses), memory.status)
  const todo = named(useWords(todoStates), memory.todo)
  const scope = named(useWords(scopes), memory.scope)
  return (
    <>
      {!isActive(memory) && (
        <Badge tone={memory.status === 'quarantined' ? 'danger' : 'warn'}>{status}</Badge>
      )}
      {todo && (
        <Badge tone={memory.todo === 'open' ? 'accent' : memory.todo === 'done' ? 'good' : 'plain'}>
          {todo}
        </Badge>
      )}
      {memory.scope !== 'workspace' && <Badge>{scope}</Badge>}
      {memory.broadcast && <Badge icon={RadioTower}>{t.broadcast}</Badge>}
      {memory.unverified && <Badge tone="warn">{t.unverified}</Badge>}
      {memory.valid_to && new Date(memory.valid_to) <= new Date() && (
        <Badge tone="warn">{t.expired}</Badge>
      )}
    </>
  )
}
