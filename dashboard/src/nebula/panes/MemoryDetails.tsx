import { Copy, Link2, Pencil, Pin, Trash2, Unlink } from 'lucide-react'
import { useMemo, useState } from 'react'

import type { Schemas } from '../../api/client'
import { copy } from '../../api/undoable'
import { address } from '../../app/routing'
import {
  Badge,
  Button,
  Dotted,
  Highlight,
  IconButton,
  layerColour,
  Meter,
  Segmented,
  When,
} from '../../ui'
import { type Memory, useMemoryActions } from '../../views/memories/actions'
import { LinkDialog } from '../../views/memories/LinkDialog'
import { named, useWords } from '../../words'
import { common } from '../../words/common'
import { day, number } from '../../words/format'
import { scopes, speakers, todoStates } from '../../words/terms'
import { type Catalogue, prominence, SESSION, type Star, starById } from '../catalogue'
import { topBy } from '../filters'
import { StarButton } from '../lines'
import { words } from '../words'
import styles from './panes.module.css'
import { Part, Stars } from './parts'

const RELATED = 6
const QUOTES_AT_FIRST = 3

interface Props {
  star: Star
  details: Schemas['MemoryDetails']
  catalogue: Catalogue
  matched: string[]
  onSelect: (star: Star | undefined) => void
  onEdit: (memory: Memory) => void
}

export function MemoryDetails({ star, details, catalogue, matched, onSelect, onEdit }: Props) {
  const t = useWords(words)
  const { unverified } = useWords(common)
  const { memory } = details
  const [sameLayer, sameTag] = useMemo(() => {
    const best = (fits: (other: Star) => boolean) =>
      topBy(
        catalogue.stars.filter(other => other !== star && other.layer !== SESSION && fits(other)),
        RELATED,
        prominence,
      )
    return [
      best(other => other.layer === star.layer),
      best(other => other.tags.some(tag => star.tags.includes(tag))),
    ]
  }, [catalogue, star])
  return (
    <>
      <div className="stack tight">
        {memory.title && (
          <h2 className={styles.name}>
            <Highlight text={memory.title} words={matched} />
          </h2>
        )}
        {memory.text !== memory.title && (
          <p className={memory.title ? styles.text : styles.untitled} tabIndex={0}>
            <Highlight text={memory.text} words={matched} />
          </p>
        )}
        <div className={styles.chips}>
          {memory.unverified && <Badge tone="warn">{unverified}</Badge>}
          {memory.tags.map(tag => (
            <Badge key={tag}>#{tag}</Badge>
          ))}
        </div>
        <Actions {...{ star, details, onEdit }} />
      </div>
      <Facts star={star} details={details} />
      <Quotes star={star} details={details} />
      <Links {...{ star, details, catalogue, onSelect }} />
      <Stars title={t.sameTag} stars={sameTag} onSelect={onSelect} />
      <Stars title={t.sameLayer} stars={sameLayer} onSelect={onSelect} />
      <Dotted
        items={[
          <a href={address.memory(star.id, star.home)}>{t.history}</a>,
          <code>{star.id}</code>,
        ]}
      />
    </>
  )
}

function Actions({ star, details, onEdit }: Pick<Props, 'star' | 'details' | 'onEdit'>) {
  const t = { ...useWords(words), ...useWords(common) }
  const states = useWords(todoStates)
  const [linking, setLinking] = useState(false)
  const { memory } = details
  const { edit, setStatus } = useMemoryActions()
  return (
    <>
      {memory.todo && (
        <Segmented
          label={t.status}
          value={memory.todo}
          options={Object.entries(states)}
          onChange={todo => void edit([memory], { todo })}
        />
      )}
      <div className={styles.actions}>
        <Button small icon={Pencil} onClick={() => onEdit(memory)}>
          {t.edit}
        </Button>
        <IconButton
          icon={Pin}
          label={t.pin}
          aria-pressed={memory.pinned}
          onClick={() => void edit([memory], { pin: !memory.pinned })}
        />
        <IconButton icon={Link2} label={t.link} onClick={() => setLinking(true)} />
        <IconButton icon={Copy} label={t.copy} onClick={() => void copy(memory.text)} />
        <IconButton
          icon={Trash2}
          label={t.forget}
          onClick={() => void setStatus([memory], 'forgotten')}
        />
      </div>
      {linking && (
        <LinkDialog details={details} workspace={star.home} onClose={() => setLinking(false)} />
      )}
    </>
  )
}

function Facts({ star, details }: Pick<Props, 'star' | 'details'>) {
  const t = useWords(words)
  const { memory, effective_weight: effective, activation } = details
  const [weight, weightNow] = [memory.weight.toFixed(2), effective.toFixed(2)]
  return (
    <dl className={styles.facts}>
      <dt>{t.weight}</dt>
      <dd>
        <Meter label={t.weight} share={effective} colour={layerColour(star.layer)} />
        {weight === weightNow ? weight : `${weight}, ${t.fadedTo(weightNow)}`}
      </dd>
      <dt>{t.activation}</dt>
      <dd>
        <Meter label={t.activation} share={activation} />
        {activation.toFixed(2)}
      </dd>
      <dt>{t.hits}</dt>
      <dd>{t.times(memory.hits)}</dd>
      <dt>{t.lastRecalled}</dt>
      <dd>{memory.last_hit_at ? <When time={memory.last_hit_at} /> : t.never}</dd>
      <dt>{t.created}</dt>
      <dd>{day(memory.created_at)}</dd>
      <dt>{t.updated}</dt>
      <dd>
        <When time={memory.updated_at} />
      </dd>
      <dt>{t.links}</dt>
      <dd>{number(details.neighbours.length)}</dd>
      <dt>{t.scope}</dt>
      <dd>{named(useWords(scopes), memory.scope)}</dd>
    </dl>
  )
}

function Quotes({ star, details }: Pick<Props, 'star' | 'details'>) {
  const t = { ...useWords(words), ...useWords(common) }
  const who = useWords(speakers)
  const [count, setCount] = useState(QUOTES_AT_FIRST)
  // The evidence is the quotes that still stand, in their order.
  const quotes = details.memory.quotes.filter(quote => !quote.withdrawn)
  if (!details.evidence.length) return null
  return (
    <Part title={t.source}>
      {details.evidence.slice(0, count).map(({ id, text, speaker, time }, index) => (
        <a
          key={index}
          className={styles.quote}
          href={address.quote(quotes[index] ?? { message: id }, star.home)}
        >
          <span className="clamp">{text}</span>
          <Dotted items={[named(who, speaker), day(time), <u>{t.goToQuote}</u>]} />
        </a>
      ))}
      {details.evidence.length > count && (
        <Button small tone="quiet" onClick={() => setCount(count * 4)}>
          {t.more}
        </Button>
      )}
    </Part>
  )
}

function Links({ star, details, catalogue, onSelect }: Omit<Props, 'matched' | 'onEdit'>) {
  const t = useWords(words)
  const { unlink } = useMemoryActions()
  if (!details.neighbours.length) return null
  return (
    <Part title={t.linked}>
      {details.neighbours.map(({ id, kind }) => {
        const other = starById(catalogue, id)
        return (
          other && (
            <div key={id} className={styles.link}>
              <StarButton star={other} note={kind === 'related' ? '' : kind} onSelect={onSelect} />
              <IconButton
                small
                icon={Unlink}
                label={t.unlink(other.heading)}
                onClick={() => void unlink(details.memory, id, star.home)}
              />
            </div>
          )
        )
      })}
    </Part>
  )
}
