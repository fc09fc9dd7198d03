/** Keeps the core up with each chat between its steps: as it opens, ends a turn, compacts, closes. */

import { CoreError, messageOf } from './core-errors.js'
import { within } from './deadlines.js'
import { distil } from './distilling.js'
import { noteIfMissed } from './missed.js'

/**
 * @typedef {import('./chat.js').Chat} Chat
 * @typedef {import('./dsh.js').Session} Session
 */

const catchUp = (/** @type {Chat} */ chat) => chat.catchUp()
const checkpoint = (/** @type {Chat} */ chat) => chat.checkpoint()

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./index.js').Plugin} plugin
 */
export function followSessions(ctx, { core, chats, config, log }) {
  /** @type {Map<Promise<unknown>, Chat>} */
  const running = new Map()
  const note = (/** @type {Chat} */ chat) =>
    noteIfMissed(config, chat).catch(error => log(messageOf(error)))

  /**
   * One unhandled rejection would end DSH.
   * @param {Chat} chat
   * @param {(chat: Chat) => Promise<unknown>} work
   */
  function inBackground(chat, work) {
    const settled = work(chat)
      .catch(error => {
        if (!(error instanceof CoreError && error.code === 'unavailable')) log(messageOf(error))
        return note(chat)
      })
      .finally(() => running.delete(settled))
    running.set(settled, chat)
  }

  // A long history is sent while the person is still typing.
  ctx.on('agent/created', (/** @type {{agent: import('./dsh.js').Agent}} */ { agent }) => {
    inBackground(chats.of(agent.session), catchUp)
  })
  core.onStatus(({ state }) => {
    if (state === 'ready') for (const chat of chats.all()) inBackground(chat, catchUp)
  })
  ctx.on(
    'session/event',
    /** @type {(session: Session, event: import('./dsh.js').Event) => void} */
    (session, { type, data }) => {
      if (type === 'compaction/start') inBackground(chats.of(session), checkpoint)
      if (type !== 'turn/end') return
      const chat = chats.of(session)
      const distils = config.distil && data.reason.kind === 'completed' && !chat.isSubagent
      inBackground(chat, () => chat.catchUp().then(() => (distils ? distil(ctx, chat) : undefined)))
    },
  )
  ctx.on('session/disposed', (/** @type {Session} */ session) => {
    const chat = chats.drop(session)
    if (chat) inBackground(chat, checkpoint)
  })
  ctx.effect(() => async () => {
    for (const chat of chats.all()) inBackground(chat, checkpoint)
    await within(Promise.all(running.keys()), config.deadlineMs).catch(() => {})
    await Promise.all([...running.values()].map(note))
    await core.stop()
  })
}
