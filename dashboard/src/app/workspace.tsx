/** Which workspace the owner is looking at: one, or all. */

import { createContext, Fragment, use, useMemo, type ReactNode } from 'react'

import { call, type Schemas } from '../api/client'
import { chosenWorkspace } from '../api/login'
import { useLoad } from '../api/queries'
import { Button, Empty, Loaded } from '../ui'
import { useWords } from '../words'
import { common } from '../words/common'
import { cell, useCell } from './cell'
import { inDsh } from './host'

export interface Workspace {
  /** What the API takes as `workspace`. It is the folder's path until something is stored there. */
  id: string
  name: string
  path: string
  sealed: boolean
  on: boolean
  stored: boolean
}

export interface Workspaces {
  /** Never empty. */
  all: Workspace[]
  /** Null for all of several. */
  current: Workspace | null
  /** The current one, or all. */
  shown: Workspace[]
  /** Where something new goes unless the owner says otherwise. */
  usual: Workspace
  /** The id of the one that the app was opened from. */
  here: string
  /** Null chooses all. */
  choose: (id: string | null) => void
  /** A workspace from which this record can be read and changed. */
  homeOf: (record: { workspace_id: string; scope?: string; targets?: string[] }) => string
  nameOf: (id: string) => string
}

const ALL = '*'
// DSH's tab belongs to one chat, and always opens on that chat's workspace.
const choice = inDsh ? cell('') : chosenWorkspace
const Context = createContext<Workspaces | null>(null)

export const useWorkspace = () => use(Context) as Workspaces

function described({ record, path, on }: Schemas['WorkspaceStatus']): Workspace {
  const name = path.split(/[\\/]/).findLast(Boolean) ?? path
  return { ...(record ?? { id: path, name, path, sealed: false }), on, stored: record !== null }
}

async function load(folder: string, signal: AbortSignal) {
  const [listed, opened] = await Promise.all([
    call('workspaces/list', {}, signal),
    call('workspaces/get', { workspace: folder }, signal),
  ])
  const all = listed.map(described).sort((one, other) => one.name.localeCompare(other.name))
  const here = described(opened)
  if (!here.stored && (inDsh || !all.length)) all.unshift(here)
  return { all, here: here.id }
}

function arrange(all: Workspace[], here: string, chosen: string): Workspaces {
  const find = (id: string) => all.find(workspace => workspace.id === id)
  const first = find(here) ?? (all[0] as Workspace)
  const current =
    all.length === 1 ? first : chosen === ALL ? null : (find(chosen) ?? find(here) ?? null)
  const usual = current ?? first
  return {
    all,
    current,
    usual,
    here,
    shown: current ? [current] : all,
    choose: id => choice.set(id ?? ALL),
    homeOf({ workspace_id: home, scope, targets = [] }) {
      const readers = scope === 'selected' && !targets.includes(home) ? [] : [home]
      const open =
        scope === 'selected' ? all.filter(({ id }) => targets.includes(id)) : [usual, ...all]
      return readers.find(find) ?? open.find(({ sealed }) => !sealed)?.id ?? usual.id
    },
    nameOf: id => find(id)?.name ?? '',
  }
}

/** `folder` is where the app was opened from. */
export function WorkspaceProvider({ folder, children }: { folder: string; children: ReactNode }) {
  const query = useLoad(['workspaces', folder], signal => load(folder, signal), { rare: true })
  const chosen = useCell(choice)
  const value = useMemo(
    () => query.data && arrange(query.data.all, query.data.here, chosen),
    [query.data, chosen],
  )
  return <Loaded query={query}>{() => <Context value={value ?? null}>{children}</Context>}</Loaded>
}

/** For what exists once in each workspace. While all are shown, it asks for one. */
export function InOneWorkspace({ children }: { children: (workspace: Workspace) => ReactNode }) {
  const t = useWords(common)
  const { all, current, choose } = useWorkspace()
  if (current) return <Fragment key={current.path}>{children(current)}</Fragment>
  const buttons = all.map(({ id, name, path }) => (
    <Button key={id} title={path} onClick={() => choose(id)}>
      {name}
    </Button>
  ))
  return (
    <Empty title={t.chooseWorkspace} action={buttons}>
      {t.chooseWorkspaceWhy}
    </Empty>
  )
}
