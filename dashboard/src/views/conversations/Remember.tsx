import { useState } from 'react'

import { useAct } from '../../api/actions'
import { call } from '../../api/client'
import { FormDialog, Select, Switch, TextField } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { kinds, layers } from '../../words/terms'
import styles from './conversations.module.css'
import type { Passage } from './selection'
import { words } from './words'

export function Remember({
  workspace,
  passage,
  onClose,
}: {
  workspace: string
  passage: Passage
  onClose: () => void
}) {
  const t = { ...useWords(common), ...useWords(words) }
  const [run, busy] = useAct()
  const [title, setTitle] = useState('')
  const [kind, setKind] = useState('fact')
  const [layer, setLayer] = useState('memory')
  const [pinned, setPinned] = useState(false)

  async function save() {
    const { id, start, stop } = passage
    const body = {
      workspace,
      id,
      start,
      stop,
      kind,
      layer,
      title: title.trim() || null,
      pinned: pinned || null,
    }
    const saved = await run(() => call('conversations/remember', body), {
      done: memory => (memory.duplicate ? t.alreadyKnown : t.remembered),
    })
    if (!saved) return
    getSelection()?.removeAllRanges()
    onClose()
  }

  return (
    <FormDialog
      title={t.rememberSelection}
      action={t.remember}
      disabled={busy}
      onClose={onClose}
      onSubmit={save}
    >
      <blockquote className={styles.passage}>
        <p className="prose clamp">{passage.text}</p>
      </blockquote>
      <TextField label={t.title} value={title} onChange={setTitle} />
      <div className="row">
        <Select
          className="grow"
          label={t.kind}
          value={kind}
          options={Object.entries(useWords(kinds))}
          onChange={setKind}
        />
        <Select
          className="grow"
          label={t.layer}
          value={layer}
          options={Object.entries(useWords(layers))}
          onChange={setLayer}
        />
      </div>
      <Switch label={t.pin} hint={t.pinWhy} value={pinned} onChange={setPinned} />
    </FormDialog>
  )
}
