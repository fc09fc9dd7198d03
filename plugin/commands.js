/** The `/starkeep` command, which is also how the plugin speaks to the person in a chat. */

import { CoreError, messageOf } from './core-errors.js'
import { handOff, requeue } from './handoff.js'
import { isChinese, manifest, SYSTEM_LANGUAGE } from './manifest.js'
import { nebulaFile } from './predecessors.js'

/**
 * @typedef {import('./dsh.js').Agent} Agent
 * @typedef {ReturnType<typeof registerCommand>} Tell
 */

const NAME = 'starkeep'
// Enough to reach past contexts that held only a task or a retraction.
const RECENT_CONTEXTS = 50

/**
 * Returns a function that takes the notices that now hold for a session, and shows the new ones.
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./index.js').Plugin} plugin
 */
export function registerCommand(ctx, { core, chats, log }) {
  /** @type {WeakMap<AbortSignal, string>} */
  const announcements = new WeakMap()

  /** @param {{agent: Agent, rawInput: string, signal: AbortSignal}} invocation */
  async function handler({ agent, rawInput: line, signal }) {
    if (announcements.has(signal)) return { kind: 'error', text: announcements.get(signal) }
    const chat = chats.of(agent.session)
    const language = isChinese(line) ? 'zh' : chat.history.language
    try {
      await core.arrival(signal)
      await chat.catchUp()
      const reply = await chat.ask('admin', 'command', {
        line,
        language,
        delivered: chat.history.contextReceipts.slice(-RECENT_CONTEXTS),
        nebula_file: nebulaFile(),
      })
      requeue(agent, reply.resend)
      return { kind: 'success', text: (reply.hand_off ? await handOff(ctx, chat) : reply).text }
    } catch (error) {
      const isAway = error instanceof CoreError && ['unavailable', 'timeout'].includes(error.code)
      const text = isAway ? manifest.wording[language].unavailable : messageOf(error)
      return { kind: 'error', text }
    }
  }

  ctx.inject(['commands'], (/** @type {import('./dsh.js').Context} */ scope) => {
    scope.effect(() =>
      scope.commands.register({
        name: NAME,
        description: manifest.wording[SYSTEM_LANGUAGE].description,
        input: { hint: 'why | wrong | off | on | handoff | go-on | import' },
        // Or "why" would be stored as something that the person said about their work.
        recordInput: false,
        handler,
      }),
    )
  })

  /**
   * The chat view hides a plugin's messages. It shows a command's result, which no model reads.
   * @param {Agent} agent
   * @param {import('./chat.js').Notice[]} notices
   */
  return (agent, notices) => {
    const chat = chats.of(agent.session)
    const fresh = notices.filter(({ code }) => !chat.notices.has(code))
    // The core names a trouble only on the step that meets it, so only an outage is seen to end.
    chat.notices.delete('away')
    for (const notice of notices) chat.notices.set(notice.code, notice)
    for (const { message } of chat.isSubagent ? [] : fresh) {
      const { signal } = new AbortController()
      announcements.set(signal, message)
      log(message)
      // Inside a turn, the page would fold it away with the turn's steps.
      agent
        .whenIdle()
        .then(() => ctx.get('commands')?.execute(agent, `/${NAME}`, [], signal))
        .catch(error => log(messageOf(error)))
    }
  }
}
