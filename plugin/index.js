/** Starkeep for DeepSeek Harness. It carries events to the core and context back, and no more. */

import { Chats } from './chat.js'
import { registerCommand } from './commands.js'
import { CoreError, messageOf } from './core-errors.js'
import { connectCore } from './core.js'
import { distil } from './distilling.js'
import { handOff, requeue } from './handoff.js'
import { noteIfMissed, storeMissed } from './missed.js'
import { registerPanel } from './tab.js'
import { serveSteps, within } from './steps.js'
import { registerTools } from './tools.js'

export { Config } from './config.js'

// `dsh headless` asks at once, while Python is still starting.
const FIRST_START_MS = 10_000
// The tab has the core's status and the fence for these.
const SHOWN_OTHERWISE = new Set(['away', 'stopped'])

export const name = 'starkeep'
export const inject = ['agents', 'llm', 'systemPrompt', 'tools']

/**
 * @typedef {import('./chat.js').Chat} Chat
 * @typedef {import('./dsh.js').Context} Context
 * @typedef {import('./dsh.js').Session} Session
 * @typedef {object} Plugin
 * @property {import('./core.js').Core} core
 * @property {Promise<unknown>} started The core is up, has failed, or will take long.
 * @property {Chats} chats
 * @property {import('./config.js').Settings} config
 * @property {(message: string) => void} log
 */

/**
 * @param {Context} ctx
 * @param {import('./config.js').Settings} config
 */
export function apply(ctx, config) {
  // DSH's own logger prints nothing by default.
  const log = (/** @type {string} */ message) => console.error(`starkeep: ${message}`)
  const core = connectCore(config, { log })
  const parts = { core, chats: new Chats(core), config, log }
  const started = within(
    new Promise(resolve => {
      core.onStatus(({ state }) => {
        // What earlier chats said during an outage is recalled from the first turn.
        const stored = state === 'ready' ? storeMissed(parts) : Promise.resolve()
        return stored.finally(() => resolve(undefined))
      })
    }),
    Math.max(FIRST_START_MS, config.deadlineMs),
  ).catch(() => {})
  const plugin = { ...parts, started }
  followSessions(ctx, plugin)
  registerTools(ctx, plugin)
  serveSteps(ctx, plugin, registerCommand(ctx, plugin))
  registerPanel(ctx, core, panelOf(ctx, plugin))
}

const catchUp = (/** @type {Chat} */ chat) => chat.catchUp()
const checkpoint = (/** @type {Chat} */ chat) => chat.checkpoint()

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 */
function followSessions(ctx, { core, chats, config, log }) {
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

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @returns {import('./tab.js').Panel}
 */
function panelOf(ctx, { chats }) {
  /** @param {string} sessionId */
  async function chatOf(sessionId) {
    // The page can show a session that DSH has not loaded since its restart.
    const agent =
      ctx.agents.get(sessionId) ?? (await ctx.get('sessionController').resolveAgent(sessionId))
    if (!agent.session) throw agent.error
    return chats.of(agent.session)
  }

  return {
    async state(sessionId) {
      const chat = await chatOf(sessionId)
      const notices = [...chat.notices.values()].filter(({ code }) => !SHOWN_OTHERWISE.has(code))
      return { folder: chat.history.folders().at(-1), notices }
    },
    handOff: async sessionId => handOff(ctx, await chatOf(sessionId)),
    async goOn(sessionId) {
      const reply = await (await chatOf(sessionId)).ask('admin', 'command', { line: 'go-on' })
      requeue(ctx.agents.get(sessionId), reply.resend)
    },
  }
}
