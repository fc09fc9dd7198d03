/** One query, ranked under the saved weights and under the draft. */

import { ArrowDown, ArrowUp, MessageSquare } from 'lucide-react'
import { useState, type ReactNode } from 'react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { useSession } from '../../app/session'
import {
  Badge,
  Button,
  Empty,
  Highlight,
  Loaded,
  SearchBox,
  Section,
  Select,
  Star,
  useDebounced,
} from '../../ui'
import { Part, Spectrum, Swatch } from '../parts/layout'
import { Nothing } from '../parts/sessions'
import { useText } from '../parts/words'
import { bodyOf, useShares, type Settings } from './shares'
import styles from './weights.module.css'
import { words } from './words'

type Hit = Schemas['Hit']

const LIMITS = [5, 10, 20, 40]
const SUGGESTED = 3

export function Trial({ workspace, settings }: { workspace: string; settings: Settings }) {
  const t = useText(words)
  // A new session must not swap the question that is being tried.
  const recent = useApi('sessions/recent', { workspace, limit: 10 }, { rare: true, pollMs: false })
  const asked = [
    ...new Set(recent.data?.map(session => session.first_request).filter(Boolean)),
  ].slice(0, SUGGESTED)
  const watched = useSession()
  const [typed, setTyped] = useState<string>()
  const [limit, setLimit] = useState('5')
  const text = typed ?? asked[0] ?? ''
  const session = watched?.workspace_id === workspace ? watched.name : undefined
  const wanted = { workspace, session, query: text, limit: Number(limit), ...bodyOf(settings) }
  const settled = useDebounced(JSON.stringify(wanted), 120)
  const body = JSON.parse(settled) as typeof wanted
  const query = useApi('weights/try', body.query.trim() ? body : null, {
    slow: true,
    keep: true,
  })
  return (
    <Section title={t.trial}>
      <div className={styles.question}>
        {/* Enter must not save the draft. */}
        <SearchBox
          label={t.query}
          value={text}
          onChange={setTyped}
          onKeyDown={event => event.key === 'Enter' && event.preventDefault()}
        />
        <Select
          hideLabel
          label={t.limit}
          options={LIMITS.map(n => [String(n), t.top(n)])}
          value={limit}
          onChange={setLimit}
        />
      </div>
      {asked.length > 1 && (
        <div role="group" aria-label={t.asked} className={styles.asked}>
          {asked.map(request => (
            <Button
              key={request}
              small
              tone="quiet"
              aria-pressed={request === text}
              onClick={() => setTyped(request)}
            >
              <span className="clip">{request}</span>
            </Button>
          ))}
        </div>
      )}
      {text.trim() ? (
        <Loaded query={query}>
          {comparison => <Rankings {...comparison} workspace={workspace} />}
        </Loaded>
      ) : (
        <Empty title={t.ask}>{t.askWhy}</Empty>
      )}
    </Section>
  )
}

function Rankings({ current, draft, workspace }: Schemas['Comparison'] & { workspace: string }) {
  const t = useText(words)
  if (!current.length && !draft.length) return <Nothing>{t.noHits}</Nothing>
  const best = Math.max(
    ...[...current, ...draft].map(hit => hit.score - (hit.why.shares.redundancy ?? 0)),
  )
  const placeIn = (hits: Hit[], { id }: Hit) => hits.findIndex(hit => hit.id === id)
  function movement(hit: Hit, place: number) {
    const before = placeIn(current, hit)
    if (before < 0) return <Badge tone="accent">{t.entered}</Badge>
    if (before > place)
      return (
        <Badge tone="good" icon={ArrowUp}>
          {t.rose(before - place)}
        </Badge>
      )
    return (
      before < place && (
        <Badge tone="danger" icon={ArrowDown}>
          {t.fell(place - before)}
        </Badge>
      )
    )
  }
  const column = (title: string, hits: Hit[], mark: (hit: Hit, place: number) => ReactNode) => (
    <Part title={title}>
      <ol className="ruled">
        {hits.map((hit, place) => (
          <Ranked key={hit.id} {...{ hit, place, best, workspace }} mark={mark(hit, place)} />
        ))}
      </ol>
    </Part>
  )
  return (
    <div className={styles.rankings}>
      {column(t.current, current, hit => placeIn(draft, hit) < 0 && <Badge>{t.dropped}</Badge>)}
      {column(t.draft, draft, movement)}
    </div>
  )
}

function Ranked({
  hit,
  place,
  best,
  workspace,
  mark,
}: {
  hit: Hit
  place: number
  best: number
  workspace: string
  mark: ReactNode
}) {
  const t = useText(words)
  const shares = useShares()(hit.why.shares)
  const penalty = hit.why.shares.redundancy ?? 0
  const isMemory = hit.type === 'memory'
  const points = (share: number) => (share * 100).toFixed(1)
  return (
    <li className={styles.hit}>
      <span className="figure">{place + 1}</span>
      <a
        className="clamp"
        href={
          isMemory
            ? address.memory(hit.id, workspace)
            : address.quote({ message: hit.id }, workspace)
        }
      >
        {isMemory ? <Star layer={hit.layer} pinned={hit.pinned} /> : <MessageSquare />}{' '}
        <Highlight text={hit.text} words={hit.why.matched.map(({ word }) => word)} />
      </a>
      <Spectrum shares={shares} whole={best} />
      <p className={styles.shares}>
        <strong>{points(hit.score)}</strong>
        {mark}
        {shares.map(
          ({ name, size, colour }) =>
            size >= 0.0005 && (
              <span key={name}>
                <Swatch colour={colour} />
                {name} {points(size)}
              </span>
            ),
        )}
        {penalty <= -0.0005 && (
          <span>
            {t.repeats} {points(penalty)}
          </span>
        )}
      </p>
    </li>
  )
}
