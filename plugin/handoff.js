/** The two ways out of a stopped session: a new, empty one on the same task, or going on. */

import { randomUUID } from 'node:crypto'

import { textContent, textOf } from './dsh.js'
import { memoryMessage } from './history.js'

const KNOCK = '[new chat]'

/**
 * DSH lists a session only once it has had a turn. This opens one, to be refused unsent.
 * @param {import('./dsh.js').Message} message
 */
export const isKnock = message => message.source.kind === 'starkeep' && textOf(message) === KNOCK

/**
 * DSH empties the inbox when it exits, and then only the core has the input that was held.
 * @param {import('./dsh.js').Agent} agent
 * @param {{message_id: string, text: string}[]} held
 */
export function requeue(agent, held) {
  for (const { message_id: id, text } of held) {
    if (agent.inbox.nextStep.some(message => message.id === id)) continue
    const message = { id, role: 'user', content: textContent(text), source: { kind: 'user' } }
    agent.send(message, 'next-step', false)
  }
}

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./chat.js').Chat} chat
 * @returns {Promise<{sessionId: string, text: string}>}
 */
export async function handOff(ctx, chat) {
  const sessionId = `session-${randomUUID()}`
  await chat.catchUp()
  // The core goes first, so that its failure leaves no chat without a task in the person's list.
  const { text } = await chat.ask('admin', 'hand-off', { name: sessionId })
  const cwd = chat.history.folders().at(-1)
  const page = ctx.get('sessionController')
  if (page) {
    /** @type {{id: string, path: string}[]} */
    const workspaces = ctx.get('workspaceRegistry').list()
    const workspaceId = workspaces.find(workspace => workspace.path === cwd)?.id
    await page.create({ sessionId, ...(workspaceId ? { workspaceId } : { cwd }) })
  } else {
    const agentOptions = ctx.agents.get(chat.session.id).options
    await ctx.agents.create({ sessionId, meta: { cwd }, agentOptions })
  }
  const agent = ctx.agents.get(sessionId)
  agent.followup(memoryMessage(KNOCK))
  await agent.whenIdle()
  return { sessionId, text }
}
