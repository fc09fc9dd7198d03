import type { LucideIcon } from 'lucide-react'
import type { ComponentProps } from 'react'

import styles from './buttons.module.css'
import { classes } from './classes'

interface Look {
  tone?: 'plain' | 'primary' | 'quiet' | 'danger'
  small?: boolean
  icon?: LucideIcon
}

const look = (tone: Look['tone'] = 'plain', small?: boolean, more?: string) =>
  classes(styles.button, styles[tone], small && styles.small, more)

export function Button({
  tone,
  small,
  icon: Icon,
  className,
  children,
  ...rest
}: Look & ComponentProps<'button'>) {
  return (
    <button type="button" className={look(tone, small, className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  )
}

export function LinkButton({
  tone,
  small,
  icon: Icon,
  className,
  children,
  ...rest
}: Look & ComponentProps<'a'>) {
  return (
    <a className={look(tone, small, className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </a>
  )
}

/** Give it `aria-pressed` to make it a toggle. */
export function IconButton({
  label,
  className,
  ...rest
}: Look & { label: string } & ComponentProps<'button'>) {
  return (
    <Button
      tone="quiet"
      aria-label={label}
      title={label}
      className={classes(styles.square, className)}
      {...rest}
    />
  )
}
