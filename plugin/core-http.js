/** Speaking HTTP to one running core. */

import { readFile } from 'node:fs/promises'
import http from 'node:http'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'

import { CoreError, messageOf } from './core-errors.js'

/** @typedef {'model' | 'host' | 'admin'} Channel */

export class Connection {
  // Its own agent, since the global one may be set to use a proxy.
  #agent = new http.Agent({ keepAlive: true, noDelay: true, timeout: 300_000 })
  #port
  #tokens

  /**
   * @param {number} port
   * @param {Record<Channel, string>} tokens
   */
  constructor(port, tokens) {
    this.#port = port
    this.#tokens = tokens
  }

  /**
   * @param {string} url
   * @param {string} tokenFile
   */
  static async open(url, tokenFile) {
    const port = loopbackPort(url)
    // The parser's own message would quote the tokens.
    const tokens = await readFile(tokenFile, 'utf8').then(JSON.parse).catch(() => null)
    if (![tokens?.model, tokens?.host, tokens?.admin].every(token => typeof token === 'string')) {
      throw new CoreError('not_attached', `${tokenFile} is not a Starkeep token file.`)
    }
    return new Connection(port, tokens)
  }

  /**
   * A POST, or a GET if there is no body.
   * @param {Channel} channel
   * @param {string} path
   * @param {unknown} body
   * @param {number} deadlineMs
   */
  request(channel, path, body, deadlineMs) {
    return this.#json(`/v1/${channel}/${path}`, this.#authorize(channel), body, deadlineMs)
  }

  /** @param {number} deadlineMs */
  isAlive(deadlineMs) {
    return this.#json('/health', {}, undefined, deadlineMs).then(() => true, () => false)
  }

  /**
   * Passes a browser's request on as the owner's, and streams the answer back.
   * @param {string} path
   * @param {http.IncomingMessage} request
   * @param {http.ServerResponse} response
   */
  async forward(path, request, response) {
    const left = new AbortController()
    response.once('close', () => response.writableFinished || left.abort())
    const payload = request.method === 'POST' ? await text(request) : undefined
    const answer = await this.#send(path, this.#authorize('admin'), payload, left.signal)
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders()
    await pipeline(answer, response)
  }

  close() {
    this.#agent.destroy()
  }

  /** @param {Channel} channel */
  #authorize(channel) {
    return { authorization: `Bearer ${this.#tokens[channel]}` }
  }

  /**
   * @param {string} path
   * @param {http.OutgoingHttpHeaders} headers
   * @param {unknown} body
   * @param {number} deadlineMs
   * @returns {Promise<any>}
   */
  async #json(path, headers, body, deadlineMs) {
    const signal = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs)))
    let response, answer
    try {
      response = await this.#send(path, headers, JSON.stringify(body), signal)
      answer = JSON.parse(await text(response))
    } catch (error) {
      throw signal.aborted
        ? new CoreError('timeout', `Starkeep did not answer within ${deadlineMs} ms.`)
        : new CoreError('unavailable', `Starkeep did not answer: ${messageOf(error)}`)
    }
    if (response.statusCode !== 200) {
      const { code = 'error', message = 'Starkeep refused.' } = answer?.error ?? {}
      throw new CoreError(code, message)
    }
    return answer
  }

  /**
   * @param {string} path
   * @param {http.OutgoingHttpHeaders} headers
   * @param {string | undefined} payload
   * @param {AbortSignal} signal
   * @returns {Promise<http.IncomingMessage>}
   */
  #send(path, headers, payload, signal) {
    const options = {
      host: '127.0.0.1',
      port: this.#port,
      agent: this.#agent,
      method: payload === undefined ? 'GET' : 'POST',
      path,
      headers: { ...headers, 'content-type': 'application/json' },
      signal,
    }
    return new Promise((resolve, reject) => {
      http.request(options, resolve).on('error', reject).end(payload)
    })
  }
}

/** @param {string} address */
function loopbackPort(address) {
  const url = URL.canParse(address) ? new URL(address) : null
  if (url?.protocol !== 'http:' || !['127.0.0.1', 'localhost'].includes(url.hostname)) {
    throw new CoreError('not_loopback', 'coreUrl must be http://127.0.0.1:PORT.')
  }
  return Number(url.port || 80)
}
