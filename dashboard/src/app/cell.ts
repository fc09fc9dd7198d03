import { useSyncExternalStore } from 'react'

/** A value outside React that components can follow. */
export interface Cell<Value> {
  get(): Value
  set(value: Value): void
  subscribe(listener: () => void): () => void
}

export function cell<Value>(value: Value): Cell<Value> {
  const listeners = new Set<() => void>()
  return {
    get: () => value,
    set(next) {
      if (Object.is(next, value)) return
      value = next
      for (const listener of listeners) listener()
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}

/** A text that survives a reload. */
export function storedCell(name: string): Cell<string> {
  const key = `starkeep.${name}`
  const made = cell(localStorage.getItem(key) ?? '')
  made.subscribe(() => localStorage.setItem(key, made.get()))
  return made
}

export const useCell = <Value>(source: Cell<Value>) =>
  useSyncExternalStore(source.subscribe, source.get)
