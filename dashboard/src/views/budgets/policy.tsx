/** The policy as a form. A field holds what was typed, so a number is text until it is saved. */

import { createContext, use, type ContextType, type ReactNode } from 'react'

import type { Schemas } from '../../api/client'
import { Select, Switch, TextArea, TextField } from '../../ui'
import { useWords } from '../../words'
import { number } from '../../words/format'
import type { Draft } from '../parts/draft'
import { linesOf } from '../parts/forms'
import styles from './budgets.module.css'
import { choices, settings, words } from './words'

type Policy = Schemas['Policy']
export type Name = keyof typeof settings.en
export type Fields = Record<Name, string | boolean>

const NAMES = Object.keys(settings.en) as Name[]

export const fieldsOf = (policy: Policy, names = NAMES) =>
  Object.fromEntries(
    names.map(name => [
      name,
      typeof policy[name] === 'boolean' ? policy[name] : [policy[name]].flat().join('\n'),
    ]),
  ) as Fields

export function bodyOf(fields: Partial<Fields>, like: Policy) {
  function read(name: Name, value: string | boolean) {
    if (Array.isArray(like[name])) return linesOf(String(value))
    // An empty field is no zero. As text, the store refuses it by name.
    return typeof like[name] === 'number' && value !== '' ? Number(value) : value
  }
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, read(name as Name, value)]),
  )
}

export const PolicyForm = createContext<{
  draft: Draft<Fields>
  limits: Schemas['PolicyLimits']
} | null>(null)
const useForm = () => use(PolicyForm) as NonNullable<ContextType<typeof PolicyForm>>

function Setting({ name }: { name: Name }) {
  const t = useWords(words)
  const { draft, limits } = useForm()
  const label = useWords(settings)[name]
  const options = useWords<Record<string, string>>(
    choices[name as keyof typeof choices] ?? { en: {}, zh: {} },
  )
  const { value, onChange } = draft.field(name)
  const usual = limits.defaults[name]
  if (typeof value === 'boolean')
    return <Switch className={styles.wide} {...{ label, value, onChange }} />
  if (Array.isArray(usual))
    return <TextArea rows={2} className={styles.wide} {...{ label, value, onChange }} />
  if (typeof usual !== 'number')
    return <Select options={Object.entries(options)} {...{ label, value, onChange }} />
  const [min, max] = limits.ranges[name] as [number, number]
  const hint = t.range(number(min), number(max), number(usual))
  return <TextField type="number" required {...{ label, hint, min, max, value, onChange }} />
}

/** Some settings beside what they are for. `children` tell how things stand. */
export function Group({
  title,
  why,
  names,
  children,
}: {
  title: string
  why: string
  names: Name[]
  children?: ReactNode
}) {
  const t = useWords(words)
  const { draft, limits } = useForm()
  const defaults = fieldsOf(limits.defaults, names)
  return (
    <section aria-label={title} className={styles.group}>
      <div className="stack tight">
        <h2>{title}</h2>
        <p className="quiet">{why}</p>
        {names.some(name => draft.values[name] !== defaults[name]) && (
          <button type="button" className={styles.reset} onClick={() => draft.set(defaults)}>
            {t.defaults}
          </button>
        )}
      </div>
      <div className="stack">
        {children}
        <div className={styles.fields}>
          {names.map(name => (
            <Setting key={name} name={name} />
          ))}
        </div>
      </div>
    </section>
  )
}
