import { skipToken, useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'

import { useAct } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useWorkspace, type Workspace } from '../../app/workspace'
import { FormDialog, Loaded, Select, TextField, type Option } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { Reach } from '../parts/EraseDialog'
import { useSharedText } from '../parts/words'
import { words } from './words'

type Erased = Schemas['Erased']
interface Props {
  workspace: Workspace
  onClose: () => void
}
interface ChangeProps<Result> {
  title: string
  action?: string
  danger?: boolean
  ready: boolean
  work: () => Promise<Result>
  done?: (result: Result) => string
  onClose: () => void
  children: ReactNode
}

/** A form that closes once its work has succeeded. */
function Change<Result>({ ready, work, done, ...dialog }: ChangeProps<Result>) {
  const { saved } = useWords(common)
  const [run, busy] = useAct()
  const submit = async () => (await run(work, { done: done ?? saved })) && dialog.onClose()
  return <FormDialog {...dialog} disabled={busy || !ready} onSubmit={submit} />
}

export function Rename({ workspace, onClose }: Props) {
  const t = useWords(words)
  const [name, setName] = useState(workspace.name)
  return (
    <Change
      title={t.rename}
      ready={!!name.trim()}
      work={() => call('workspaces/rename', { workspace: workspace.id, name })}
      onClose={onClose}
    >
      <TextField label={t.name} value={name} onChange={setName} />
    </Change>
  )
}

export function Attach({ workspace, onClose }: Props) {
  const t = useWords(words)
  const [path, setPath] = useState('')
  return (
    <Change
      title={t.attach}
      ready={!!path.trim()}
      work={() => call('workspaces/attach', { workspace: workspace.id, path })}
      onClose={onClose}
    >
      <TextField
        label={t.folder}
        hint={t.folderWhy}
        spellCheck={false}
        value={path}
        onChange={setPath}
      />
    </Change>
  )
}

export function Merge({ workspace, onClose }: Props) {
  const t = useWords(words)
  const [into, setInto] = useState('')
  const others = useWorkspace().all.filter(({ id }) => id !== workspace.id)
  const options = others.map(({ id, name, path }): Option => [id, `${name} (${path})`])
  const work = () => call('workspaces/absorb', { workspace: into, other: workspace.id })
  return (
    <Change
      danger
      title={workspace.name}
      action={t.merge}
      ready={!!into}
      work={work}
      onClose={onClose}
    >
      <Select
        label={t.mergeInto}
        hint={t.mergeWhy}
        value={into}
        options={[['', ''], ...options]}
        onChange={setInto}
      />
    </Change>
  )
}

function Erasure(
  props: Pick<ChangeProps<Erased>, 'title' | 'ready' | 'work' | 'onClose' | 'children'>,
) {
  const t = useSharedText()
  return (
    <Change
      danger
      action={t.erase}
      done={({ pending }) => (pending ? t.erasedLater : t.erased)}
      {...props}
    />
  )
}

export function EraseWorkspace({ workspace: { id, name }, onClose }: Props) {
  const t = useWords(words)
  const [typed, setTyped] = useState('')
  const preview = usePreview(() => call('erase/workspace', { workspace: id, preview: true }), id)
  const work = () => call('erase/workspace', { workspace: id, preview: false })
  return (
    <Erasure
      title={t.eraseTitle(name)}
      ready={typed === name && preview.isSuccess}
      work={work}
      onClose={onClose}
    >
      <Loaded query={preview}>{plan => <Reach plans={[plan]} />}</Loaded>
      <TextField label={t.typeName(name)} value={typed} onChange={setTyped} />
    </Erasure>
  )
}

export function EraseText({ onClose }: { onClose: () => void }) {
  const t = useWords(words)
  const [text, setText] = useState('')
  // A preview holds the store's lock, so it is made when asked for and not on each key.
  const [previewed, setPreviewed] = useState('')
  const isSeen = !!text && text === previewed
  const preview = usePreview(
    isSeen ? () => call('erase/text', { text, preview: true }) : null,
    text,
  )
  const fields = (
    <>
      <TextField
        label={t.text}
        hint={t.textWhy}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={setText}
      />
      {isSeen && <Loaded query={preview}>{plan => <Reach plans={[plan]} />}</Loaded>}
    </>
  )
  return isSeen ? (
    <Erasure
      title={t.eraseText}
      ready={!!preview.data?.records.length}
      work={() => call('erase/text', { text, preview: false })}
      onClose={onClose}
    >
      {fields}
    </Erasure>
  ) : (
    <FormDialog
      title={t.eraseText}
      action={t.preview}
      disabled={!text.trim()}
      onClose={onClose}
      onSubmit={() => setPreviewed(text)}
    >
      {fields}
    </FormDialog>
  )
}

/** Kept no longer than its dialog, and out of the refreshes, as it holds what is about to go. */
const usePreview = (load: (() => Promise<Erased>) | null, of: string) =>
  useQuery({
    queryKey: ['erasure', of],
    queryFn: load ?? skipToken,
    staleTime: 'static',
    gcTime: 0,
  })
