/** Follows the store's change log while the app can be seen. */

import { createParser } from 'eventsource-parser'
import { useEffect } from 'react'

import { cell } from '../app/cell'
import { useVisible } from '../app/visibility'
import { request, type Schemas } from './client'
import { refresh } from './queries'

const GATHER_MS = 150
const RECONNECT_MS = 2000

/** Null until the first attempt has ended. Whatever is read before then could miss a change. */
export const connected = cell<boolean | null>(null)

// These can alter any answer. Erasing also cuts text out of records that the log does not name.
const SWEEPING_TYPES = ['workspace', 'import', 'store']
const SWEEPING_ACTIONS = ['erased', 'forgotten', 'revoked']

let due: { sweeping: boolean } | undefined
let refreshing = false
let heard = ''

const pause = (ms: number) => new Promise(resolve => setTimeout(resolve, ms))

/** One refresh at a time, with as long a rest after it, so that an import cannot swamp the server. */
async function noteChange({ type, action }: Schemas['ChangeEvent']) {
  due ??= { sweeping: false }
  due.sweeping ||= SWEEPING_TYPES.includes(type) || SWEEPING_ACTIONS.includes(action)
  if (refreshing) return
  refreshing = true
  await pause(GATHER_MS)
  while (due) {
    const [{ sweeping }, start] = [due, performance.now()]
    due = undefined
    await refresh(sweeping)
    await pause(Math.max(GATHER_MS, performance.now() - start))
  }
  refreshing = false
}

async function listen(signal: AbortSignal) {
  const parser = createParser({
    onEvent({ id = '', event, data }) {
      if (event === 'change') void noteChange(JSON.parse(data) as Schemas['ChangeEvent'])
      if (event === 'ready') {
        if (connected.get() === false || (heard && id !== heard)) void refresh()
        connected.set(true)
      }
      heard = id || heard
    },
  })
  const { body } = await request('v1/admin/changes', undefined, signal)
  await body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: text => parser.feed(text) }))
}

async function follow(signal: AbortSignal) {
  while (!signal.aborted) {
    await listen(signal).catch(() => {})
    if (signal.aborted) return
    connected.set(false)
    await pause(RECONNECT_MS)
  }
}

export function useLiveUpdates() {
  const visible = useVisible()
  useEffect(() => {
    if (!visible) return
    const ending = new AbortController()
    void follow(ending.signal)
    return () => ending.abort()
  }, [visible])
}
