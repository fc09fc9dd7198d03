/**
 * Serves the right-hand tab: the core's dashboard, or a page that waits for the core.
 * The browser never gets a token.
 */

import { readFile } from 'node:fs/promises'

import { CoreError, messageOf } from './core-errors.js'
import { handOff, requeue } from './handoff.js'

/**
 * @typedef {import('node:http').IncomingMessage} Request
 * @typedef {import('node:http').ServerResponse} Response
 */

const PREFIX = '/starkeep'
const OF_THE_CORE = /^(GET \/(assets\/[\w.-]+)?|(GET|POST) \/v1\/admin\/[\w/-]+)$/
const WAITING = new Map([
  ['GET /', ['index.html', 'text/html']],
  ['GET /page.css', ['page.css', 'text/css']],
  ['GET /page.js', ['page.js', 'text/javascript']],
  ['GET /words.js', ['words.js', 'text/javascript']],
])
// The tab has the core's status and the fence for these.
const SHOWN_OTHERWISE = new Set(['away', 'stopped'])
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
}

/**
 * @param {import('./dsh.js').Context} ctx
 * @param {import('./index.js').Plugin} plugin
 */
export function registerTab(ctx, { core, chats }) {
  /** @param {string} sessionId */
  async function chatOf(sessionId) {
    // The page can show a session that DSH has not loaded since its restart.
    const agent =
      ctx.agents.get(sessionId) ?? (await ctx.get('sessionController').resolveAgent(sessionId))
    if (!agent.session) throw agent.error
    return chats.of(agent.session)
  }

  /** @type {Record<string, ((sessionId: string) => unknown) | undefined>} */
  const actions = {
    'GET /core': () => core.status(),
    'GET /chat': async sessionId => {
      const chat = await chatOf(sessionId)
      const notices = [...chat.notices.values()].filter(({ code }) => !SHOWN_OTHERWISE.has(code))
      return { folder: chat.history.folders().at(-1), notices }
    },
    'POST /hand-off': async sessionId => handOff(ctx, await chatOf(sessionId)),
    'POST /go-on': async sessionId => {
      const reply = await (await chatOf(sessionId)).ask('admin', 'command', { line: 'go-on' })
      requeue(ctx.agents.get(sessionId), reply.resend)
    },
    'POST /retry': () => core.retry(),
  }

  /**
   * @param {Request} request
   * @param {Response} response
   */
  async function answer(request, response) {
    const url = new URL(request.url ?? '', 'http://localhost')
    const path = url.pathname.slice(PREFIX.length)
    const route = `${request.method} ${path}`
    const [file, type] = WAITING.get(route) ?? []
    const isOfTheCore = OF_THE_CORE.test(route)
    if (isOfTheCore && (!file || core.status().state === 'ready')) {
      return core.forward(path, request, response)
    }
    if (file && type) {
      return send(response, 200, type, await readFile(new URL(`waiting/${file}`, import.meta.url)))
    }
    const action = actions[route]
    if (!action) return refuse(response, 404, new CoreError('not_found', 'There is no such page.'))
    const result = await action(url.searchParams.get('session') ?? '')
    send(response, 200, 'application/json', JSON.stringify(result ?? {}))
  }

  ctx.inject(['webServer', 'connection'], (/** @type {any} */ web) => {
    /**
     * @param {Request} request
     * @param {Response} response
     */
    async function handler(request, response) {
      // DSH leaves a plugin's routes open to anyone who can reach its port.
      const rejection = web.connection.requestRejection(request)
      if (rejection) return void response.writeHead(rejection, HEADERS).end()
      await answer(request, response).catch(error => refuse(response, 502, error))
    }
    web.effect(() => web.webServer.register({ kind: 'prefix', path: PREFIX, handler }))
  })
}

/**
 * @param {Response} response
 * @param {number} status
 * @param {string} type
 * @param {string | Buffer} body
 */
function send(response, status, type, body) {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body)
}

/**
 * In the shape of the core's own refusals.
 * @param {Response} response
 * @param {number} status
 * @param {unknown} error
 */
function refuse(response, status, error) {
  if (response.headersSent) return void response.destroy()
  const code = error instanceof CoreError ? error.code : 'error'
  const problem = { code, message: messageOf(error) }
  send(response, status, 'application/json', JSON.stringify({ error: problem }))
}
