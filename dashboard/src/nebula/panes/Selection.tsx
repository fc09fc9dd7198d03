import { MessagesSquare, X } from 'lucide-react'

import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { Dotted, Highlight, IconButton, layerColour, LinkButton, Loaded } from '../../ui'
import type { Memory } from '../../views/memories/actions'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { dayAndClock } from '../../words/format'
import { type Catalogue, SESSION, sessionName, type Star } from '../catalogue'
import { type Found, matchedWords } from '../useSearch'
import { kindName, layerName, words } from '../words'
import { MemoryDetails } from './MemoryDetails'
import styles from './panes.module.css'
import { Part } from './parts'

interface Props {
  star: Star
  catalogue: Catalogue
  found: Found[] | undefined
  onSelect: (star: Star | undefined) => void
  onEdit: (memory: Memory) => void
}

export function Selection({ star, catalogue, found = [], onSelect, onEdit }: Props) {
  const t = useWords(common)
  const isSession = star.layer === SESSION
  const hits = found.filter(one => one.star === star).map(({ hit }) => hit)
  const query = useApi('show', isSession ? null : { workspace: star.home, id: star.id })
  return (
    <>
      <div className={styles.top}>
        <span className="eyebrow" style={{ color: layerColour(star.layer) }}>
          {isSession ? kindName(star.kind) : `${layerName(star.layer)} · ${kindName(star.kind)}`}
        </span>
        <IconButton small icon={X} label={t.close} onClick={() => onSelect(undefined)} />
      </div>
      {isSession ? (
        <Conversation star={star} hits={hits} />
      ) : (
        <Loaded query={query}>
          {details =>
            'memory' in details && (
              <MemoryDetails
                {...{ star, details, catalogue, onSelect, onEdit }}
                matched={hits.flatMap(matchedWords)}
              />
            )
          }
        </Loaded>
      )}
    </>
  )
}

function Conversation({ star, hits }: { star: Star; hits: Found['hit'][] }) {
  const t = useWords(words)
  return (
    <>
      <div className="stack tight">
        <h2 className={styles.name}>{star.heading}</h2>
        <Dotted items={[dayAndClock(star.created), t.messageCount(star.hits), ...star.tags]} />
      </div>
      <LinkButton icon={MessagesSquare} href={address.session(sessionName(star), star.home)}>
        {t.readConversation}
      </LinkButton>
      {hits.length > 0 && (
        <Part title={t.matchingMessages}>
          {hits.map(hit => (
            <a
              key={hit.id}
              className={styles.quote}
              href={address.quote({ message: hit.id }, star.home)}
            >
              <span className="clamp">
                <Highlight text={hit.text} words={matchedWords(hit)} />
              </span>
            </a>
          ))}
        </Part>
      )}
    </>
  )
}
