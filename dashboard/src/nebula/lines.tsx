/** A star or a hit in a line or two, wherever it is listed. */

import { Pin } from 'lucide-react'

import { Badge, Dotted, Highlight, layerColour, Star as Sign } from '../ui'
import { named, useWords } from '../words'
import { common } from '../words/common'
import { ago, heading } from '../words/format'
import { kinds, matchFields, speakers, todoStates } from '../words/terms'
import { SESSION, type Star } from './catalogue'
import styles from './lines.module.css'
import { type Hit, matchedWords } from './useSearch'
import { kindName, words } from './words'

const SHOWN_TAGS = 3
const SHOWN_MATCHES = 4
const LEAD_CHARS = 12

export function Marks({ pinned, todo }: Pick<Star, 'pinned' | 'todo'>) {
  const [t, states] = [useWords(common), useWords(todoStates)]
  return (
    <>
      {todo && (
        <Badge tone={todo === 'done' ? 'good' : todo === 'open' ? 'warn' : 'plain'}>
          {named(states, todo)}
        </Badge>
      )}
      {pinned && <Pin role="img" aria-label={t.pinned} className={styles.pin} />}
    </>
  )
}

export function StarFacts({
  star,
  links,
  className,
}: {
  star: Star
  links: number
  className?: string
}) {
  const t = useWords(words)
  const size = star.layer === SESSION ? t.messageCount(star.hits) : links && t.linkCount(links)
  const tags = star.tags.slice(0, SHOWN_TAGS).map(tag => `#${tag}`)
  return (
    <Dotted
      className={className}
      items={[kindName(star.kind), ago(star.updated), size, tags.join(' ')]}
    />
  )
}

export function StarLine({ star, links }: { star: Star; links: number }) {
  return (
    <span className={styles.line}>
      <span aria-hidden className={styles.weight} style={{ color: layerColour(star.layer) }}>
        <span style={{ width: `${star.weight * 100}%` }} />
      </span>
      <span className={styles.heading}>{star.heading}</span>
      <span className={styles.end}>
        <Marks pinned={star.pinned} todo={star.todo} />
      </span>
      <StarFacts star={star} links={links} className={styles.facts} />
    </span>
  )
}

export function HitLine({ hit }: { hit: Hit }) {
  const t = useWords(words)
  const [fields, who, sorts] = [useWords(matchFields), useWords(speakers), useWords(kinds)]
  const isMemory = hit.type === 'memory'
  const matches = hit.why.matched.slice(0, SHOWN_MATCHES).map(({ word, field }) => (
    <>
      <mark>{word}</mark>
      {t.inField(named(fields, field))}
    </>
  ))
  return (
    <span className={styles.line}>
      <Sign layer={isMemory ? hit.layer : SESSION} pinned={hit.pinned} />
      <span className={styles.heading}>
        <Highlight text={isMemory ? heading(hit) : fromFirstMatch(hit)} words={matchedWords(hit)} />
      </span>
      <span className={styles.end} title={t.score}>
        {hit.score.toFixed(2)}
      </span>
      <Dotted
        className={styles.facts}
        items={[
          isMemory ? named(sorts, hit.kind) : named(who, hit.speaker),
          ...matches,
          hit.why.via && t.byLink,
        ]}
      />
    </span>
  )
}

/** A line has room for little of a message, so it starts just before what matched. */
function fromFirstMatch(hit: Hit) {
  const [word = ''] = matchedWords(hit)
  const before = [
    ...hit.text.slice(0, Math.max(0, hit.text.toLowerCase().indexOf(word.toLowerCase()))),
  ]
  const skipped = before.slice(0, -LEAD_CHARS).join('').replace(/\w+$/, '')
  return before.length > 2 * LEAD_CHARS ? `…${hit.text.slice(skipped.length)}` : hit.text
}

export function StarButton({
  star,
  note,
  onSelect,
}: {
  star: Star
  note?: string
  onSelect: (star: Star) => void
}) {
  return (
    <button type="button" className={styles.brief} onClick={() => onSelect(star)}>
      <Sign layer={star.layer} weight={star.effectiveWeight} pinned={star.pinned} />
      <span className="clip grow">{star.heading}</span>
      {note && <small className="clip">{note}</small>}
    </button>
  )
}
