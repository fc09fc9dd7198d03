import { useState } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address, useRoute } from '../../app/routing'
import { viewNames } from '../../app/views'
import { InOneWorkspace, useWorkspace } from '../../app/workspace'
import { Button, Dotted, LinkButton, Page, SearchBox, Section, Star, Switch } from '../../ui'
import { named, useWords } from '../../words'
import { heading, shortNumber } from '../../words/format'
import { scopes } from '../../words/terms'
import { isActive, useMemoryActions, type Memory } from '../memories/actions'
import { BulkBar } from '../memories/BulkBar'
import { isWhole, ReachFields } from '../memories/ReachFields'
import { Results } from '../memories/Results'
import { filterBy, useList, useQueryText, type List } from '../memories/useList'
import { words as memoryWords } from '../memories/words'
import { useDraft } from '../parts/draft'
import { DraftDialog, SavingSwitch } from '../parts/forms'
import { idsOf } from '../parts/homes'
import { Tick } from '../parts/selection'
import { SessionList, useSessionPage } from '../parts/sessions'
import { useText } from '../parts/words'
import styles from './scopes.module.css'
import { words } from './words'

const SCOPES = Object.keys(scopes.en)

export default function Scopes() {
  return (
    <Page title={useWords(viewNames).scopes} lead={useWords(words).lead}>
      <InOneWorkspace>{({ id }) => <Contents workspace={id} />}</InOneWorkspace>
    </Page>
  )
}

function Contents({ workspace }: { workspace: string }) {
  const t = { ...useText(memoryWords), ...useWords(words) }
  const names = useWords(viewNames)
  const { only } = useRoute().params
  const list = useList()
  return (
    <>
      <div role="group" aria-label={t.reach} className={styles.rings}>
        {SCOPES.map(scope => (
          <Ring key={scope} {...{ scope, workspace }} />
        ))}
      </div>
      <div className={styles.halves}>
        <Section title={t.memories}>
          <div className={styles.toolbar}>
            <SearchBox label={t.searchMemories} className="grow" {...useQueryText()} />
            <Switch
              label={t.onlyBroadcast}
              value={only === 'broadcast'}
              onChange={on => filterBy({ only: on ? 'broadcast' : '' })}
            />
          </div>
          <Results
            list={list}
            start={<LinkButton href={address.view('memories')}>{names.memories}</LinkButton>}
          >
            {listed => (
              <Rows memories={listed.map(({ memory }) => memory)} {...{ list, workspace }} />
            )}
          </Results>
        </Section>
        <Subscriptions workspace={workspace} />
      </div>
      <BulkBar list={list} />
    </>
  )
}

/** A scope as an orbit: the wider it is, the further out. It filters the list. */
function Ring({ scope, workspace }: { scope: string; workspace: string }) {
  const chosen = useRoute().params.scope === scope
  const total = useApi('memories/page', { workspace, scope, size: 1 }, { keep: true }).data?.total
  const own = SCOPES.indexOf(scope)
  const radius = (index: number) => 7 + 5.5 * index
  return (
    <button
      type="button"
      aria-pressed={chosen}
      onClick={() => filterBy({ scope: chosen ? '' : scope })}
    >
      <svg aria-hidden viewBox="-32 -32 64 64">
        {SCOPES.map((name, index) => (
          <circle key={name} r={radius(index)} strokeDasharray={index > own ? '1 3' : undefined} />
        ))}
        <circle
          r={radius(own)}
          strokeDasharray={scope === 'selected' ? '18 8.5' : undefined}
          className={styles.reach}
        />
        <path d="M0-4 1-1 4 0 1 1 0 4-1 1-4 0-1-1Z" />
      </svg>
      <span>
        <span className="figure">{total === undefined ? '–' : shortNumber(total)}</span>{' '}
        <span>{named(useWords(scopes), scope)}</span>
      </span>
    </button>
  )
}

