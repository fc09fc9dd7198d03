/** One memory in full, with all that can be done to it. */

import {
  Archive,
  ArchiveRestore,
  Ban,
  Copy,
  Eraser,
  Link2,
  Pencil,
  Pin,
  Sparkles,
  Trash2,
  Unlink,
} from 'lucide-react'
import { useState } from 'react'

import { act } from '../../api/actions'
import { hasCode, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address, setParams, useRoute } from '../../app/routing'
import { useWorkspace } from '../../app/workspace'
import {
  Badge,
  Button,
  Dialog,
  Dotted,
  Failure,
  IconButton,
  LinkButton,
  Loaded,
  Notice,
  Segmented,
  Star,
  When,
} from '../../ui'
import { named, useWords } from '../../words'
import { day, dayAndClock, number } from '../../words/format'
import { speakers, todoStates } from '../../words/terms'
import { EraseDialog } from '../parts/EraseDialog'
import { SavingSwitch } from '../parts/forms'
import { Gauge, Gauges, Part, Some } from '../parts/layout'
import { useText } from '../parts/words'
import { canRestore, isActive, useMemoryActions, type Memory } from './actions'
import { Class, Marks } from './Card'
import { History } from './History'
import { LinkDialog } from './LinkDialog'
import styles from './memories.module.css'
import { MemoryEditor } from './MemoryEditor'
import { absences, linkKinds, words } from './words'

type Details = Schemas['MemoryDetails']
type Further = 'edit' | 'link' | 'erase'

export function Sheet({
  id,
  workspace,
  onClose,
}: {
  id: string
  workspace: string
  onClose: () => void
}) {
  const t = useText(words)
  const query = useApi('show', { workspace, id }, { outlive: true })
  const { homeOf } = useWorkspace()
  const [dialog, setDialog] = useState<Further>()
  const details = query.data && 'memory' in query.data ? query.data : undefined
  const memory = details?.memory
  const close = () => setDialog(undefined)
  // Erased, or moved out of reach, it must not stay on show. An open form keeps its text.
  const gone = hasCode(query.error, 'not_found')
  const title = memory && (
    <span className={styles.sheetTitle}>
      <Star layer={memory.layer} weight={memory.weight} pinned={memory.pinned} />
      <Class memory={memory} />
    </span>
  )
  return (
    <>
      <Dialog
        side
        title={title ?? t.memory}
        onClose={onClose}
        footer={memory && !gone && <Removals memory={memory} open={setDialog} />}
      >
        <Loaded query={query}>
          {() =>
            gone ? (
              <Failure error={query.error} />
            ) : details ? (
              <Contents details={details} workspace={workspace} open={setDialog} />
            ) : (
              <a href={address.quote({ message: id }, workspace)}>{t.isMessage}</a>
            )
          }
        </Loaded>
      </Dialog>
      {memory && dialog === 'edit' && (
        <MemoryEditor
          memory={memory}
          onClose={close}
          onSaved={saved => setParams({ memory: saved.id, in: homeOf(saved) })}
        />
      )}
      {details && dialog === 'link' && (
        <LinkDialog details={details} workspace={workspace} onClose={close} />
      )}
      {memory && dialog === 'erase' && (
        <EraseDialog records={[memory]} onClose={close} onErased={onClose} />
      )}
    </>
  )
}

function Contents({
  details,
  workspace,
  open,
}: {
  details: Details
  workspace: string
  open: (dialog: Further) => void
}) {
  const t = useText(words)
  const { params } = useRoute()
  const { edit } = useMemoryActions()
  const { memory } = details
  const absence = named(useWords(absences), memory.status)
  const states = Object.entries(useWords(todoStates))
  const addressOf = (id: string) => address.view('memories', { ...params, memory: id })
  return (
    <>
      {!isActive(memory) && (
        <Notice>
          <p>{absence}</p>
          {memory.successor && <a href={addressOf(memory.successor)}>{t.successor}</a>}
        </Notice>
      )}
      <div className="stack tight">
        {memory.title && <h3 className={styles.name}>{memory.title}</h3>}
        {memory.text !== memory.title && (
          <p className={memory.title ? 'prose' : styles.statement}>{memory.text}</p>
        )}
        <div className="row">
          <Marks memory={memory} />
          {memory.tags.map(tag => (
            <Badge key={tag}>#{tag}</Badge>
          ))}
        </div>
        <Dotted
          items={[
            day(memory.created_at),
            useWorkspace().nameOf(memory.workspace_id),
            memory.valid_from && `${t.valid_from} ${dayAndClock(memory.valid_from)}`,
            memory.valid_to && `${t.valid_to} ${dayAndClock(memory.valid_to)}`,
            <code>{memory.id}</code>,
          ]}
        />
        {memory.claims.map(({ subject, predicate, value }, index) => (
          <Dotted key={index} items={[subject, predicate, value]} />
        ))}
      </div>
      {isActive(memory) && (
        <>
          <div className="row">
            <Button icon={Pencil} onClick={() => open('edit')}>
              {t.edit}
            </Button>
            <Button
              icon={Pin}
              aria-pressed={memory.pinned}
              onClick={() => void edit([memory], { pin: !memory.pinned })}
            >
              {t.pin}
            </Button>
            <IconButton
              icon={Copy}
              label={t.copy}
              onClick={() =>
                void act(() => navigator.clipboard.writeText(memory.text), { done: t.copied })
              }
            />
            <LinkButton tone="quiet" icon={Sparkles} href={address.star(memory.id, workspace)}>
              {t.inNebula}
            </LinkButton>
          </div>
          <div className={styles.switches}>
            {memory.todo && (
              <Segmented
                label={t.todo}
                options={states}
                value={memory.todo}
                onChange={todo => void edit([memory], { todo })}
              />
            )}
            <SavingSwitch
              label={t.broadcast}
              value={memory.broadcast}
              save={broadcast => edit([memory], { broadcast })}
            />
            <SavingSwitch
              label={t.embed}
              value={memory.embed}
              save={embed => edit([memory], { embed })}
            />
          </div>
        </>
      )}
      <div className={styles.vitals}>
        <Gauges>
          <Gauge label={t.weight} value={memory.weight.toFixed(2)} share={memory.weight} />
          <Gauge
            label={t.effective}
            value={details.effective_weight.toFixed(2)}
            share={details.effective_weight}
          />
          <Gauge
            label={t.activation}
            value={details.activation.toFixed(2)}
            share={details.activation}
          />
          <Gauge label={t.recalled} value={`${number(memory.hits)}×`} />
        </Gauges>
      </div>
      <Evidence details={details} workspace={workspace} />
      <Links {...{ details, workspace, addressOf }} onAdd={() => open('link')} />
      <History details={details} />
    </>
  )
}

