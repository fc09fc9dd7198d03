import { Ban, EyeOff, Sparkle } from 'lucide-react'
import { memo, useEffect, useRef, useState } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { forget, restore } from '../../api/undoable'
import { address, useRoute } from '../../app/routing'
import { Badge, Button, classes, confirm, Highlight, IconButton, layerColour, Star } from '../../ui'
import { named, useWords } from '../../words'
import { common } from '../../words/common'
import { clock, dayAndClock } from '../../words/format'
import { speakers, statuses } from '../../words/terms'
import styles from './conversations.module.css'
import type { Passage } from './selection'
import { words } from './words'

interface Span {
  start: number
  stop: number
}
type Props = Schemas['Said'] & {
  /** Set on the message that the address names. An empty span stands for all of it. */
  aim: Span | null
  remember: (passage: Passage) => void
}

const FOLDED_CHARS = { said: 1500, tool: 300 }

export const Message = memo(function Message({ message, quoted, aim, remember }: Props) {
  const t = { ...useWords(common), ...useWords(words) }
  const speakerNames = useWords(speakers)
  const statusNames = useWords(statuses)
  const { id, workspace_id: workspace, speaker, status } = message
  const [unfolded, unfold] = useState(false)
  const row = useRef<HTMLLIElement>(null)
  const aimedAt = aim && `${aim.start}:${aim.stop}`
  useEffect(() => {
    if (aimedAt)
      (row.current?.querySelector('mark') ?? row.current)?.scrollIntoView({ block: 'center' })
  }, [aimedAt])

  const letters = [...message.text]
  const shown =
    unfolded || aim ? letters : letters.slice(0, FOLDED_CHARS[speaker === 'tool' ? 'tool' : 'said'])
  const isActive = status === 'active'
  const memories = new Map(quoted.filter(span => span.current).map(span => [span.memory_id, span]))

  async function revoke() {
    if (
      await confirm({ title: t.revokeTitle, body: t.revokeWhy, action: t.revoke, danger: true })
    ) {
      await act(() => call('revoke', { workspace, id }), { done: t.revoked })
    }
  }

  return (
    <li
      ref={row}
      data-speaker={speaker}
      className={classes(styles.message, aim && styles.aimed, !isActive && styles.gone)}
    >
      <div className={styles.speaker}>
        <span className="eyebrow clip">{message.tool || named(speakerNames, speaker)}</span>
        <time className="quiet" dateTime={message.time} title={dayAndClock(message.time)}>
          {clock(message.time)}
        </time>
      </div>
      <div className={classes('stack tight', styles.body)}>
        <p className="prose" data-message={isActive ? id : undefined}>
          <Marked letters={shown} quoted={quoted} aim={aim} />
        </p>
        <div className={classes('row', styles.notes)}>
          {shown.length < letters.length && (
            <Button small onClick={() => unfold(true)}>
              {t.whole(letters.length)}
            </Button>
          )}
          {isActive && message.length > letters.length && <Badge>{t.cut(message.length)}</Badge>}
          {message.failed && <Badge tone="danger">{t.failed}</Badge>}
          {!isActive && <Badge>{named(statusNames, status)}</Badge>}
          {(status === 'forgotten' || status === 'archived') && (
            <Button small onClick={() => restore(workspace, id)}>
              {t.restore}
            </Button>
          )}
          {[...memories.values()].map(span => (
            <a
              key={span.memory_id}
              className={styles.memory}
              href={address.memory(span.memory_id, workspace)}
            >
              <Star layer={span.layer} />
              <span className="clip">{span.heading}</span>
            </a>
          ))}
        </div>
      </div>
      {isActive && (
        <div className={styles.actions}>
          <IconButton
            small
            icon={Sparkle}
            label={t.remember}
            onClick={() => remember({ id, start: 0, stop: letters.length, text: message.text })}
          />
          <IconButton small icon={EyeOff} label={t.forget} onClick={() => forget(workspace, id)} />
          <IconButton small icon={Ban} label={t.revoke} onClick={revoke} />
        </div>
      )}
    </li>
  )
})

/** The text and no other, so that a selection's offsets are the store's. Quoted words are underlined. */
function Marked({
  letters,
  quoted,
  aim,
}: {
  letters: string[]
  quoted: Schemas['QuotedSpan'][]
  aim: Span | null
}) {
  const t = useWords(words)
  const sought = useRoute().params.q?.split(/\s+/) ?? []
  const spans = aim ? [aim, ...quoted] : quoted
  const edges = [
    ...new Set([0, letters.length, ...spans.flatMap(span => [span.start, span.stop])]),
  ].sort((a, b) => a - b)
  return edges.map((start, index) => {
    const text = letters.slice(start, edges[index + 1] ?? start).join('')
    if (!text) return null
    const covers = (span: Span) => span.start <= start && start < span.stop
    const quote = quoted.find(span => covers(span) && span.current) ?? quoted.find(covers)
    const part = aim && covers(aim) ? <mark>{text}</mark> : <Highlight text={text} words={sought} />
    if (quote && !quote.current)
      return (
        <s key={start} title={t.outOfRecall}>
          {part}
        </s>
      )
    return (
      <span
        key={start}
        className={classes(quote && styles.quoted)}
        style={quote && { textDecorationColor: layerColour(quote.layer) }}
      >
        {part}
      </span>
    )
  })
}
