/** Form controls. Each has a label, and `onChange` gets the value. */

import { Search } from 'lucide-react'
import { useId, type ComponentProps, type CSSProperties, type ReactNode } from 'react'

import { classes } from './classes'
import styles from './fields.module.css'

interface Labelled<Value> {
  label: string
  /** Only a screen reader gets the label. */
  hideLabel?: boolean
  hint?: ReactNode
  value: Value
  onChange: (value: Value) => void
}
type Props<Tag extends 'input' | 'textarea' | 'select', Value> = Labelled<Value> &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'>
export type Option<Value extends string = string> = readonly [value: Value, label: string]

type Control = (link: { id: string; 'aria-describedby'?: string }) => ReactNode

function Field(props: {
  label: string
  hideLabel?: boolean
  hint?: ReactNode
  className?: string
  children: Control
}) {
  const id = useId()
  return (
    <div className={classes(styles.field, props.className)}>
      <label htmlFor={id} className={props.hideLabel ? 'unseen' : styles.label}>
        {props.label}
      </label>
      {props.children({ id, 'aria-describedby': props.hint ? `${id}hint` : undefined })}
      {props.hint && (
        <p id={`${id}hint`} className={styles.hint}>
          {props.hint}
        </p>
      )}
    </div>
  )
}

export function TextField({
  label,
  hideLabel,
  hint,
  className,
  onChange,
  ...rest
}: Props<'input', string>) {
  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {link => (
        <input
          className={styles.input}
          onChange={event => onChange(event.target.value)}
          {...link}
          {...rest}
        />
      )}
    </Field>
  )
}

export function TextArea({
  label,
  hideLabel,
  hint,
  className,
  onChange,
  ...rest
}: Props<'textarea', string>) {
  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {link => (
        <textarea
          rows={4}
          className={styles.input}
          onChange={event => onChange(event.target.value)}
          {...link}
          {...rest}
        />
      )}
    </Field>
  )
}

type SelectProps = Props<'select', string> & { options: readonly Option[] }

export function Select({
  label,
  hideLabel,
  hint,
  className,
  onChange,
  options,
  ...rest
}: SelectProps) {
  return (
    <Field {...{ label, hideLabel, hint, className }}>
      {link => (
        <span className={styles.select}>
          <select
            className={styles.input}
            onChange={event => onChange(event.target.value)}
            {...link}
            {...rest}
          >
            {options.map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </span>
      )}
    </Field>
  )
}

/** The `/` key goes to the first of these on the page, and Escape clears it. */
export function SearchBox({ label, className, onChange, ...rest }: Props<'input', string>) {
  return (
    <div className={classes(styles.search, className)}>
      <Search />
      <input
        type="search"
        className={styles.input}
        aria-label={label}
        placeholder={label}
        onChange={event => onChange(event.target.value)}
        {...rest}
      />
    </div>
  )
}

type SliderProps = Props<'input', number> & { min: number; max: number; shown?: string }

/** `shown` is the value as people read it. */
export function Slider({
  label,
  hideLabel,
  hint,
  className,
  onChange,
  shown,
  ...rest
}: SliderProps) {
  const filled = {
    '--filled': `${((rest.value - rest.min) / (rest.max - rest.min)) * 100}%`,
  } as CSSProperties
  return (
    <Field {...{ label, hideLabel, hint }} className={classes(styles.slider, className)}>
      {link => (
        <>
          <span aria-hidden className={styles.reading}>
            {shown ?? rest.value}
          </span>
          <input
            type="range"
            style={filled}
            aria-valuetext={shown}
            onChange={event => onChange(event.target.valueAsNumber)}
            {...link}
            {...rest}
          />
        </>
      )}
    </Field>
  )
}

export function Checkbox({
  label,
  hideLabel,
  hint,
  className,
  value,
  onChange,
  ...rest
}: Props<'input', boolean>) {
  const id = useId()
  return (
    <div className={classes(styles.tick, className)}>
      <input
        id={id}
        type="checkbox"
        checked={value}
        aria-describedby={hint ? `${id}hint` : undefined}
        onChange={event => onChange(event.target.checked)}
        {...rest}
      />
      <label htmlFor={id} className={classes(hideLabel && 'unseen')}>
        {label}
      </label>
      {hint && (
        <p id={`${id}hint`} className={styles.hint}>
          {hint}
        </p>
      )}
    </div>
  )
}

export const Switch = (props: Props<'input', boolean>) => <Checkbox role="switch" {...props} />

/** A few choices side by side. They are radio buttons, so the arrow keys work. */
export function Segmented<Value extends string>(
  props: Pick<Labelled<Value>, 'label' | 'value' | 'onChange'> & {
    options: readonly Option<Value>[]
    className?: string
  },
) {
  const name = useId()
  return (
    <div
      role="radiogroup"
      aria-label={props.label}
      className={classes(styles.segmented, props.className)}
    >
      {props.options.map(([value, label]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  )
}
