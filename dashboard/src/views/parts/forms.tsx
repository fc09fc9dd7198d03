import { useRef, useState, type ComponentProps, type ReactNode } from 'react'

import { hasCode } from '../../api/client'
import { caughtUp } from '../../api/queries'
import { Button, confirm, FormDialog, Notice, Switch } from '../../ui'
import { named } from '../../words'
import { describeError } from '../../words/errors'
import { useSendingOn, type Draft } from './draft'
import styles from './parts.module.css'
import { useSharedText } from './words'

interface Troubled<Fields> {
  draft: Draft<Fields>
  /** Each field's label. */
  labels: Record<string, unknown>
}

export function useDescribe() {
  const t = useSharedText()
  return function describe(value: unknown): string {
    if (typeof value === 'boolean') return value ? t.on : t.off
    if (value && typeof value === 'object')
      return Object.values(value).filter(Boolean).map(describe).join(' · ') || t.nothing
    return String(value ?? '') || t.nothing
  }
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' })

/** Why a draft was not saved, or cannot be yet. */
export function DraftTrouble<Fields>({ draft, labels }: Troubled<Fields>) {
  const t = useSharedText()
  const describe = useDescribe()
  const { clashes, error } = draft
  const outrun = hasCode(error, 'revision_conflict')
  if (!clashes.length && !error) return null
  return (
    <div ref={reveal} className="stack tight">
      {clashes.map(name => (
        <Notice key={String(name)} tone="warn">
          <p>{t.changedElsewhere(named(labels as Record<string, string>, String(name)))}</p>
          <blockquote className={styles.theirs} tabIndex={0}>
            {describe(draft.stored[name])}
          </blockquote>
          <div className="row">
            <Button small onClick={() => draft.settle(name, true)}>
              {t.keepMine}
            </Button>
            <Button small onClick={() => draft.settle(name, false)}>
              {t.takeTheirs}
            </Button>
          </div>
        </Notice>
      ))}
      {!clashes.length && (
        <Notice tone={outrun ? 'warn' : 'danger'}>
          {outrun ? t.outrun : describeError(error)}
        </Notice>
      )}
    </div>
  )
}

type DialogProps<Fields> = Troubled<Fields> &
  Omit<ComponentProps<typeof FormDialog>, 'onSubmit'> & { onSave: () => Promise<boolean> }

/** It closes once saved, and asks before it throws typing away. */
export function DraftDialog<Fields>({
  draft,
  labels,
  onSave,
  onClose,
  disabled,
  children,
  ...rest
}: DialogProps<Fields>) {
  const t = useSharedText()
  const submit = () => void onSave().then(saved => saved && onClose())
  useSendingOn(draft, submit)
  async function leave() {
    const question = { title: t.discardTitle, body: t.discardWhy, action: t.discard, danger: true }
    if (draft.dirty && !(await confirm(question))) return
    draft.discard()
    onClose()
  }
  return (
    <FormDialog
      {...rest}
      disabled={disabled || draft.blocked}
      onClose={() => void leave()}
      onSubmit={submit}
    >
      <DraftTrouble draft={draft} labels={labels} />
      {children}
    </FormDialog>
  )
}

interface FormProps<Fields> extends Troubled<Fields> {
  action: string
  className?: string
  onSave: () => Promise<boolean>
  children: ReactNode
}

/** A form that is a page. */
export function DraftForm<Fields>({ className, onSave, children, ...bar }: FormProps<Fields>) {
  const { draft } = bar
  function submit() {
    if (!draft.dirty) draft.discard()
    else if (!draft.blocked) void onSave()
  }
  useSendingOn(draft, submit)
  return (
    <form
      className={className}
      onSubmit={event => {
        event.preventDefault()
        submit()
      }}
    >
      {children}
      <SaveBar {...bar} />
    </form>
  )
}

function SaveBar<Fields>({ draft, labels, action }: Troubled<Fields> & { action: string }) {
  const t = useSharedText()
  if (!draft.dirty) return null
  return (
    <div className={styles.saveBar}>
      <DraftTrouble draft={draft} labels={labels} />
      <div className="row">
        <span className="grow">{t.unsaved}</span>
        <Button tone="quiet" onClick={draft.discard}>
          {t.discard}
        </Button>
        <Button type="submit" tone="primary" disabled={draft.blocked}>
          {action}
        </Button>
      </div>
    </div>
  )
}

type SwitchProps = Omit<ComponentProps<typeof Switch>, 'onChange'> & {
  save: (value: boolean) => Promise<boolean>
}

/** It moves at once, and follows the store again when its last move has been answered. */
export function SavingSwitch({ value, save, ...rest }: SwitchProps) {
  const [wanted, setWanted] = useState<boolean>()
  const last = useRef<Promise<unknown>>(undefined)
  async function change(next: boolean) {
    setWanted(next)
    // In turn, or two quick moves could reach the store in the wrong order.
    const saving = (last.current = Promise.resolve(last.current).then(() => save(next)))
    await saving
    await caughtUp()
    if (last.current === saving) setWanted(undefined)
  }
  return <Switch {...rest} value={wanted ?? value} onChange={change} />
}

export const Pair = ({ children }: { children: ReactNode }) => (
  <div className={styles.pair}>{children}</div>
)

export const linesOf = (text: string) =>
  text
    .split('\n')
    .map(line => line.trim())
    .filter(Boolean)