function Rows({
  memories,
  list,
  workspace,
}: {
  memories: Memory[]
  list: List
  workspace: string
}) {
  const t = useText(words)
  const scopeNames = useWords(scopes)
  const { nameOf } = useWorkspace()
  const { edit } = useMemoryActions()
  const [changing, setChanging] = useState<Memory>()
  const audiences = useApi(
    'memories/audience',
    { workspace, ids: idsOf(memories) },
    { keep: true },
  ).data
  function reachOf(memory: Memory, audience?: Schemas['Audience']) {
    const { sessions = 0, subscribed = 0, names = [] } = audience ?? {}
    return [
      memory.scope === 'selected' && memory.targets.map(nameOf).join(', '),
      audience && <span title={names.join('\n')}>{t.reaches(sessions)}</span>,
      sessions === 1 && names[0],
      audience && memory.broadcast && t.told(subscribed),
    ]
  }
  return (
    <>
      <ul aria-label={t.memories} className="ruled">
        {memories.map(memory => (
          <li key={memory.id} className={styles.row}>
            <Tick item={memory} name={heading(memory)} selection={list.selection} />
            <div className={styles.name}>
              <a className="clip" href={address.memory(memory.id, workspace)}>
                <Star layer={memory.layer} weight={memory.weight} pinned={memory.pinned} />{' '}
                {heading(memory)}
              </a>
              <Dotted
                items={reachOf(
                  memory,
                  audiences?.find(({ id }) => id === memory.id),
                )}
              />
            </div>
            <div className={styles.controls}>
              <Button
                small
                title={t.changeScope}
                disabled={!isActive(memory)}
                onClick={() => setChanging(memory)}
              >
                {named(scopeNames, memory.scope)}
              </Button>
              <SavingSwitch
                label={t.broadcast}
                aria-label={t.broadcastOf(heading(memory))}
                value={memory.broadcast}
                save={broadcast => edit([memory], { broadcast })}
              />
            </div>
          </li>
        ))}
      </ul>
      {changing && (
        <ScopeDialog
          memory={changing}
          workspace={workspace}
          onClose={() => setChanging(undefined)}
        />
      )}
    </>
  )
}

function ScopeDialog({
  memory,
  workspace,
  onClose,
}: {
  memory: Memory
  workspace: string
  onClose: () => void
}) {
  const t = useText(words)
  const { editing } = useMemoryActions()
  const draft = useDraft({ reach: { scope: memory.scope, targets: memory.targets } })
  return (
    <DraftDialog
      title={t.changeScope}
      {...{ draft, onClose }}
      labels={t}
      disabled={!draft.dirty || !isWhole(draft.values.reach)}
      onSave={() => draft.save(...editing([memory], draft.values.reach))}
    >
      <p className="prose clamp">{memory.text}</p>
      <ReachFields workspace={workspace} {...draft.field('reach')} />
      <p className="quiet">{t.narrowing}</p>
    </DraftDialog>
  )
}

function Subscriptions({ workspace }: { workspace: string }) {
  const t = useText(words)
  async function put(sessions: string[], subscribed: boolean) {
    for (const session of sessions)
      await call('sessions/configure', { workspace, session, subscribed })
    return sessions
  }
  async function putAll(subscribed: boolean) {
    const sessions = await call('sessions/list', { workspace })
    return put(
      sessions.filter(({ state }) => state.subscribed !== subscribed).map(({ name }) => name),
      subscribed,
    )
  }
  const forAll = (subscribed: boolean, label: string) => (
    <Button
      small
      onClick={() =>
        void act(() => putAll(subscribed), {
          done: t.saved,
          undo: names => put(names, !subscribed),
        })
      }
    >
      {label}
    </Button>
  )
  const several = (useSessionPage(workspace).data?.total ?? 0) > 1
  return (
    <Section title={t.subscriptions} lead={t.subscriptionsWhy}>
      {several && (
        <div className="row">
          {forAll(true, t.subscribeAll)}
          {forAll(false, t.unsubscribeAll)}
        </div>
      )}
      <SessionList workspace={workspace}>
        {({ name, state }) => (
          <SavingSwitch
            hideLabel
            label={t.subscribe(name)}
            value={state.subscribed}
            save={on => act(() => put([name], on))}
          />
        )}
      </SessionList>
    </Section>
  )
}
