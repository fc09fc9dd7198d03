import { useState } from 'react'

import { useAct } from '../../api/actions'
import { call, hasCode, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { Dialog, FormDialog, Loaded, Notice, TextArea, toast } from '../../ui'
import { useWords } from '../../words'
import { describeError } from '../../words/errors'
import { words } from './words'

export interface Correcting {
  id: string
  workspace: string
}
type Props = Correcting & { onClose: () => void }

export function Correction(props: Props) {
  const t = useWords(words)
  const query = useApi('show', { workspace: props.workspace, id: props.id })
  if (query.data)
    return <Form {...props} record={'memory' in query.data ? query.data.memory : query.data} />
  return (
    <Dialog title={t.correct} onClose={props.onClose}>
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  )
}

function Form({
  id,
  workspace,
  onClose,
  record,
}: Props & { record: Schemas['Memory'] | Schemas['StoredMessage'] }) {
  const t = useWords(words)
  const [run, busy] = useAct()
  const [seen] = useState(record)
  const [text, setText] = useState(record.text)
  const [warned, setWarned] = useState(false)
  const base = warned ? record : seen

  const reviseMemory = (expected_revision: number) =>
    run(() => call('memories/edit', { workspace, id, text, expected_revision }), {
      done: t.corrected,
      undo: saved =>
        call('memories/edit', {
          workspace,
          id,
          text: base.text,
          expected_revision: saved.revision,
        }),
      onError: error =>
        hasCode(error, 'revision_conflict')
          ? setWarned(true)
          : toast(describeError(error), { failed: true }),
    })

  const replaceMessage = () =>
    run(
      async () => ({
        saved: await call('memories/remember', { workspace, text }),
        gone: await call('forget', { workspace, ids: [id] }),
      }),
      {
        done: t.corrected,
        async undo({ saved, gone }) {
          await call('unforget', { workspace, ids: gone })
          if (saved.created) await call('archive', { workspace, ids: [saved.id] })
        },
      },
    )

  async function save() {
    if (await ('revision' in base ? reviseMemory(base.revision) : replaceMessage())) onClose()
  }

  return (
    <FormDialog
      title={t.correct}
      disabled={busy || !text.trim() || text === base.text}
      onClose={onClose}
      onSubmit={save}
    >
      {warned && (
        <Notice tone="warn">
          <p>{t.changedMeanwhile}</p>
          <p className="prose">{record.text}</p>
        </Notice>
      )}
      <TextArea
        label={t.rightText}
        hint={'speaker' in record && t.correctMessage}
        rows={6}
        value={text}
        onChange={setText}
      />
    </FormDialog>
  )
}
