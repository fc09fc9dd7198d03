import { Suspense } from 'react'

import { useLanguage } from '../app/preferences'
import { useRoute } from '../app/routing'
import { isView, VIEWS } from '../app/views'
import { Boundary, Loading } from '../ui/states'
import styles from './Frame.module.css'
import { Navigation } from './Navigation'
import { Preferences } from './Preferences'
import { Wordmark } from './Wordmark'
import { WorkspacePicker } from './WorkspacePicker'

export function Frame() {
  useLanguage()
  const asked = useRoute().view
  const view = isView(asked) ? asked : 'nebula'
  const View = VIEWS[view]
  return (
    <div className={styles.frame}>
      <aside className={styles.rail}>
        <Wordmark />
        <WorkspacePicker />
        <Navigation view={view} counts={{}} />
        <Preferences />
      </aside>
      <main key={view} className={styles.main} tabIndex={0}>
        <Boundary>
          <Suspense fallback={<Loading />}>
            <View />
          </Suspense>
        </Boundary>
      </main>
    </div>
  )
}
