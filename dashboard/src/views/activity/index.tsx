import { Copy, ShieldCheck } from 'lucide-react'
import { useState } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { viewNames } from '../../app/views'
import { InOneWorkspace } from '../../app/workspace'
import { FenceActions } from '../../frame/fence'
import { Button, confirm, Dotted, Loaded, Notice, Page, Pager, Section, When } from '../../ui'
import { named, useWords } from '../../words'
import { number } from '../../words/format'
import { Gauge, Gauges, Moment, Some, Timeline } from '../parts/layout'
import { Nothing, SessionId, SessionList, useSessionPage } from '../parts/sessions'
import { deeds, recordTypes, useText } from '../parts/words'
import styles from './activity.module.css'
import { reasons, words } from './words'

interface Props {
  workspace: string
}

const FENCED = { fenced: true }

export default function Activity() {
  return (
    <Page title={useWords(viewNames).activity} lead={useWords(words).lead}>
      <InOneWorkspace>
        {({ id }) => (
          <div className={styles.halves}>
            <div className={styles.main}>
              <Waiting workspace={id} />
              <Cursors workspace={id} />
            </div>
            <Changes workspace={id} />
          </div>
        )}
      </InOneWorkspace>
    </Page>
  )
}

function Waiting({ workspace }: Props) {
  const t = useText(words)
  const why = useWords(reasons)
  const fenced = useSessionPage(workspace, FENCED).data?.total
  const held = useApi('activity/held', { workspace }).data
  return (
    <>
      {fenced === 0 && held?.length === 0 && (
        <Notice tone="good">
          <p className={styles.clear}>
            <ShieldCheck /> {t.allClear}
          </p>
        </Notice>
      )}
      {!!fenced && (
        <Section title={t.fences} lead={t.fencesWhy}>
          <SessionList
            workspace={workspace}
            only={FENCED}
            below={({ state }) => (
              <p
                className={styles.reason}
              >{`${state.goes_on ? t.goesOn : t.stopped} ${named(why, state.fence)}`}</p>
            )}
          >
            {({ name, state }) => (
              <FenceActions session={name} workspace={workspace} stopped={!state.goes_on} />
            )}
          </SessionList>
        </Section>
      )}
      {!!held?.length && (
        <Section title={t.held} lead={t.heldWhy}>
          <Some items={held.toReversed()}>
            {shown =>
              shown.map(input => (
                <Held key={`${input.session} ${input.message_id}`} {...{ input, workspace }} />
              ))
            }
          </Some>
        </Section>
      )}
    </>
  )
}

function Held({
  input: { session, message_id, text, time },
  workspace,
}: Props & { input: Schemas['HeldInput'] }) {
  const t = useText(words)
  async function release() {
    if (await confirm({ title: t.release, body: t.releaseWhy, action: t.discard, danger: true })) {
      await act(() => call('sessions/release', { workspace, session, message_id }), {
        done: t.released,
      })
    }
  }
  return (
    <figure className="card stack tight">
      <blockquote className={`prose ${styles.input}`} tabIndex={0}>
        {text}
      </blockquote>
      <figcaption className="row">
        <Dotted className="grow" items={[<SessionId name={session} />, <When time={time} />]} />
        <Button
          small
          icon={Copy}
          onClick={() => void act(() => navigator.clipboard.writeText(text), { done: t.copied })}
        >
          {t.copy}
        </Button>
        <Button small tone="quiet" onClick={() => void release()}>
          {t.discard}
        </Button>
      </figcaption>
    </figure>
  )
}

function Cursors({ workspace }: Props) {
  const t = useText(words)
  return (
    <Section title={t.cursors} lead={t.cursorsWhy}>
      <SessionList
        workspace={workspace}
        below={({ state: { epoch, parent } }) =>
          (epoch > 0 || parent) && (
            <Dotted items={[epoch > 0 && t.compacted(epoch), parent && t.forkOf(parent)]} />
          )
        }
      >
        {({ messages, state: { turn_number: turns, told } }, { head }) => (
          <Gauges>
            <Gauge label={t.messages} value={number(messages)} />
            <Gauge label={t.turns} value={number(turns)} />
            <Gauge
              label={t.told}
              value={told ? number(told.sequence) : '–'}
              of={number(head)}
              share={(told?.sequence ?? 0) / head}
            />
          </Gauges>
        )}
      </SessionList>
    </Section>
  )
}

function Changes({ workspace }: Props) {
  const t = useText(words)
  const [done, types] = [useWords(deeds), useWords(recordTypes)]
  const [page, setPage] = useState(1)
  return (
    <Section title={t.changes}>
      <Loaded query={useApi('activity/changes', { workspace, page }, { keep: true })}>
        {({ changes, pages }) =>
          changes.length ? (
            <>
              <Timeline>
                {changes.map(
                  ({ sequence, time, type, object_id: id, action, session, heading }) => (
                    <Moment
                      key={sequence}
                      title={named(done, action)}
                      time={time}
                      notes={[named(types, type), session && <SessionId name={session} />]}
                    >
                      {heading && (
                        <a
                          className={`clip ${styles.record}`}
                          href={(type === 'task' ? address.task : address.memory)(id, workspace)}
                        >
                          {heading}
                        </a>
                      )}
                    </Moment>
                  ),
                )}
              </Timeline>
              <Pager page={page} pages={pages} onChange={setPage} />
            </>
          ) : (
            <Nothing>{t.noChanges}</Nothing>
          )
        }
      </Loaded>
    </Section>
  )
}
