import { useState, type ReactNode } from 'react'

import { Button, classes, Dotted, Meter, When } from '../../ui'
import styles from './parts.module.css'
import { useDescribe } from './forms'
import { same } from './draft'
import { useSharedText } from './words'

const AT_FIRST = 6

export function Part({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children: ReactNode
}) {
  return (
    <div role="group" aria-label={title} className={styles.part}>
      <div className={styles.partHead}>
        <h3 className="eyebrow">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  )
}

/** A figure, with a bar if it is a share of something. */
export function Gauge({
  label,
  value,
  of,
  share,
}: {
  label: string
  value: ReactNode
  of?: string
  share?: number
}) {
  return (
    <div className={styles.gauge}>
      <span className="quiet">{label}</span>
      <span>
        <span className="figure">{value}</span>
        {of && <span className="quiet"> /&nbsp;{of}</span>}
      </span>
      {share !== undefined && <Meter label={label} share={share} />}
    </div>
  )
}

export const Gauges = ({ children }: { children: ReactNode }) => (
  <div className={styles.gauges}>{children}</div>
)

export interface Share {
  name: string
  size: number
  colour: string
}

/** Shares of `whole`, side by side. The figures must stand near it too. */
export function Spectrum({
  shares,
  whole,
  thick,
}: {
  shares: Share[]
  whole: number
  thick?: boolean
}) {
  return (
    <div aria-hidden className={classes(styles.spectrum, thick && styles.thick)}>
      {shares.map(
        ({ name, size, colour }) =>
          size > 0 && (
            <span
              key={name}
              title={name}
              style={{ width: `${(100 * size) / whole}%`, color: colour }}
            />
          ),
      )}
    </div>
  )
}

export const Swatch = ({ colour }: { colour: string }) => (
  <span className={styles.swatch} style={{ background: colour }} />
)

/** A long list's start, and a button for more. */
export function Some<Item>({
  items,
  children,
}: {
  items: Item[]
  children: (shown: Item[]) => ReactNode
}) {
  const t = useSharedText()
  const [count, setCount] = useState(AT_FIRST)
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <Button small tone="quiet" onClick={() => setCount(count * 4)}>
          {t.more} ({items.length - count})
        </Button>
      )}
    </>
  )
}

export const Timeline = ({ children }: { children: ReactNode }) => (
  <ol className={styles.timeline}>{children}</ol>
)

interface MomentProps {
  title: ReactNode
  time?: string
  notes?: ReactNode[]
  action?: ReactNode
  children?: ReactNode
}

export function Moment({ title, time, notes = [], action, children }: MomentProps) {
  return (
    <li>
      <div className={styles.momentHead}>
        <span className="grow">
          <strong>{title}</strong> <Dotted items={[time && <When time={time} />, ...notes]} />
        </span>
        {action}
      </div>
      {children}
    </li>
  )
}

/** Both are keyed by label. Of a list, only the lines that went or came are shown. */
export function Differences({
  before,
  after,
}: Record<'before' | 'after', Record<string, unknown>>) {
  const describe = useDescribe()
  const lines = (value: unknown, other: unknown) =>
    Array.isArray(value)
      ? value.filter(line => !(other as unknown[]).some(one => same(one, line)))
      : value === ''
        ? []
        : [value]
  const labels = Object.keys(after).filter(label => !same(before[label], after[label]))
  if (!labels.length) return null
  return (
    <dl className={styles.differences}>
      {labels.map(label => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {lines(before[label], after[label]).map((line, index) => (
              <del key={index}>{describe(line)}</del>
            ))}
            {lines(after[label], before[label]).map((line, index) => (
              <ins key={index}>{describe(line)}</ins>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  )
}
