/** Serves the right-hand tab. The browser gets its page and its state, and never a token. */

import { readFile } from 'node:fs/promises'

import { messageOf } from './core-errors.js'

/**
 * @typedef {object} Panel
 * @property {(sessionId: string) => Promise<object>} state
 * @property {(sessionId: string) => Promise<{sessionId: string}>} handOff
 * @property {(sessionId: string) => Promise<unknown>} goOn
 * @typedef {import('node:http').IncomingMessage} Request
 * @typedef {import('node:http').ServerResponse} Response
 */

const PREFIX = '/starkeep'
const FILES = new Map([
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
    async 'GET /state'(session) {
      const status = core.status()
      try {
        return { core: status, panel: status.state === 'ready' ? await panel.state(session) : null }
      } catch (error) {
        return { core: core.status(), panel: null, error: messageOf(error) }
      }
    },
    'POST /hand-off': session => panel.handOff(session),
    'POST /go-on': session => panel.goOn(session),
    'POST /retry': () => core.retry(),
  }

  /**
   * @param {Request} request
   * @returns {Promise<[status: number, type: string, body: string]>}
   */
  async function answer(request) {
    const url = new URL(request.url ?? '', 'http://localhost')
    const route = `${request.method} ${url.pathname.slice(PREFIX.length)}`
    const [file, type] = FILES.get(route) ?? []
    if (file && type) {
      return [200, type, await readFile(new URL(`tab/${file}`, import.meta.url), 'utf8')]
    }
    const action = actions[route]
    if (!action) return json(404, { error: 'There is no such page.' })
    return json(200, (await action(url.searchParams.get('session') ?? '')) ?? {})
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
      const [status, type, body] = await answer(request).catch(error =>
        json(500, { error: messageOf(error) }),
      )
      response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body)
    }
    web.effect(() => web.webServer.register({ kind: 'prefix', path: PREFIX, handler }))
  })
}

/**
 * @param {number} status
 * @param {unknown} value
 * @returns {[number, string, string]}
 */
const json = (status, value) => [status, 'application/json', JSON.stringify(value)]
