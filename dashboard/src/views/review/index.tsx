import { useState, type ReactNode } from 'react'

import { viewNames } from '../../app/views'
import { countWaiting, piles, useWaiting } from '../../app/waiting'
import { Button, Empty, Loaded, Page, Section } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { number } from '../../words/format'
import { Conflict, Expired, Held, IdleTask, IdleTodo } from './items'
import { Proposal } from './Proposal'
import { words } from './words'

const FIRST_SHOWN = 8

export default function Review() {
  const t = useWords(words)
  return (
    <Page title={useWords(viewNames).review} lead={t.lead}>
      <Loaded query={useWaiting()}>
        {places => {
          if (!countWaiting(places)) return <Empty title={t.clear}>{t.clearWhy}</Empty>
          const { proposals, conflicts, held, tasks, todos, expired } = piles(places)
          return (
            <>
              <Pile
                title={t.proposals}
                lead={t.proposalsWhy}
                items={proposals.map(one => (
                  <Proposal key={one.item.id} {...one} />
                ))}
              />
              <Pile
                title={t.conflicts}
                lead={t.conflictsWhy}
                items={conflicts.map(one => (
                  <Conflict key={one.item.older.id + one.item.newer.id} {...one} />
                ))}
              />
              <Pile
                title={t.held}
                lead={t.heldWhy}
                items={held.map(one => (
                  <Held key={one.item.session + one.item.message_id} {...one} />
                ))}
              />
              <Pile
                title={t.tasks}
                lead={t.idleWhy}
                items={tasks.map(one => (
                  <IdleTask key={one.item.id} {...one} />
                ))}
              />
              <Pile
                title={t.todos}
                lead={t.idleWhy}
                items={todos.map(one => (
                  <IdleTodo key={one.item.id} {...one} />
                ))}
              />
              <Pile
                title={t.expired}
                lead={t.expiredWhy}
                items={expired.map(one => (
                  <Expired key={one.item.id} {...one} />
                ))}
              />
            </>
          )
        }}
      </Loaded>
    </Page>
  )
}

function Pile({ title, lead, items }: { title: string; lead: string; items: ReactNode[] }) {
  const { more } = useWords(common)
  const [limit, setLimit] = useState(FIRST_SHOWN)
  if (!items.length) return null
  return (
    <Section
      title={title}
      lead={lead}
      actions={<span className="figure">{number(items.length)}</span>}
    >
      <ul className="stack tight">{items.slice(0, limit)}</ul>
      {items.length > limit && <Button onClick={() => setLimit(limit * 4)}>{more}</Button>}
    </Section>
  )
}
