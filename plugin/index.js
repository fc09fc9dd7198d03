/** Starkeep for DeepSeek Harness. It carries events to the core and context back, and no more. */

import { Chats } from './chat.js'
import { registerCommand } from './commands.js'
import { connectCore } from './core.js'
import { within } from './deadlines.js'
import { storeMissed } from './missed.js'
import { followSessions } from './sessions.js'
import { serveSteps } from './steps.js'
import { registerTab } from './tab.js'
import { registerTools } from './tools.js'

export { Config } from './config.js'

// `dsh headless` asks at once, while Python is still starting.
const FIRST_START_MS = 10_000

export const name = 'starkeep'
export const inject = ['agents', 'llm', 'systemPrompt', 'tools']

/**
 * @typedef {object} Plugin
 * @property {import('./core.js').Core} core
 * @property {Promise<unknown>} started The core is up, has failed, or will take long.
 * @property {Chats} chats
 * @property {import('./config.js').Settings} config
 * @property {(message: string) => void} log
 */

/**
 * @param {import('./dsh.js').Context} ctx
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
  registerTab(ctx, plugin)
}
