import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useId, type ReactNode } from 'react'

import { useWords } from '../words'
import { common } from '../words/common'
import { IconButton } from './buttons'
import styles from './page.module.css'

interface Headed {
  title: string
  /** One sentence on what it is for. */
  lead?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

/** A view, headed like a plate in an atlas. */
export function Page({ title, lead, actions, children }: Headed) {
  return (
    <div className={styles.page}>
      <header className={styles.head}>
        <div>
          <h1>{title}</h1>
          {lead && <p>{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  )
}

export function Section({ title, lead, actions, children }: Headed) {
  const id = useId()
  return (
    <section aria-labelledby={id} className="stack">
      <div>
        <div className={styles.sectionHead}>
          <h2 id={id}>{title}</h2>
          {actions && <div className="row">{actions}</div>}
        </div>
        {lead && <p className="quiet">{lead}</p>}
      </div>
      {children}
    </section>
  )
}

/** `page` counts from 1. */
export function Pager({
  page,
  pages,
  onChange,
}: {
  page: number
  pages: number
  onChange: (page: number) => void
}) {
  const t = useWords(common)
  if (pages <= 1) return null
  return (
    <nav aria-label={t.pages} className={styles.pager}>
      <IconButton
        icon={ChevronLeft}
        label={t.previous}
        disabled={page <= 1}
        onClick={() => onChange(page - 1)}
      />
      <span>{t.pageOf(page, pages)}</span>
      <IconButton
        icon={ChevronRight}
        label={t.next}
        disabled={page >= pages}
        onClick={() => onChange(page + 1)}
      />
    </nav>
  )
}
