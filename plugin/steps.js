/** Adds the core's context to each step. Whatever fails here, the step goes on without it. */

import { CoreError, messageOf } from './core-errors.js'
import { within } from './deadlines.js'
import { projectGoal } from './goals.js'
import { isKnock } from './handoff.js'
import { memoryMessage } from './history.js'
import { manifest } from './manifest.js'
import { predecessorNotices } from './predecessors.js'

/**
 * @typedef {import('./chat.js').Chat} Chat
 * @typedef {import('./dsh.js').Agent} Agent
 * @typedef {import('./dsh.js').Decision} Decision
 * @typedef {import('./dsh.js').Message} Message
 * @typedef {object} Step
 * @property {string} text
 * @property {string} receipt
 * @property {import('./chat.js').Notice[]} notices
 * @property {boolean} stopped
 * @property {boolean} withdraw
 * @property {import('./goals.js').Wanted | null} goal
 */

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./index.js').Plugin} plugin
 * @param {import('./commands.js').Tell} tell
 */
export function serveSteps(ctx, { started, chats, config, log }, tell) {
  const predecessors = predecessorNotices(ctx)

  /**
   * @param {Agent} agent
   * @param {Chat} chat
   */
  async function limitsOf(agent, { route }) {
    try {
      const info = await ctx.llm.resolveModelInfo(route.provider, route.model)
      return {
        window_tokens: info.context?.contextWindow ?? 0,
        output_tokens: agent.options.maxTokens ?? info.defaultMaxTokens ?? 0,
      }
    } catch {
      // The core has fixed budgets for a model that DSH knows nothing of.
      return {}
    }
  }

  /**
   * @param {Agent} agent
   * @param {Message[]} messages
   * @returns {Promise<Step>}
   */
  async function ask(agent, messages) {
    const chat = chats.of(agent.session)
    const due = performance.now() + config.deadlineMs
    const [limits] = await Promise.all([limitsOf(agent, chat), chat.catchUp()])
    // Asked this late, it could overtake the next step.
    if (performance.now() > due) throw new CoreError('timeout', 'Still catching up.')
    return chat.ask('host', 'step', {
      ...limits,
      events: messages.map(data => ({ type: 'user/message', time: Date.now(), data })),
      delivered: chat.history.delivered,
      compacted: chat.history.compacted,
      opens_turn: chat.opensTurn,
      subagent: chat.isSubagent,
    })
  }

  /**
   * The messages to add, or null if the session is to stop. Never rejects.
   * @param {Agent} agent
   * @param {Message[]} messages
   */
  async function serve(agent, messages) {
    const chat = chats.of(agent.session)
    try {
      for (const message of messages) chat.history.hear(message)
      await started
      const step = await within(ask(agent, messages), config.deadlineMs)
      chat.opensTurn = false
      if (step.withdraw) chat.history.withdraw()
      // A context with text counts as delivered only once it is in the log.
      if (step.receipt && !step.text) chat.history.deliver(step.receipt)
      // Every message that is held gets an answer, or the chat would seem dead.
      if (step.stopped) chat.notices.delete('stopped')
      tell(agent, [...step.notices, ...predecessors(chat)])
      if (step.stopped) return null
      if (config.projectGoals && step.receipt) {
        try {
          projectGoal(ctx.get('goals'), agent, chat.history, step.goal)
        } catch (error) {
          log(`The Goal was not updated: ${messageOf(error)}`)
        }
      }
      return step.text ? [memoryMessage(step.text, step.receipt)] : []
    } catch (error) {
      if (!chat.notices.has('away')) log(messageOf(error))
      tell(agent, [{ code: 'away', message: manifest.wording[chat.language].away }])
      return []
    }
  }

  /** @param {Agent} agent */
  async function topUp(agent) {
    if (!chats.of(agent.session).history.compacted) return
    for (const message of (await serve(agent, [])) ?? []) {
      agent.session.append('user/message', message, { surfaceOp: 'append' })
    }
  }

  // After a switch of model, only the assembly names the new one in time.
  ctx.on(
    'system-prompt/assemble',
    /** @type {(_: unknown, of: {agent?: Agent}, next: () => Promise<any>) => Promise<unknown>} */
    async (_, { agent }, next) => {
      const assembly = await next()
      const { provider, model } = { ...agent?.options, ...assembly.variables }
      if (agent) chats.of(agent.session).route = { provider, model }
      return assembly
    },
  )

  ctx.on(
    'agent/pre-step',
    /**
     * @param {{agent: Agent, messages: Message[], step: number, signal: AbortSignal}} proposed
     * @param {() => Promise<Decision>} next
     */
    async ({ agent, messages: claimed, step, signal }, next) => {
      if (claimed.some(isKnock)) return { kind: 'reject' }
      // DSH compacts in this same chain, so the others go first.
      const decision = await next()
      if (decision.kind === 'reject' || signal.aborted) return decision
      // With no input there is no turn, and a message of ours would start one.
      if (step === 1 && !decision.messages.length) return decision
      if (step === 1) chats.of(agent.session).opensTurn = true
      const added = await serve(agent, decision.messages)
      if (added) return { ...decision, messages: [...decision.messages, ...added] }
      // A rejected step drops its input. Back in the inbox, it waits without waking the agent.
      for (const message of claimed) {
        if (message.source.kind !== 'goal') agent.send(message, 'next-step', false)
      }
      return { kind: 'reject' }
    },
    { prepend: true },
  )

  // When the provider refuses a request as too long, DSH compacts and retries with no new step.
  ctx.on(
    'agent/request-error',
    /** @type {(failed: {agent: Agent}, next: () => Promise<any>) => Promise<unknown>} */
    async ({ agent }, next) => {
      const action = await next()
      if (action?.kind === 'retry') await topUp(agent).catch(error => log(messageOf(error)))
      return action
    },
    { prepend: true },
  )
}
