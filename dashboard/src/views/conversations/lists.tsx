import { useState } from 'react'

import { doubled } from '../../api/limits'
import { useApi } from '../../api/queries'
import { address, useRoute } from '../../app/routing'
import type { Conversation } from '../../app/session'
import { useWorkspace } from '../../app/workspace'
import { Button, Dotted, Highlight, Loaded, When } from '../../ui'
import { matching } from '../../ui/matching'
import { named, useWords } from '../../words'
import { common } from '../../words/common'
import { HOSTS, speakers } from '../../words/terms'
import styles from './conversations.module.css'
import { words } from './words'

const HITS_A_STEP = 30
const LEAD_IN_CHARS = 16

export function Sessions({
  conversations,
  open,
}: {
  conversations: Conversation[]
  open: { session?: string; workspace: string }
}) {
  const t = useWords(words)
  const { current, nameOf } = useWorkspace()
  const { page } = useRoute().params
  return (
    <ul className={styles.list}>
      {conversations.map(({ name, workspace_id: home, title, host, ended, messages }) => (
        <li key={home + name}>
          <a
            href={address.view('conversations', { session: name, in: home, page })}
            aria-current={name === open.session && home === open.workspace}
          >
            <span className="clamp">{title || name}</span>
            <Dotted
              items={[
                ended && <When time={ended} />,
                !current && nameOf(home),
                named(HOSTS, host),
                t.messages(messages),
              ]}
            />
          </a>
        </li>
      ))}
    </ul>
  )
}

/** From a little before the first matched word, so that it shows in a few lines. */
function around(text: string, matched: string[]) {
  const start = (matching(matched)?.exec(text)?.index ?? 0) - LEAD_IN_CHARS
  return start > LEAD_IN_CHARS ? `…${[...text.slice(start - 1)].slice(1).join('')}` : text
}

export function Hits({ query }: { query: string }) {
  const t = { ...useWords(common), ...useWords(words) }
  const speakerNames = useWords(speakers)
  const { current } = useWorkspace()
  const [limit, setLimit] = useState(HITS_A_STEP)
  const { message } = useRoute().params
  const body = { workspace: current?.id, query, limit }
  const found = useApi('conversations/search', body, {
    slow: true,
    keep: true,
  })
  return (
    <Loaded query={found}>
      {({ hits, more }) => (
        <>
          {!hits.length && <p className="quiet">{t.noHits}</p>}
          <ul className={styles.list}>
            {hits.map(hit => {
              const href = address.view('conversations', {
                message: hit.id,
                in: hit.workspace_id,
                q: query,
              })
              return (
                <li key={hit.id}>
                  <a href={href} aria-current={hit.id === message}>
                    <span className="clamp">
                      <Highlight text={around(hit.text, hit.words)} words={hit.words} />
                    </span>
                    <Dotted items={[named(speakerNames, hit.speaker), <When time={hit.time} />]} />
                  </a>
                </li>
              )
            })}
          </ul>
          {more && <Button onClick={() => setLimit(doubled(limit))}>{t.more}</Button>}
        </>
      )}
    </Loaded>
  )
}
