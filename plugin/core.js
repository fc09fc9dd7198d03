/** Keeps one core within reach: the plugin's own child, or a `starkeep serve` it attaches to. */

import { join } from 'node:path'

import { CoreError, messageOf } from './core-errors.js'
import { Connection } from './core-http.js'
import { locate, userPath } from './core-paths.js'
import { coreVariables, runPython } from './core-process.js'
import { pause } from './deadlines.js'
import { pythonWithStarkeep } from './install.js'

/**
 * @typedef {import('./core-http.js').Channel} Channel
 * @typedef {import('./config.js').Settings} Settings
 * @typedef {object} Status
 * @property {'starting' | 'installing' | 'ready' | 'failed' | 'stopped'} state
 * @property {string} [code] The step of the install, or the kind of failure.
 * @property {string} [detail]
 * @typedef {ReturnType<typeof connectCore>} Core
 */

const DEFAULT_URL = 'http://127.0.0.1:18766'
const TIMING = {
  requestMs: 30_000,
  // The owner's requests include imports. A core that hangs meanwhile is found by its pulse.
  ownerMs: 600_000,
  // Long enough for a large store to be migrated.
  startMs: 300_000,
  pulseMs: 5000,
  firstRetryMs: 250,
  lastRetryMs: 60_000,
  // A failed install may have downloaded a lot, so it is not repeated as eagerly.
  reinstallMs: 600_000,
}
const MISSED_PULSES = 3
const ARRIVAL_POLL_MS = 25

/**
 * @param {Settings} config
 * @param {{log?: (message: string) => void, timing?: Partial<typeof TIMING>}} [options]
 */
