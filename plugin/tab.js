/**
 * Serves the right-hand tab: the core's dashboard, or a page that waits for the core.
 * The browser never gets a token.
 */

import { readFile } from 'node:fs/promises'

import { CoreError, messageOf } from './core-errors.js'

/**
 * @typedef {object} Panel
 * @property {(sessionId: string) => Promise<object>} state
 * @property {(sessionId: string) => Promise<{sessionId: string}>} handOff
 * @property {(sessionId: string) => Promise<unknown>} goOn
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
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
}

/**
 * @param {any} ctx
 * @param {import('./core.js').Core} core
 * @param {Panel} panel
 */
export function registerPanel(ctx, core, panel) {
  /** @type {Record<string, ((session: string) => unknown) | undefined>} */
  const actions = {
    'GET /core': () => core.status(),
    'GET /chat': session => panel.state(session),
    'POST /hand-off': session => panel.handOff(session),
    'POST /go-on': session => panel.goOn(session),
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
  const problem = { code: error instanceof CoreError ? error.code : 'error', message: messageOf(error) }
  send(response, status, 'application/json', JSON.stringify({ error: problem }))
}
