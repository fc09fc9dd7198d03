import { Download, Eraser } from 'lucide-react'
import { useState, type ReactNode } from 'react'

import { act } from '../../api/actions'
import { call, request } from '../../api/client'
import { useCounts } from '../../app/counts'
import { viewNames } from '../../app/views'
import { useWorkspace, type Workspace } from '../../app/workspace'
import { Button, confirm, Page, Pager, SearchBox, Switch } from '../../ui'
import { useWords } from '../../words'
import { Attach, EraseText, EraseWorkspace, Merge, Rename } from './dialogs'
import { words } from './words'

const CARDS_A_PAGE = 12

async function download(workspace?: string) {
  const file = await (await request('v1/admin/export', { workspace })).blob()
  const href = URL.createObjectURL(file)
  const name = `starkeep-${new Date().toISOString().slice(0, 10)}.jsonl`
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

export default function Workspaces() {
  const t = useWords(words)
  const { all } = useWorkspace()
  const [dialog, show] = useState<ReactNode>(null)
  const [sought, setSought] = useState('')
  const [asked, setPage] = useState(1)
  const found = all.filter(({ name, path }) =>
    `${name} ${path}`.toLowerCase().includes(sought.toLowerCase()),
  )
  const pages = Math.ceil(found.length / CARDS_A_PAGE)
  const page = Math.min(asked, pages)
  const actions = (
    <>
      <Button icon={Download} onClick={() => act(download)}>
        {t.exportAll}
      </Button>
      <Button icon={Eraser} onClick={() => show(<EraseText onClose={() => show(null)} />)}>
        {t.eraseText}
      </Button>
    </>
  )
  return (
    <Page title={useWords(viewNames).workspaces} lead={t.lead} actions={actions}>
      {all.length > CARDS_A_PAGE && (
        <SearchBox label={t.filter} value={sought} onChange={setSought} />
      )}
      <ul className="stack">
        {found.slice((page - 1) * CARDS_A_PAGE, page * CARDS_A_PAGE).map(workspace => (
          <Card key={workspace.id} workspace={workspace} show={show} />
        ))}
      </ul>
      <Pager page={page} pages={pages} onChange={setPage} />
      {dialog}
    </Page>
  )
}

function Card({ workspace, show }: { workspace: Workspace; show: (dialog: ReactNode) => void }) {
  const t = useWords(words)
  const { all } = useWorkspace()
  const { id, name, path, on, sealed, stored } = workspace
  const counts = useCounts(id).data
  const opener = (Form: typeof Rename) => () =>
    show(<Form workspace={workspace} onClose={() => show(null)} />)

  async function seal(sealed: boolean) {
    if (sealed && !(await confirm({ title: t.sealTitle, body: t.sealBody, action: t.seal }))) return
    await act(() => call('workspaces/seal', { workspace: id, sealed }))
  }

  return (
    <li className="card stack">
      <div className="columns">
        <div>
          <h2>{name}</h2>
          <p className="quiet">{path}</p>
          <p className="quiet">{counts && t.holds(counts.memories, counts.messages)}</p>
        </div>
        <Switch
          label={t.on}
          hint={t.onWhy}
          value={on}
          onChange={on => act(() => call('switch', { workspace: id, on }))}
        />
        <Switch label={t.sealed} hint={t.sealedWhy} value={sealed} onChange={seal} />
      </div>
      {stored && (
        <div className="row">
          <Button small onClick={opener(Rename)}>
            {t.rename}
          </Button>
          <Button small onClick={opener(Attach)}>
            {t.attach}
          </Button>
          {all.length > 1 && (
            <Button small onClick={opener(Merge)}>
              {t.merge}
            </Button>
          )}
          <Button small onClick={() => act(() => download(id))}>
            {t.export}
          </Button>
          <Button small tone="danger" onClick={opener(EraseWorkspace)}>
            {t.erase}
          </Button>
        </div>
      )}
    </li>
  )
}
