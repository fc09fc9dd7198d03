/** One DSH session's traffic with the core. */

import { CoreError } from './core-errors.js'
import { History } from './history.js'
import { manifest } from './manifest.js'

/**
 * @typedef {import('./dsh.js').Event} Event
 * @typedef {import('./dsh.js').Session} Session
 * @typedef {{code: string, message: string}} Notice
 */

const FORWARDED = new Set(manifest.events)
const BATCH_CHARS = 500_000
// The core takes 32 MiB at once, and a character can be three bytes.
const MAX_BATCH_CHARS = 9_000_000

/**
 * The events in their order, without the largest of them where that is needed to send the rest.
 * @param {Map<Event, number>} sizes
 */
function sendable(sizes) {
  let room = MAX_BATCH_CHARS
  const smallestFirst = [...sizes].sort(([, one], [, other]) => one - other)
  const kept = new Set(smallestFirst.filter(([, size]) => (room -= size) >= 0).map(([it]) => it))
  return [...sizes.keys()].filter(event => kept.has(event))
}

export class Chat {
  /** @type {Map<string, Notice>} What the person has been told, and that still holds. */
  notices = new Map()
  /** @type {import('./dsh.js').Route} Of the latest step. */
  route = {}
  /** The core has not yet heard that this turn began, and so not reset its limits. */
  opensTurn = false
  #core
  #history
  #parent
  /** The first event that the core may not have. It starts over with DSH: repeats are harmless. */
  #cursor
  /** How many folders the session had been in when it was last opened in the core. */
  #opened = 0
  /** @type {Promise<void>} */
  #sending = Promise.resolve()

  /**
   * @param {import('./core.js').Core} core
   * @param {Session} session
   * @param {Chat} [parent] If it is loaded.
   */
  constructor(core, session, parent) {
    this.session = session
    this.#core = core
    this.#history = new History(session)
    this.#parent = parent
    this.#cursor = session.inheritedEventCount
  }

  get history() {
    return this.#history.update()
  }

  /** Never throws, so that a failure can be told in it. */
  get language() {
    return this.#history.language
  }

  get isSubagent() {
    return this.session.header.origin === 'subagent'
  }

  /** Whether the log has something that the core may not. */
  get isBehind() {
    for (let seq = this.#cursor; seq < this.session.seq && !this.isSubagent; seq++) {
      if (FORWARDED.has(this.session.eventAt(seq).type)) return true
    }
    return false
  }

  /**
   * @param {import('./core-http.js').Channel} channel
   * @param {string} route
   * @param {object} [body]
   */
  ask(channel, route, body) {
    const { history, session } = this
    const where = { session: session.id, folders: history.folders(), language: history.language }
    return this.#core.request(channel, `dsh/${route}`, { ...where, ...body })
  }

  /** Bring the core up to date with the log. After a failure, the next call makes up for it. */
  catchUp() {
    const send = () => this.#send()
    this.#sending = this.#sending.then(send, send)
    return this.#sending
  }

  async checkpoint() {
    await this.catchUp()
    if (!this.isSubagent) await this.ask('host', 'checkpoint')
  }

  async #send() {
    await this.#open()
    // Its prompts are not the person's, and what it found comes back in its parent's log.
    if (this.isSubagent) return
    for (const end = this.session.seq; ; ) {
      const { events, next, isLast } = this.#batch(end)
      if (events.length) {
        const folders = this.history.folders(this.#cursor)
        const edited = events.flatMap(event => this.#editedBy(event))
        await this.ask('host', 'events', { folders, events, edited }).catch(error => {
          // Sent again it would fail again, and hold up everything after it.
          if (!(error instanceof CoreError && error.code === 'too_large')) throw error
        })
      }
      this.#cursor = next
      if (isLast) return
    }
  }

  async #open() {
    const { history, session } = this
    const moves = history.folders().length
    if (moves === this.#opened) return
    const receipts = [...history.contextReceipts, ...history.toolReceipts]
    const parent = session.header.parentSession
    await this.#parent?.catchUp()
    this.#parent = undefined
    if (parent || receipts.length) {
      const origin = { parent, has_history: Boolean(session.header.isSeeded) }
      await this.ask('host', 'open', { ...origin, delivered: history.delivered, receipts })
    }
    this.#opened = moves
  }

  /**
   * A tool's result means nothing without its call, so the cursor never rests inside a step.
   * @param {number} end
   */
  #batch(end) {
    /** @type {Map<Event, number>} */
    const sizes = new Map()
    let [next, chars, isInStep] = [this.#cursor, 0, false]
    for (let seq = next; seq < end && (isInStep || chars < BATCH_CHARS); seq++) {
      const event = this.session.eventAt(seq)
      if (FORWARDED.has(event.type)) {
        // The stream is the same answer again, token by token.
        const slim = { ...event, data: { ...event.data, stream: undefined } }
        const size = JSON.stringify(slim).length
        sizes.set(slim, size)
        chars += size
      }
      if (event.type === 'step/start') isInStep = true
      if (event.type === 'step/end' || event.type === 'turn/end') isInStep = false
      if (!isInStep) next = seq + 1
    }
    return { events: sendable(sizes), next, isLast: isInStep || next >= end }
  }

  /**
   * The ids of the messages that the person replaced with this one.
   * @param {Event} event
   * @returns {string[]}
   */
  #editedBy({ type, data, surfaceOp, sourceEventSeqs = [] }) {
    if (type !== 'user/message' || data.source.kind !== 'user' || surfaceOp === 'append') return []
    return sourceEventSeqs
      .map(seq => this.session.eventAt(seq).data)
      .flatMap(old => old.message?.id ?? old.id ?? [])
  }
}

export class Chats {
  /** @type {Map<string, Chat>} */
  #byId = new Map()
  #core

  /** @param {import('./core.js').Core} core */
  constructor(core) {
    this.#core = core
  }

  /** @param {Session} session */
  of(session) {
    let chat = this.#byId.get(session.id)
    if (chat?.session !== session) {
      chat = new Chat(this.#core, session, this.#byId.get(session.header.parentSession ?? ''))
      this.#byId.set(session.id, chat)
    }
    return chat
  }

  /** @param {Session} session */
  drop(session) {
    const chat = this.#byId.get(session.id)
    this.#byId.delete(session.id)
    return chat
  }

  all() {
    return [...this.#byId.values()]
  }
}
