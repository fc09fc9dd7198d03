import { X } from 'lucide-react'
import { useEffect, useState } from 'react'
import { createPortal } from 'react-dom'

import { cell, useCell } from '../app/cell'
import { useWords } from '../words'
import { common } from '../words/common'
import { Button, IconButton } from './buttons'
import { classes } from './classes'
import { openDialogs } from './dialogs'
import styles from './overlays.module.css'

interface Toast {
  id: number
  text: string
  failed?: boolean
  undo?: () => void
}

const BRIEF_MS = 4000
const LONG_MS = 12_000
const MOST_SHOWN = 3

const shown = cell<Toast[]>([])
let made = 0

export function toast(text: string, options: Pick<Toast, 'failed' | 'undo'> = {}) {
  shown.set([...shown.get(), { id: made++, text, ...options }].slice(-MOST_SHOWN))
}

const dismiss = (id: number) => shown.set(shown.get().filter(one => one.id !== id))

export function Toasts() {
  const toasts = useCell(shown)
  // All that is outside a modal dialog is inert.
  const place = useCell(openDialogs).at(-1) ?? document.body
  return createPortal(
    <div className={styles.toasts} role="status">
      {toasts.map(one => (
        <OneToast key={one.id} {...one} />
      ))}
    </div>,
    place,
  )
}

function OneToast({ id, text, failed, undo }: Toast) {
  const t = useWords(common)
  const [held, setHeld] = useState(false)
  const lifetime = failed || undo ? LONG_MS : BRIEF_MS
  useEffect(() => {
    if (held) return
    const timer = setTimeout(() => dismiss(id), lifetime)
    return () => clearTimeout(timer)
  }, [id, held, lifetime])
  return (
    <div
      className={classes(styles.toast, failed && styles.failed)}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <p className="grow">{text}</p>
      {undo && (
        <Button
          small
          onClick={() => {
            dismiss(id)
            undo()
          }}
        >
          {t.undo}
        </Button>
      )}
      <IconButton small icon={X} label={t.close} onClick={() => dismiss(id)} />
    </div>
  )
}
