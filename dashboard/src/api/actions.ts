import { useCallback, useState } from 'react'

import { toast } from '../ui/toasts'
import { common } from '../words/common'
import { describeError } from '../words/errors'
import { wordsNow } from '../words'
import { caughtUp, refresh } from './queries'

export interface ActOptions<Result> {
  /** Said in a toast when it has worked. */
  done?: string | ((result: Result) => string)
  /** Offered in that toast. */
  undo?: (result: Result) => Promise<unknown>
  /** In place of the toast that tells of a failure. */
  onError?: (error: unknown) => void
  /** Resolve only once the views show the outcome, for a control that stands in for it till then. */
  untilShown?: boolean
}

/** Changes the store, says how it went and refreshes the views. Resolves to whether it worked. */
export async function act<Result>(
  work: () => Promise<Result>,
  { done, undo, onError, untilShown }: ActOptions<Result> = {},
) {
  let told
  try {
    const result = await work()
    const takeBack = undo && (() => void act(() => undo(result), { done: wordsNow(common).undone }))
    // Once told, the owner goes on from what they see.
    told = caughtUp().then(() => {
      if (done) toast(typeof done === 'string' ? done : done(result), { undo: takeBack })
    })
    return true
  } catch (error) {
    if (onError) onError(error)
    else toast(describeError(error), { failed: true })
    return false
  } finally {
    void refresh()
    if (untilShown) await (told ?? caughtUp())
  }
}

/** `act`, and whether it is running. */
export function useAct() {
  const [busy, setBusy] = useState(false)
  const run = useCallback<typeof act>((work, options) => {
    setBusy(true)
    return act(work, options).finally(() => setBusy(false))
  }, [])
  return [run, busy] as const
}