function Evidence({
  details: { memory, evidence },
  workspace,
}: {
  details: Details
  workspace: string
}) {
  const t = useText(words)
  const who = useWords(speakers)
  const { revoke } = useMemoryActions()
  // The evidence is the quotes that still stand, in their order.
  const quotes = memory.quotes.filter(quote => !quote.withdrawn)
  return (
    <Part title={t.evidence}>
      {!evidence.length && <p className="quiet">{t.noEvidence}</p>}
      <Some items={evidence}>
        {shown =>
          shown.map(({ id, text, speaker, time }, index) => (
            <figure key={index} className={styles.quote}>
              <blockquote className="prose clamp">{text}</blockquote>
              <figcaption className="row apart">
                <Dotted
                  items={[
                    named(who, speaker),
                    <When time={time} />,
                    <a href={address.quote(quotes[index] ?? { message: id }, workspace)}>
                      {t.goToQuote}
                    </a>,
                  ]}
                />
                <Button small tone="quiet" onClick={() => void revoke(memory, { workspace, id })}>
                  {t.revokeSource}
                </Button>
              </figcaption>
            </figure>
          ))
        }
      </Some>
    </Part>
  )
}

interface LinksProps {
  details: Details
  workspace: string
  addressOf: (id: string) => string
  onAdd: () => void
}

function Links({ details, workspace, addressOf, onAdd }: LinksProps) {
  const t = useText(words)
  const kindNames = useWords(linkKinds)
  const { unlink } = useMemoryActions()
  const { memory, neighbours } = details
  const add = isActive(memory) && (
    <Button small tone="quiet" icon={Link2} onClick={onAdd}>
      {t.link}
    </Button>
  )
  return (
    <Part title={t.links} action={add}>
      {!neighbours.length && <p className="quiet">{t.noLinks}</p>}
      <Some items={neighbours}>
        {shown =>
          shown.map(({ id, heading, kind }) => (
            <div key={id} className={styles.neighbour}>
              <a className="grow clip" href={addressOf(id)}>
                {heading}
              </a>
              {named(kindNames, kind) && (
                <Badge tone={kind === 'conflicts' ? 'warn' : 'plain'}>
                  {named(kindNames, kind)}
                </Badge>
              )}
              {add && (
                <IconButton
                  small
                  icon={Unlink}
                  label={t.unlink(heading)}
                  onClick={() => void unlink(memory, id, workspace)}
                />
              )}
            </div>
          ))
        }
      </Some>
    </Part>
  )
}

function Removals({ memory, open }: { memory: Memory; open: (dialog: Further) => void }) {
  const t = useText(words)
  const { setStatus, revoke } = useMemoryActions()
  return (
    <>
      {canRestore(memory) && (
        <Button small icon={ArchiveRestore} onClick={() => void setStatus([memory], 'active')}>
          {t.restore}
        </Button>
      )}
      {isActive(memory) && (
        <Button
          small
          tone="quiet"
          icon={Archive}
          onClick={() => void setStatus([memory], 'archived')}
        >
          {t.archive}
        </Button>
      )}
      {(isActive(memory) || memory.status === 'archived') && (
        <Button
          small
          tone="quiet"
          icon={Trash2}
          onClick={() => void setStatus([memory], 'forgotten')}
        >
          {t.forget}
        </Button>
      )}
      {memory.status !== 'quarantined' && (
        <Button small tone="quiet" icon={Ban} onClick={() => void revoke(memory)}>
          {t.revoke}
        </Button>
      )}
      <Button small tone="danger" icon={Eraser} onClick={() => open('erase')}>
        {t.erase}
      </Button>
    </>
  )
}
