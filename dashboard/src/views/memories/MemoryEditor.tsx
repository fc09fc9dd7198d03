import { useId, useState } from 'react'

import { call, type Schemas } from '../../api/client'
import { useLoad } from '../../api/queries'
import { useWorkspace } from '../../app/workspace'
import { Select, Slider, Switch, TextArea, TextField } from '../../ui'
import { useWords } from '../../words'
import { kinds, layers, todoStates } from '../../words/terms'
import { useDraft } from '../parts/draft'
import { DraftDialog, Pair } from '../parts/forms'
import { useText } from '../parts/words'
import { useChangingPlace, useMemoryActions, type Memory } from './actions'
import { ClaimFields } from './ClaimFields'
import styles from './memories.module.css'
import { isWhole, ReachFields, type Reach } from './ReachFields'
import { words } from './words'

const BLANK = {
  text: '',
  title: '',
  layer: 'memory',
  kind: 'other',
  todo: '',
  tags: '',
  weight: 0.5,
  pin: false,
  broadcast: false,
  embed: true,
  reach: { scope: 'workspace', targets: [] } as Reach,
  valid_from: '',
  valid_to: '',
  claims: [] as Schemas['Claim'][],
}
type Fields = typeof BLANK

/** As a `datetime-local` field holds it. */
function local(time: string | null) {
  if (!time) return ''
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

function fieldsOf(memory: Memory): Fields {
  const { text, title, layer, kind, todo, weight, broadcast, embed, scope, targets, claims } =
    memory
  return {
    ...{ text, title, layer, kind, todo, weight, broadcast, embed, claims },
    tags: memory.tags.join(', '),
    pin: memory.pinned,
    reach: { scope, targets },
    valid_from: local(memory.valid_from),
    valid_to: local(memory.valid_to),
  }
}

// The store splits the tags, and takes an empty time as none.
const bodyOf = ({ tags, reach, valid_from: from, valid_to: to, ...rest }: Partial<Fields>) => ({
  ...rest,
  ...reach,
  tags: tags === undefined ? undefined : [tags],
  valid_from: from && new Date(from).toISOString(),
  valid_to: to && new Date(to).toISOString(),
})

interface Props {
  /** Whole, as `show` gives it. Without one, the form makes a new memory. */
  memory?: Memory
  onClose: () => void
  onSaved?: (memory: Memory) => void
}

/** What the memory says now, even if a correction has taken its place. */
async function latest(workspace: string, id: string, signal: AbortSignal): Promise<Memory> {
  const { memory } = (await call('show', { workspace, id }, signal)) as Schemas['MemoryDetails']
  return memory.successor ? latest(workspace, memory.successor, signal) : memory
}

export function MemoryEditor({ memory: opened, onClose, onSaved }: Props) {
  const t = useText(words)
  const { shown, usual } = useWorkspace()
  const { takeBack } = useMemoryActions()
  const placeOf = useChangingPlace()
  const load = opened ? (signal: AbortSignal) => latest(placeOf(opened), opened.id, signal) : null
  const memory = useLoad(['latest', useId()], load, { outlive: true }).data ?? opened
  const [chosen, setWorkspace] = useState(usual.id)
  const workspace = memory ? placeOf(memory) : chosen
  const basis = memory && { revision: memory.revision, terms: memory.id }
  const draft = useDraft(memory ? fieldsOf(memory) : BLANK, `memory ${opened?.id}`, basis)
  const { values, changes, field } = draft
  const states = Object.entries(useWords(todoStates))
  const [startsOpen] = useState(!!(values.valid_from || values.valid_to || values.claims.length))

  async function create() {
    const saved = await call('memories/remember', {
      workspace,
      ...bodyOf(changes),
      ...values.reach,
      text: values.text,
    })
    onSaved?.(saved)
    if (saved.created) return saved.replaced.length ? t.replacedOlder : t.saved
    return saved.duplicate ? t.alreadyKnown : t.revisedByTitle
  }
  function save() {
    if (!memory) return draft.save(create, { done: said => said })
    const { id, revision } = memory
    async function edit() {
      const edited = await call('memories/edit', {
        workspace,
        id,
        expected_revision: revision,
        ...bodyOf(changes),
      })
      onSaved?.(edited)
      return edited
    }
    return draft.save(edit, {
      done: t.saved,
      undo: edited => takeBack([{ ...edited, earlier_revision: revision }]),
    })
  }

  return (
    <DraftDialog
      title={memory ? t.editMemory : t.newMemory}
      {...{ draft, onClose }}
      labels={t}
      disabled={!values.text.trim() || !isWhole(values.reach)}
      onSave={save}
    >
      <TextArea label={t.text} className={styles.writing} {...field('text')} />
      <TextField label={t.title} {...field('title')} />
      <Pair>
        <Select label={t.layer} options={Object.entries(useWords(layers))} {...field('layer')} />
        <Select label={t.kind} options={Object.entries(useWords(kinds))} {...field('kind')} />
        {values.kind === 'todo' && (
          <Select
            label={t.todo}
            options={states}
            {...field('todo')}
            value={values.todo || 'open'}
          />
        )}
      </Pair>
      <TextField label={t.tags} hint={t.tagsHint} {...field('tags')} />
      <Slider
        label={t.weight}
        min={0}
        max={1}
        step={0.01}
        shown={values.weight.toFixed(2)}
        {...field('weight')}
      />
      {!memory && shown.length > 1 && (
        <Select
          label={t.workspace}
          options={shown.map(({ id, name }) => [id, name])}
          value={workspace}
          onChange={setWorkspace}
        />
      )}
      <ReachFields workspace={workspace} {...field('reach')} />
      <div className="stack tight">
        <Switch label={t.pin} hint={t.pinHint} {...field('pin')} />
        <Switch label={t.broadcast} hint={t.broadcastHint} {...field('broadcast')} />
        <Switch label={t.embed} hint={t.embedHint} {...field('embed')} />
      </div>
      <details open={startsOpen} className={styles.further}>
        <summary>{t.validity}</summary>
        <div className="stack">
          <Pair>
            <TextField
              type="datetime-local"
              max="9999-01-01T00:00"
              label={t.valid_from}
              {...field('valid_from')}
            />
            <TextField
              type="datetime-local"
              max="9999-01-01T00:00"
              label={t.valid_to}
              {...field('valid_to')}
            />
          </Pair>
          <ClaimFields {...field('claims')} />
          {changes.text && !changes.claims && values.claims.length > 0 && (
            <p className="quiet">{t.claimsGo}</p>
          )}
        </div>
      </details>
    </DraftDialog>
  )
}
