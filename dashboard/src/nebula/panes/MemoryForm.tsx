import { useState } from 'react'

import { useAct } from '../../api/actions'
import { call, hasCode, type Schemas } from '../../api/client'
import { useWorkspace } from '../../app/workspace'
import { FormDialog, Notice, Select, Slider, TextArea, TextField } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { describeError } from '../../words/errors'
import { kinds, layers } from '../../words/terms'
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
  memory?: Memory
  home?: string
  onClose: () => void
  onSaved?: (memory: Pick<Memory, 'id'>) => void
}

export function MemoryForm({ memory, home, onClose, onSaved }: Props) {
  const t = { ...useWords(words), ...useWords(common) }
  const { shown, usual } = useWorkspace()
  const [run, busy] = useAct()
  const [workspace, setWorkspace] = useState(home ?? usual.id)
  // Only what was typed is sent, so another's change to any other field survives.
  const [typed, setTyped] = useState<Partial<typeof BLANK>>({})
  const [revision, setRevision] = useState(memory?.revision)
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
    onSaved?.(saved)
    return saved.created ? t.saved : t.alreadyKnown
  }
  async function edit({ id, revision: latest }: Memory) {
    const expected = conflicted ? latest : revision
    setRevision(expected)
    await call('memories/edit', { workspace, id, expected_revision: expected, ...fieldsOf(typed) })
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
