import { Suspense, useEffect, useRef } from 'react'

import { cell, useCell } from '../app/cell'
import { useCounts } from '../app/counts'
import { welcomed } from '../app/firstRun'
import { inDsh } from '../app/host'
import { address, go, useRoute, type ViewName } from '../app/routing'
import { isView, viewNames, VIEWS } from '../app/views'
import { countWaiting, useWaiting } from '../app/waiting'
import { Button } from '../ui'
import { Boundary, Loading } from '../ui/states'
import { useWords } from '../words'
import { Alerts } from './Alerts'
import { Bar } from './Bar'
import styles from './Frame.module.css'
import { Navigation } from './Navigation'
import { Preferences } from './Preferences'
import { Tabs } from './Tabs'
import { useShortcuts } from './useShortcuts'
import { Wordmark } from './Wordmark'
import { words } from './words'
import { WorkspacePicker } from './WorkspacePicker'

const narrowWindow = matchMedia('(width < 860px)')
const isNarrow = cell(narrowWindow.matches)
narrowWindow.addEventListener('change', () => isNarrow.set(narrowWindow.matches))

/** An address that names no view leads to the nebula, or on a first run to the welcome. */
function useView(): ViewName {
  const asked = useRoute().view
  const counts = useCounts().data
  const isFirstRun =
    !asked && !inDsh && !welcomed.get() && counts?.memories === 0 && counts.messages === 0
  useEffect(() => {
    if (isFirstRun) go(address.view('welcome'), { replace: true })
  }, [isFirstRun])
  return isView(asked) ? asked : inDsh ? 'turn' : 'nebula'
}

export function Frame() {
  const t = useWords(words)
  const view = useView()
  const name = useWords(viewNames)[view]
  const narrow = useCell(isNarrow)
  const waiting = countWaiting(useWaiting().data ?? [])
  const main = useRef<HTMLElement>(null)
  const View = VIEWS[view]
  useShortcuts()
  useEffect(() => {
    document.title = `${name} · Starkeep`
  }, [name])
  return (
    <div className={styles.frame}>
      <Button tone="primary" className={styles.skip} onClick={() => main.current?.focus()}>
        {t.skip}
      </Button>
      {!narrow && (
        <aside className={styles.rail} aria-label="Starkeep">
          <Wordmark />
          <WorkspacePicker />
          <Navigation view={view} waiting={waiting} />
          <Preferences />
        </aside>
      )}
      <Bar narrow={narrow} />
      <Alerts view={view} />
      <main key={view} ref={main} className={styles.main} tabIndex={0}>
        <Boundary>
          <Suspense fallback={<Loading />}>
            <View />
          </Suspense>
        </Boundary>
      </main>
      {narrow && <Tabs view={view} waiting={waiting} />}
    </div>
  )
}
