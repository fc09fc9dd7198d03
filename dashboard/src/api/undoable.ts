import { wordsNow } from '../words'
import { common } from '../words/common'
import { act } from './actions'
import { call } from './client'

/** For a memory or a message. */
export const forget = (workspace: string, id: string) =>
  act(() => call('forget', { workspace, ids: [id] }), {
    done: wordsNow(common).forgotten,
    undo: ids => call('unforget', { workspace, ids }),
  })

export const restore = (workspace: string, id: string) =>
  act(() => call('unforget', { workspace, ids: [id] }), { done: wordsNow(common).restored })

export const copy = (text: string) =>
  act(() => navigator.clipboard.writeText(text), { done: wordsNow(common).copied })
