/** Has the chat's own model answer the core's request about the turn that just ended. */

import { textContent } from './dsh.js'

const TIMEOUT_MS = 120_000

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./chat.js').Chat} chat
 */
export async function distil(ctx, chat) {
  const request = await chat.ask('host', 'distil-request')
  if (!request) return
  const stream = ctx.llm.stream({
    ...chat.route,
    system: request.system,
    messages: [{ role: 'user', content: textContent(request.prompt) }],
    maxTokens: request.max_tokens,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
  let text = ''
  for await (const chunk of stream) {
    if (chunk.type === 'text-delta') text += chunk.text
    if (chunk.type === 'finish' && chunk.reason.failure) {
      throw new Error(`The model did not distil: ${chunk.reason.failure.message}`)
    }
  }
  await chat.ask('host', 'distil-answer', { request_id: request.id, text })
}
