/** What stands where there is nothing to show, yet or at all. */

import type { UseQueryResult } from '@tanstack/react-query'
import { Component, type ReactNode } from 'react'

import { useWords } from '../words'
import { common } from '../words/common'
import { describeError } from '../words/errors'
import { Button } from './buttons'
import styles from './states.module.css'

const STARS = [
  [34, 74, 2],
  [52, 48, 3],
  [76, 58, 2],
  [92, 34, 2.4],
  [86, 86, 1.8],
] as const

/** Say what would be here, and how it gets here. */
export function Empty({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children?: ReactNode
}) {
  return (
    <div className={styles.empty}>
      <svg viewBox="0 0 120 120" aria-hidden>
        <circle cx="60" cy="60" r="58" />
        <circle cx="60" cy="60" r="55" strokeWidth="5" strokeDasharray="0.7 8.9" />
        <ellipse cx="60" cy="60" rx="24" ry="52" opacity="0.5" />
        <path d="M8 60h104" opacity="0.5" />
        <g className={styles.constellation}>
          <path d="M34 74 52 48 76 58 92 34M76 58 86 86" />
          {STARS.map(([x, y, size]) => (
            <circle key={x} cx={x} cy={y} r={size} />
          ))}
        </g>
      </svg>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  )
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  const t = useWords(common)
  return (
    <div role="alert">
      <Empty title={t.failed} action={retry && <Button onClick={retry}>{t.retry}</Button>}>
        {describeError(error)}
      </Empty>
    </div>
  )
}

export function Loading() {
  return (
    <div
      role="progressbar"
      aria-label={useWords(common).loading}
      data-loading
      className={styles.loading}
    />
  )
}

/** An answer that has been shown stays when a later reading fails, and so does a form built on it. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>
  children: (data: Data) => ReactNode
}) {
  if (query.data !== undefined) return children(query.data)
  return query.error ? (
    <Failure error={query.error} retry={() => void query.refetch()} />
  ) : (
    <Loading />
  )
}

/** Keeps one view's fault from taking the frame with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {}

  static getDerivedStateFromError = (error: unknown) => ({ error })

  render() {
    const { error } = this.state
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children
  }
}
