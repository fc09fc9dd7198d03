/** What is typed into a form, kept apart from the record so that no refresh can lose it. */

import { useRef, useState } from 'react'

import { useAct, type ActOptions } from '../../api/actions'

interface Typing<Fields> {
  typed: Partial<Fields>
  /** What each typed field held when the typing began. */
  seen: Partial<Fields>
}

export interface Draft<Fields> {
  values: Fields
  /** As the store has them now. */
  stored: Fields
  /** Only these are sent, so that another's change to any other field survives. */
  changes: Partial<Fields>
  dirty: boolean
  /** The fields that were also changed elsewhere. Nothing is saved until each is settled. */
  clashes: (keyof Fields)[]
  blocked: boolean
  error: unknown
  set: (values: Partial<Fields>) => void
  field: <Name extends keyof Fields>(
    name: Name,
  ) => { value: Fields[Name]; onChange: (value: Fields[Name]) => void }
  settle: (name: keyof Fields, mine: boolean) => void
  discard: () => void
  save: <Result>(work: () => Promise<Result>, options?: ActOptions<Result>) => Promise<boolean>
}

const NOTHING = { typed: {}, seen: {} }
const shelved = new Map<string, unknown>()

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other)

/** With a `key`, the draft outlasts a visit to another view. */
export function useDraft<Fields extends object>(stored: Fields, key = ''): Draft<Fields> {
  const [typing, setTyping] = useState((shelved.get(key) ?? NOTHING) as Typing<Fields>)
  const latest = useRef(typing)
  const [error, setError] = useState<unknown>()
  const [run, busy] = useAct()
  const { typed, seen } = typing
  const changed = (Object.keys(typed) as (keyof Fields)[]).filter(
    name => !same(typed[name], stored[name]),
  )
  const clashes = changed.filter(name => !same(seen[name], stored[name]))
  const only = (from: Partial<Fields>, names: (keyof Fields)[]) =>
    Object.fromEntries(names.map(name => [name, from[name]])) as Partial<Fields>

  function update(change: (old: Typing<Fields>) => Typing<Fields>) {
    latest.current = change(latest.current)
    if (key) shelved.set(key, latest.current)
    setTyping(latest.current)
  }
  const set = (values: Partial<Fields>) => {
    const begun = (Object.keys(values) as (keyof Fields)[]).filter(name => !changed.includes(name))
    update(old => ({
      typed: { ...old.typed, ...values },
      seen: { ...old.seen, ...only(stored, begun) },
    }))
  }
  const keepOnly = (fits: (name: keyof Fields, value: unknown) => boolean) =>
    update(old => {
      const names = (Object.keys(old.typed) as (keyof Fields)[]).filter(name =>
        fits(name, old.typed[name]),
      )
      return { typed: only(old.typed, names), seen: only(old.seen, names) }
    })

  return {
    values: { ...stored, ...typed },
    stored,
    changes: only(typed, changed),
    dirty: changed.length > 0,
    clashes,
    blocked: busy || clashes.length > 0,
    error,
    set,
    field: name => ({
      value: { ...stored, ...typed }[name] as Fields[typeof name],
      onChange: value => set({ [name]: value } as unknown as Partial<Fields>),
    }),
    settle(name, mine) {
      setError(undefined)
      if (mine) update(old => ({ ...old, seen: { ...old.seen, [name]: stored[name] } }))
      else keepOnly(other => other !== name)
    },
    discard() {
      setError(undefined)
      keepOnly(() => false)
    },
    async save(work, options) {
      setError(undefined)
      const worked = await run(work, { ...options, onError: setError })
      // What was typed while the answer was on its way is still to be saved.
      if (worked) keepOnly((name, value) => !same(value, typed[name]))
      return worked
    },
  }
}
