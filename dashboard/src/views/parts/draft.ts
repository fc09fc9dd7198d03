/** What is typed into a form, kept apart from the record so that no refresh can lose it. */

import { useEffect, useEffectEvent, useRef, useState } from 'react'

import { useAct, type ActOptions } from '../../api/actions'
import { hasCode } from '../../api/client'

interface Typing<Fields> {
  typed: Partial<Fields>
  /** What each typed field held when the typing began. */
  seen: Partial<Fields>
}

/** The version of the record that a save names. */
interface Basis {
  revision: number
  /** What else the owner goes by in saving. If it changes, they must look again. */
  terms?: unknown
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
  /** The save met a newer revision that alters nothing that it was about, and is to be sent on. */
  rebased: boolean
  set: (values: Partial<Fields>) => void
  field: <Name extends keyof Fields>(
    name: Name,
  ) => { value: Fields[Name]; onChange: (value: Fields[Name]) => void }
  settle: (name: keyof Fields, mine: boolean) => void
  discard: () => void
  /** Resolves to whether the form is done with. */
  save: <Result>(work: () => Promise<Result>, options?: ActOptions<Result>) => Promise<boolean>
}

const NOTHING = { typed: {}, seen: {} }
const shelved = new Map<string, unknown>()

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other)

/** With a `key`, the draft outlasts a visit to another view. */
export function useDraft<Fields extends object>(
  stored: Fields,
  key = '',
  basis?: Basis,
): Draft<Fields> {
  const [typing, setTyping] = useState((shelved.get(key) ?? NOTHING) as Typing<Fields>)
  const latest = useRef(typing)
  const [refusal, setRefusal] = useState<{ error: unknown; sent: Typing<Fields>; basis?: Basis }>()
  const [run, busy] = useAct()
  const { typed, seen } = typing
  const changed = (Object.keys(typed) as (keyof Fields)[]).filter(
    name => !same(typed[name], stored[name]),
  )
  // While it is being saved, a change in the store may be the draft's own.
  const clashes = busy ? [] : changed.filter(name => !same(seen[name], stored[name]))
  const blocked = busy || clashes.length > 0
  const rebased =
    !blocked &&
    refusal?.sent === typing &&
    hasCode(refusal.error, 'revision_conflict') &&
    refusal.basis?.revision !== basis?.revision &&
    same(refusal.basis?.terms, basis?.terms)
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
    blocked,
    error: busy || rebased ? undefined : refusal?.error,
    rebased,
    set,
    field: name => ({
      value: { ...stored, ...typed }[name] as Fields[typeof name],
      onChange: value => set({ [name]: value } as unknown as Partial<Fields>),
    }),
    settle(name, mine) {
      setRefusal(undefined)
      if (mine) update(old => ({ ...old, seen: { ...old.seen, [name]: stored[name] } }))
      else keepOnly(other => other !== name)
    },
    discard() {
      setRefusal(undefined)
      keepOnly(() => false)
    },
    async save(work, options) {
      setRefusal(undefined)
      const onError = (error: unknown) => setRefusal({ error, sent: typing, basis })
      if (!(await run(work, { ...options, onError, untilShown: true }))) return false
      // What was typed while the answer was on its way is still to be saved, over what was sent.
      update(old => ({ ...old, seen: { ...old.seen, ...typed } }))
      keepOnly((name, value) => !same(value, typed[name]))
      return !basis || !Object.keys(latest.current.typed).length
    },
  }
}

/** Whether a save works must not depend on whether news of another's change had arrived yet. */
export function useSendingOn({ rebased }: { rebased: boolean }, submit: () => void) {
  const sendOn = useEffectEvent(submit)
  useEffect(() => {
    if (rebased) sendOn()
  }, [rebased])
}
