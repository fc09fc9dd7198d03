// Does for the tests what a person does in DSH's web page, through the services that the page uses.

import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { inspect } from 'node:util'

export const inject = ['agents']

const agentOptions = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
const never = new AbortController().signal

/** @param {string} text */
const typed = text => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

/** @type {(agent: any, type: string) => any[]} */
const eventsOf = (agent, type) =>
  agent.session.snapshotEvents().filter((/** @type {any} */ e) => e.type === type)

/** @param {any} ctx */
export function apply(ctx) {
  /** @type {Record<string, (agent: any, given: any) => unknown>} */
  const actions = {
    async create(_, { session, cwd, maxTokens }) {
      const options = { ...agentOptions, ...(maxTokens && { maxTokens }) }
      await ctx.agents.create({ sessionId: session, meta: { cwd }, agentOptions: options })
    },
    async say(agent, { text }) {
      if (!agent) return null
      agent.followup(typed(text))
      await agent.whenIdle()
      return eventsOf(agent, 'turn/end').at(-1).data.reason.kind
    },
    async fork(agent, { turns }) {
      const { session } = agent
      const count = eventsOf(agent, 'turn/end').at((turns ?? 0) - 1).seq + 1
      const sessionId = `session-${randomUUID()}`
      await ctx.agents.create({
        sessionId,
        seed: session.snapshotEvents(0, count),
        inheritedEventCount: count,
        meta: { cwd: session.header.cwd, parentSession: session.id, isSeeded: true },
        agentOptions,
      })
      return sessionId
    },
    edit(agent, { old, text }) {
      const { seq } = eventsOf(agent, 'user/message').find(e => e.data.content[0].text === old)
      agent.session.append('user/message', typed(text), {
        surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq },
        sourceEventSeqs: [seq],
      })
    },
    inject(agent, { id, text }) {
      const message = { ...typed(text), id, source: { kind: 'starkeep', form: 'recall' } }
      agent.session.append('user/message', message, { surfaceOp: 'append' })
    },
    move: (agent, { cwd }) => ctx.get('workingDirectory').set(agent, cwd),
    flush: agent => ctx.get('sessions').flush(agent.session),
    command: async (agent, { line }) =>
      (await ctx.get('commands').execute(agent, line, [], never)).result,
    compact: async agent => Boolean(await ctx.get('compaction').compactNow(agent, never)),
    events: (agent, { type }) => eventsOf(agent, type),
    goal: agent => ctx.get('goals').get(agent),
    editGoal(agent, { objective }) {
      const { id, revision } = ctx.get('goals').get(agent)
      ctx.get('goals').edit(agent, { id, revision }, { objective })
    },
  }
  const server = createServer(async (request, response) => {
    try {
      /** @type {any} */
      const body = await json(request)
      const value = await actions[String(request.url).slice(1)](ctx.agents.get(body.session), body)
      response.end(JSON.stringify({ value }))
    } catch (error) {
      response.end(JSON.stringify({ error: inspect(error) }))
    }
  })
  server.listen(0, '127.0.0.1', () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
    writeFileSync(String(process.env.PROBE_PORT_FILE), String(port))
  })
  ctx.effect(() => () => server.close())
}
