import { ChevronDown } from 'lucide-react'

import { address, type ViewName } from '../app/routing'
import { DAILY, TUNING, viewNames } from '../app/views'
import { useWords } from '../words'
import { shortNumber } from '../words/format'
import styles from './Navigation.module.css'
import { words } from './words'

const ROW = 40
/** How far across each daily view's star stands, so that together they make a constellation. */
const ACROSS = [14, 30, 19, 35, 24, 12]
const LINE = ACROSS.map((x, row) => `${x},${(row + 0.5) * ROW}`).join(' ')

export function Navigation({
  view,
  waiting,
  unfolded,
}: {
  view: ViewName
  waiting: number
  unfolded?: boolean
}) {
  const t = useWords(words)
  const names = useWords(viewNames)
  const link = (name: ViewName) => ({
    href: address.view(name),
    'aria-current': name === view && ('page' as const),
  })
  return (
    <nav aria-label={t.views} className={styles.navigation}>
      <div className={styles.daily}>
        <svg aria-hidden width="48" height={ROW * DAILY.length}>
          <polyline points={LINE} />
        </svg>
        {DAILY.map((name, row) => (
          <a key={name} {...link(name)} style={{ height: ROW }}>
            <i style={{ left: ACROSS[row] }} />
            <span className="grow">{names[name]}</span>
            {name === 'review' && waiting > 0 && <small>{shortNumber(waiting)}</small>}
          </a>
        ))}
      </div>
      <details className={styles.tuning} open={unfolded || TUNING.includes(view) || undefined}>
        <summary className="eyebrow">
          {t.tuning}
          <ChevronDown />
        </summary>
        {TUNING.map(name => (
          <a key={name} {...link(name)}>
            {names[name]}
          </a>
        ))}
      </details>
    </nav>
  )
}
