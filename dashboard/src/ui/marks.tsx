/** Small things that stand beside text. */

import type { LucideIcon } from 'lucide-react'
import type { CSSProperties, ReactNode } from 'react'

import { ago, dayAndClock } from '../words/format'
import { classes } from './classes'
import styles from './marks.module.css'
import { matching } from './matching'

export const layerColour = (layer: string) => `var(--layer-${layer}, var(--text-faint))`

/** A memory's sign everywhere: its layer's colour, its weight as size, and a ring if pinned. */
export function Star({
  layer,
  weight = 0.5,
  pinned,
}: {
  layer: string
  weight?: number
  pinned?: boolean
}) {
  const style = { color: layerColour(layer), '--weight': weight } as CSSProperties
  return (
    <span aria-hidden className={classes(styles.star, pinned && styles.pinned)} style={style} />
  )
}

type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'danger'

export function Badge({
  tone = 'plain',
  icon: Icon,
  children,
}: {
  tone?: Tone
  icon?: LucideIcon
  children: ReactNode
}) {
  return (
    <span className={classes(styles.badge, styles[tone])}>
      {Icon && <Icon />}
      <span className="clip">{children}</span>
    </span>
  )
}

/** A boxed remark. One in a tone of warning or danger is announced. */
export function Notice({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  const role = tone === 'warn' || tone === 'danger' ? 'alert' : undefined
  return (
    <div role={role} className={classes(styles.notice, styles[tone])}>
      <div className="stack tight">{children}</div>
    </div>
  )
}

export const When = ({ time }: { time: string }) => (
  <time dateTime={time} title={dayAndClock(time)}>
    {ago(time)}
  </time>
)

/** `share` is from 0 to 1. */
export function Meter({ share, label, colour }: { share: number; label: string; colour?: string }) {
  const filled = Math.round(Math.min(1, Math.max(0, share || 0)) * 100)
  return (
    <span role="meter" aria-label={label} aria-valuenow={filled} className={styles.meter}>
      <span style={{ width: `${filled}%`, background: colour }} />
    </span>
  )
}

export function Highlight({ text, words }: { text: string; words: readonly string[] }) {
  const pattern = matching(words)
  const parts = pattern ? text.split(pattern) : [text]
  return parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))
}

/** Small facts in a line, with dots between. Empty ones are left out. */
export function Dotted({ items, className }: { items: ReactNode[]; className?: string }) {
  return (
    <span className={classes(styles.dotted, className)}>
      {items.map((item, index) => !!item && <span key={index}>{item}</span>)}
    </span>
  )
}
