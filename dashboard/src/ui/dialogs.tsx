import { X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react'

import { cell, useCell } from '../app/cell'
import { useWords } from '../words'
import { common } from '../words/common'
import { Button, IconButton } from './buttons'
import { classes } from './classes'
import styles from './overlays.module.css'

export const openDialogs = cell<HTMLDialogElement[]>([])

interface DialogProps {
  title: ReactNode
  onClose: () => void
  /** Called for a submit button, Enter in a field, or Ctrl+Enter. */
  onSubmit?: () => void
  /** A sheet at the right edge, for one record's details. */
  side?: boolean
  footer?: ReactNode
  children: ReactNode
}

/** It is open while it is rendered. Put one dialog beside another, never inside it. */
export function Dialog({ title, onClose, onSubmit, side, footer, children }: DialogProps) {
  const t = useWords(common)
  const ref = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement
    dialog.showModal()
    if (!side) dialog.querySelector<HTMLElement>('input, textarea, select')?.focus()
    openDialogs.set([...openDialogs.get(), dialog])
    return () => {
      openDialogs.set(openDialogs.get().filter(other => other !== dialog))
      dialog.close()
    }
  }, [side])
  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      className={classes(styles.dialog, side && styles.side)}
      onCancel={event => {
        event.preventDefault()
        event.stopPropagation()
        onClose()
      }}
      // A stray click must not throw away a form.
      onPointerDown={event => event.target === ref.current && !onSubmit && onClose()}
    >
      <form
        onSubmit={event => {
          event.preventDefault()
          event.stopPropagation()
          onSubmit?.()
        }}
        onKeyDown={event => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
            event.currentTarget.requestSubmit()
        }}
      >
        <header>
          <h2 id={id} className="grow clamp">
            {title}
          </h2>
          <IconButton icon={X} label={t.close} onClick={onClose} />
        </header>
        <div className={classes('stack', styles.content)} tabIndex={0}>
          {children}
        </div>
        {footer && <footer className="row">{footer}</footer>}
      </form>
    </dialog>
  )
}

/** A dialog with Cancel and one action. */
export function FormDialog(
  props: Omit<DialogProps, 'footer'> & { action?: string; danger?: boolean; disabled?: boolean },
) {
  const t = useWords(common)
  const { action = t.save, danger, disabled, onSubmit, ...rest } = props
  const footer = (
    <>
      <Button tone="quiet" onClick={props.onClose}>
        {t.cancel}
      </Button>
      <Button type="submit" tone={danger ? 'danger' : 'primary'} disabled={disabled}>
        {action}
      </Button>
    </>
  )
  return <Dialog {...rest} footer={footer} onSubmit={() => disabled || onSubmit?.()} />
}

interface Question {
  title: string
  body: ReactNode
  action: string
  danger?: boolean
}

const asked = cell<(Question & { answer: (yes: boolean) => void }) | null>(null)

/** Only for what cannot be undone. */
export const confirm = (question: Question) =>
  new Promise<boolean>(resolve => asked.set({ ...question, answer: resolve })).finally(() =>
    asked.set(null),
  )

export function Questions() {
  const question = useCell(asked)
  if (!question) return null
  const { body, answer, ...rest } = question
  return (
    <FormDialog {...rest} onClose={() => answer(false)} onSubmit={() => answer(true)}>
      {typeof body === 'string' ? <p>{body}</p> : body}
    </FormDialog>
  )
}
