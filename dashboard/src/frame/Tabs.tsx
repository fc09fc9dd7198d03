/** The rail's place is taken by these in a narrow window. */

import { Ellipsis, Flag, Inbox, Sparkles, Telescope } from 'lucide-react'
import { useState } from 'react'

import { address, type ViewName } from '../app/routing'
import { viewNames } from '../app/views'
import { classes, Dialog } from '../ui'
import { useWords } from '../words'
import { shortNumber } from '../words/format'
import styles from './Frame.module.css'
import { Navigation } from './Navigation'
import { Preferences } from './Preferences'
import { words } from './words'

const TABS = [
  ['nebula', Sparkles],
  ['turn', Telescope],
  ['tasks', Flag],
  ['review', Inbox],
] as const

export function Tabs({ view, waiting }: { view: ViewName; waiting: number }) {
  const t = useWords(words)
  const names = useWords(viewNames)
  const [open, setOpen] = useState(false)
  return (
    <>
      <nav aria-label={t.daily} className={styles.tabs}>
        {TABS.map(([name, Icon]) => (
          <a key={name} href={address.view(name)} aria-current={name === view && 'page'}>
            <Icon />
            {names[name]}
            {name === 'review' && waiting > 0 && <small>{shortNumber(waiting)}</small>}
          </a>
        ))}
        <button
          type="button"
          className={classes(TABS.every(([name]) => name !== view) && styles.current)}
          onClick={() => setOpen(true)}
        >
          <Ellipsis />
          {t.menu}
        </button>
      </nav>
      {open && (
        <Dialog side title="Starkeep" onClose={() => setOpen(false)}>
          <div onClick={event => (event.target as Element).closest('a') && setOpen(false)}>
            <Navigation unfolded view={view} waiting={waiting} />
          </div>
          <Preferences />
        </Dialog>
      )}
    </>
  )
}
