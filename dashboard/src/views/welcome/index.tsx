import { Copy } from 'lucide-react'
import { useState } from 'react'

import { call, type Schemas } from '../../api/client'
import { refresh, useApi } from '../../api/queries'
import { copy } from '../../api/undoable'
import { cell, useCell } from '../../app/cell'
import { useCounts } from '../../app/counts'
import { welcomed } from '../../app/firstRun'
import { address } from '../../app/routing'
import { viewNames } from '../../app/views'
import { useWorkspace } from '../../app/workspace'
import {
  Button,
  Checkbox,
  classes,
  Dotted,
  IconButton,
  LinkButton,
  Loaded,
  Page,
  Section,
  TextField,
} from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { bytes } from '../../words/format'
import { Outcome, type Import } from './Outcome'
import { Planisphere } from './Planisphere'
import styles from './welcome.module.css'
import { words } from './words'

const SETUP = 'starkeep setup'

// Outside the view, since an import goes on while the owner looks at others.
const imports = cell<Import[]>([])

/** One at a time, so that each can fail or be undone alone. */
async function importEach(paths: string[]) {
  welcomed.set('yes')
  for (const path of paths) {
    const earlier = imports.get()
    imports.set([...earlier, { path }])
    const ended = await call('import', { paths: [path] }).then(
      report => ({ report }),
      (error: unknown) => ({ error }),
    )
    imports.set([...earlier, { path, ...ended }])
  }
  await refresh()
}

export default function Welcome() {
  const t = { ...useWords(common), ...useWords(words) }
  const title = useWords(viewNames).welcome
  const { choose } = useWorkspace()
  const counts = useCounts().data
  const found = useApi('history/find', {}, { rare: true, slow: true })
  const made = useCell(imports)
  const [path, setPath] = useState('')
  const busy = made.some(one => !one.report && !one.error)
  const isEmpty = counts?.memories === 0 && counts.messages === 0
  return (
    <Page title={isEmpty ? t.greeting : title} lead={isEmpty ? t.greetingWhy : t.lead}>
      <div className={styles.layout}>
        <div className={styles.steps}>
          <Section title={t.found} lead={t.foundWhy}>
            <Loaded query={found}>
              {sources =>
                sources.length ? (
                  <Sources sources={sources} busy={busy} />
                ) : (
                  <p className="card">{t.nothingFound}</p>
                )
              }
            </Loaded>
          </Section>
          {made.length > 0 && (
            <ul className="stack tight" aria-live="polite">
              {made.map((one, index) => (
                <Outcome key={index} {...one} />
              ))}
            </ul>
          )}
          <div className="row">
            {isEmpty ? (
              <LinkButton href={address.view('nebula')} onClick={() => welcomed.set('yes')}>
                {t.later}
              </LinkButton>
            ) : (
              <LinkButton href={address.view('nebula')} onClick={() => made.length && choose(null)}>
                {t.explore}
              </LinkButton>
            )}
          </div>
          <Section title={t.connect} lead={t.connectWhy}>
            <div className={classes('card row apart', styles.command)}>
              <code>{SETUP}</code>
              <IconButton icon={Copy} label={t.copy} onClick={() => copy(SETUP)} />
            </div>
          </Section>
          <Section title={t.elsewhere}>
            <form
              className="stack tight"
              onSubmit={event => {
                event.preventDefault()
                // Windows' "Copy as path" adds quotation marks.
                void importEach([path.trim().replace(/^"(.*)"$/, '$1')])
              }}
            >
              <TextField
                label={t.path}
                hint={t.pathHint}
                spellCheck={false}
                value={path}
                onChange={setPath}
              />
              <div>
                <Button type="submit" disabled={busy || !path.trim()}>
                  {t.importPath}
                </Button>
              </div>
            </form>
          </Section>
        </div>
        <Planisphere lit={!!counts && !isEmpty} />
      </div>
    </Page>
  )
}

function Sources({ sources, busy }: { sources: Schemas['History'][]; busy: boolean }) {
  const t = useWords(words)
  const [left, setLeft] = useState<string[]>([])
  const chosen = sources.map(source => source.path).filter(path => !left.includes(path))
  return (
    <div className={classes('card ruled', styles.sources)}>
      {sources.map(({ name, path, files, size_bytes }) => (
        <Checkbox
          key={path}
          label={name.replace(/^(.*) sessions$/, (_, host: string) => t.sessionsOf(host))}
          hint={<Dotted items={[t.files(files), bytes(size_bytes), path]} />}
          value={chosen.includes(path)}
          onChange={wanted =>
            setLeft(wanted ? left.filter(other => other !== path) : [...left, path])
          }
        />
      ))}
      <div>
        <Button tone="primary" disabled={busy || !chosen.length} onClick={() => importEach(chosen)}>
          {t.importChosen}
        </Button>
      </div>
    </div>
  )
}
