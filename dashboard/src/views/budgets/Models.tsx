/** The two things that use a model, both optional. */

import { useAct } from '../../api/actions'
import { call } from '../../api/client'
import { useApi } from '../../api/queries'
import { Badge, Button, Dotted, Loaded, Notice, When } from '../../ui'
import { named, useWords } from '../../words'
import { describeProblem } from '../../words/errors'
import { number } from '../../words/format'
import { Gauge, Gauges } from '../parts/layout'
import { useText } from '../parts/words'
import { Group } from './policy'
import { embeddingStates, words } from './words'

const TONES = {
  ready: 'good',
  working: 'accent',
  paused: 'warn',
  quota_spent: 'warn',
  failing: 'danger',
} as const
const WATCH_MS = 5000

export function Models({ workspace }: { workspace: string }) {
  const t = useText(words)
  return (
    <>
      <Group
        title={t.embeddings}
        why={t.embeddingsWhy}
        names={['embedding_enabled', 'indexing_paused', 'embedding_daily_chars']}
      >
        <Embeddings workspace={workspace} />
      </Group>
      <Group title={t.distilling} why={t.distillingWhy} names={['distil', 'distil_daily_calls']}>
        <Loaded query={useApi('distilling/usage', { workspace })}>
          {({ calls, failed, daily_calls: most }) => (
            <div className="card">
              <Gauges>
                <Gauge
                  label={t.callsToday}
                  value={number(calls)}
                  of={number(most)}
                  share={calls / most}
                />
                <Gauge label={t.failedToday} value={number(failed)} />
              </Gauges>
            </div>
          )}
        </Loaded>
      </Group>
    </>
  )
}

function Embeddings({ workspace }: { workspace: string }) {
  const t = useText(words)
  const stateNames = useWords(embeddingStates)
  const [run, busy] = useAct()
  // New vectors, failures and the choice of a model are not in the change log.
  const query = useApi('embeddings/status', { workspace }, { pollMs: WATCH_MS })
  return (
    <Loaded query={query}>
      {({
        on,
        state,
        provider,
        model,
        host,
        dimensions,
        embedded,
        pending,
        stale,
        problem,
        ...status
      }) => (
        <div className="card stack">
          <div className="row">
            <Badge tone={TONES[state as keyof typeof TONES]}>{named(stateNames, state)}</Badge>
            <Dotted
              className="grow"
              items={[model, host, dimensions > 0 && t.dimensions(dimensions)]}
            />
            {(state === 'working' || state === 'failing') && (
              <Button
                small
                disabled={busy}
                onClick={() => void run(() => call('embeddings/catch-up', { workspace }))}
              >
                {t.catchUp}
              </Button>
            )}
          </div>
          {on ? (
            <Gauges>
              <Gauge
                label={t.embedded}
                value={number(embedded)}
                of={number(embedded + pending)}
                share={embedded / (embedded + pending)}
              />
              {provider === 'endpoint' && (
                <Gauge
                  label={t.sentToday}
                  value={number(status.used_chars)}
                  of={number(status.daily_chars)}
                  share={status.used_chars / status.daily_chars}
                />
              )}
              {stale > 0 && <Gauge label={t.stale} value={number(stale)} />}
            </Gauges>
          ) : (
            <div className="stack tight">
              <p>{t.turnOn}</p>
              <pre>starkeep embeddings on</pre>
            </div>
          )}
          {problem && (
            <Notice tone="danger">
              <p>{describeProblem(problem)}</p>
              {status.retry_at && <Dotted items={[t.retryAt, <When time={status.retry_at} />]} />}
            </Notice>
          )}
        </div>
      )}
    </Loaded>
  )
}
