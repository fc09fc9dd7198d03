import { useId, useState } from 'react'

import { useAct } from '../../api/actions'
import { ApiError, call, hasCode, type Schemas } from '../../api/client'
import { useLoad } from '../../api/queries'
import { useWorkspace } from '../../app/workspace'
import { FormDialog, Notice, Select, Slider, TextArea, TextField } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { describeError } from '../../words/errors'
import { kinds, layers } from '../../words/terms'
import type { Star } from '../catalogue'
import { words } from '../words'
import styles from './panes.module.css'

type Memory = Schemas['Memory']

const BLANK = { title: '', text: '', layer: 'memory', kind: 'fact', tags: '', weight: 0.5 }

const draftOf = ({ title, text, layer, kind, tags, weight }: Memory) => ({
  title,
  text,
  layer,
  kind,
  tags: tags.join(', '),
  weight,
})

function fieldsOf({ tags, ...rest }: Partial<typeof BLANK>) {
  return {
    ...rest,
    tags: tags
      ?.split(/[,，、]/)
      .map(tag => tag.trim())
      .filter(Boolean),
  }
}

interface Props {
  /** Without one, the form makes a new memory. */
  star?: Star
  onClose: () => void
  onSaved: (memory: Pick<Memory, 'id'>) => void
}

/** What the memory says now, even if a correction has taken its place. */
async function latest(workspace: string, id: string, signal: AbortSignal): Promise<Memory> {
  const { memory } = (await call('show', { workspace, id }, signal)) as Schemas['MemoryDetails']
  return memory.successor ? latest(workspace, memory.successor, signal) : memory
}

export function MemoryForm({ star, ...rest }: Props) {
  const load = star ? (signal: AbortSignal) => latest(star.home, star.id, signal) : null
  const { data: memory } = useLoad(['latest', useId()], load, { on: ['memory'] })
  return star && !memory ? null : <Form memory={memory} home={star?.home} {...rest} />
}

function Form({ memory, home, onClose, onSaved }: Omit<Props, 'star'> & { memory?: Memory; home?: string }) {
  const t = { ...useWords(words), ...useWords(common) }
  const { shown, usual } = useWorkspace()
  const [run, busy] = useAct()
  const [workspace, setWorkspace] = useState(home ?? usual.id)
  // Only what was typed is sent, so another's change to any other field survives.
  const [typed, setTyped] = useState<Partial<typeof BLANK>>({})
  const [base, setBase] = useState(memory)
  const [error, setError] = useState<unknown>()
  const draft = { ...(memory ? draftOf(memory) : BLANK), ...typed }
  const field = <Name extends keyof typeof BLANK>(name: Name) => ({
    value: draft[name],
    onChange: (value: (typeof BLANK)[Name]) => setTyped({ ...typed, [name]: value }),
  })
  const conflicted = hasCode(error, 'revision_conflict')

  async function create() {
    const saved = await call('memories/remember', {
      workspace,
      ...fieldsOf(draft),
      text: draft.text,
      title: draft.title || undefined,
    })
    onSaved(saved)
    return saved.created ? t.saved : t.alreadyKnown
  }
  async function edit(current: Memory) {
    const seen = conflicted ? current : (base ?? current)
    setBase(seen)
    if (seen.id !== current.id) throw new ApiError('revision_conflict', '')
    onSaved(
      await call('memories/edit', { workspace, id: seen.id, expected_revision: seen.revision, ...fieldsOf(typed) }),
    )
    return t.saved
  }
  async function save() {
    if (await run(() => (memory ? edit(memory) : create()), { done: said => said, onError: setError })) onClose()
  }

  return (
    <FormDialog
      title={memory ? t.editMemory : t.newMemory}
      disabled={busy || !draft.text.trim()}
      onClose={onClose}
      onSubmit={() => void save()}
    >
      {!!error && (
        <Notice tone={conflicted ? 'warn' : 'danger'}>
          <p>{conflicted ? t.changedMeanwhile : describeError(error)}</p>
          {conflicted && <blockquote className="prose clamp">{memory?.text}</blockquote>}
        </Notice>
      )}
      <TextArea label={t.text} {...field('text')} />
      <TextField label={t.heading} {...field('title')} />
      <div className={styles.pair}>
        <Select label={t.layer} options={Object.entries(useWords(layers))} {...field('layer')} />
        <Select label={t.kind} options={Object.entries(useWords(kinds))} {...field('kind')} />
      </div>
      <TextField label={t.tags} hint={t.tagsHint} {...field('tags')} />
      <Slider label={t.weight} min={0} max={1} step={0.05} shown={draft.weight.toFixed(2)} {...field('weight')} />
      {!memory && shown.length > 1 && (
        <Select
          label={t.workspace}
          options={shown.map(({ id, name }) => [id, name])}
          value={workspace}
          onChange={setWorkspace}
        />
      )}
    </FormDialog>
  )
}
