/** The model's tools and their instruction. Neither ever changes, so a prefix cache holds. */

import { textContent } from './dsh.js'
import { manifest } from './manifest.js'

// After DSH's own sections.
const SECTION_ORDER = 9000

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./index.js').Plugin} plugin
 */
export function registerTools(ctx, { core, chats }) {
  const section = { name: 'starkeep', order: SECTION_ORDER, text: manifest.instruction }
  ctx.systemPrompt.section({ ...section, interpolate: false })
  for (const tool of manifest.tools) {
    ctx.tools.register({
      ...tool,
      output: {
        schema: { type: 'string' },
        render: (/** @type {unknown} */ _, /** @type {string} */ text) => textContent(text),
      },
      /**
       * @param {unknown} given
       * @param {{agent: import('./dsh.js').Agent, signal: AbortSignal}} call
       */
      async execute(given, { agent, signal }) {
        await core.arrival(signal)
        const chat = chats.of(agent.session)
        // A quote is checked against what the person said, so that has to be there first.
        await chat.catchUp()
        const result = await chat.ask('model', 'call', { tool: tool.name, arguments: given })
        if (!result.ok) throw new Error(JSON.stringify(result))
        return JSON.stringify(result)
      },
    })
  }
}