export function connectCore(config, { log = () => {}, timing } = {}) {
  const times = { ...TIMING, ...timing }
  const life = new AbortController()
  let backoff = new AbortController()
  /** @type {Set<(status: Status) => unknown>} */
  const listeners = new Set()
  /** @type {Status} */
  let status = { state: 'starting' }
  /** @type {Connection | undefined} */
  let connection
  /** It is starting, or being restarted after it had worked. */
  let isComing = true

  /** @param {Status} next */
  function report(next) {
    isComing = next.state === 'starting' || (status.state === 'ready' && next.code === 'crashed')
    if (status.state === 'stopped' || JSON.stringify(next) === JSON.stringify(status)) return
    status = next
    if (next.state === 'failed') log(`${next.code}: ${next.detail}`)
    for (const listener of listeners) void tell(listener)
  }

  /**
   * A listener's fault must not end the supervisor, nor DSH.
   * @param {(status: Status) => unknown} listener
   */
  async function tell(listener) {
    try {
      await listener(status)
    } catch (error) {
      log(messageOf(error))
    }
  }

  /**
   * Offer a connection until its core stops answering, or `signal` says that it has ended.
   * @param {Connection} opened
   * @param {AbortSignal} signal
   */
  async function offer(opened, signal) {
    const close = () => {
      connection = undefined
      opened.close()
    }
    if (signal.aborted) return
    signal.addEventListener('abort', close)
    connection = opened
    report({ state: 'ready' })
    for (let missed = 0; missed < MISSED_PULSES && (await pause(times.pulseMs, signal)); ) {
      missed = (await opened.isAlive(times.pulseMs)) ? 0 : missed + 1
    }
    signal.removeEventListener('abort', close)
    close()
  }

  /** @param {string} home */
  async function attach(home) {
    const url = config.coreUrl || DEFAULT_URL
    const tokenFile = userPath(config.credentialsFile || join(home, 'server', 'tokens.json'))
    const opened = await Connection.open(url, tokenFile)
    try {
      // Another home's server on that port answers, but not to these tokens.
      await opened.request('model', 'tools', undefined, times.pulseMs)
    } catch (error) {
      opened.close()
      throw new CoreError('not_attached', `${url}: ${messageOf(error)}`)
    }
    await offer(opened, life.signal)
    throw new CoreError('not_attached', `${url} stopped answering.`)
  }

  /**
   * @param {string} python
   * @param {string} home
   */
  async function runChild(python, home) {
    const exit = new AbortController()
    /** @type {(line: string) => void} */
    let announce = () => {}
    /** @type {Promise<string>} */
    const announced = new Promise(resolve => (announce = resolve))
    const args = ['-m', 'starkeep', 'serve', '--port', '0', '--until-stdin-closes']
    const child = runPython(python, args, {
      signal: life.signal,
      env: { ...coreVariables(), STARKEEP_HOME: home },
      onLine: line => line.startsWith('{') && announce(line),
    })
    void child.ended.then(() => exit.abort())
    try {
      const line = await Promise.race([announced, pause(times.startMs, exit.signal)])
      if (typeof line === 'string') {
        const { url, token_file: tokenFile } = JSON.parse(line)
        await offer(await Connection.open(url, tokenFile), exit.signal)
      }
      if (!exit.signal.aborted) throw new CoreError('crashed', 'The core stopped answering.')
      throw new CoreError('crashed', (await child.ended).errors)
    } finally {
      child.kill()
      await child.ended
    }
  }

  async function runOnce() {
    const { home, setupPython } = await locate(config)
    if (config.coreUrl || !config.autoStartCore) return attach(home)
    const python = await pythonWithStarkeep({
      home,
      setupPython,
      pythonCommand: config.pythonCommand,
      signal: life.signal,
      onProgress: (code, detail) => report({ state: 'installing', code, detail }),
    })
    if (status.state === 'installing') report({ state: 'starting' })
    return runChild(python, home)
  }

  async function supervise() {
    for (let waitMs = times.firstRetryMs; !life.signal.aborted; ) {
      const began = performance.now()
      const error = await runOnce().catch(failure => failure)
      const wasInstalling = status.state === 'installing'
      if (performance.now() - began > times.lastRetryMs) waitMs = times.firstRetryMs
      backoff = new AbortController()
      const code = error instanceof CoreError ? error.code : 'crashed'
      report({ state: 'failed', code, detail: messageOf(error) })
      if (life.signal.aborted) return
      await pause(wasInstalling ? times.reinstallMs : waitMs, backoff.signal)
      waitMs = Math.min(waitMs * 2, times.lastRetryMs)
    }
  }

  const supervised = supervise()

  return {
    status: () => status,

    /** @param {(status: Status) => unknown} listener */
    onStatus: listener => void listeners.add(listener),

    /**
     * Waits for a core that is on its way, but not for an install or for one that keeps failing.
     * @param {AbortSignal} [signal]
     */
    async arrival(signal) {
      const patience = AbortSignal.timeout(times.requestMs)
      const until = AbortSignal.any([patience, life.signal, ...(signal ? [signal] : [])])
      while (!connection && isComing && (await pause(ARRIVAL_POLL_MS, until)));
    },

    /**
     * Rejects with the server's code, with `timeout`, or with `unavailable`.
     * @param {Channel} channel
     * @param {string} path As in `sessions/status`.
     * @param {unknown} [body] Without one, the request is a GET.
     * @returns {Promise<any>}
     */
    async request(channel, path, body) {
      const deadlineMs = channel === 'admin' ? times.ownerMs : times.requestMs
      if (connection) return connection.request(channel, path, body, deadlineMs)
      const why = status.state === 'installing' ? 'still being installed' : 'not running'
      throw new CoreError('unavailable', `Starkeep is ${why}.`)
    },

    /** @type {Connection['forward']} */
    async forward(path, request, response) {
      if (!connection) throw new CoreError('unavailable', 'Starkeep is not running.')
      await connection.forward(path, request, response)
    },

    /** After a failure, try again now. */
    retry() {
      if (status.state !== 'failed') return
      report({ state: 'starting' })
      backoff.abort()
    },

    /** Resolves once the child has ended. */
    stop() {
      report({ state: 'stopped' })
      connection = undefined
      life.abort()
      backoff.abort()
      return supervised
    },
  }
}
