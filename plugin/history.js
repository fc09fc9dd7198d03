/** What a session's log says about Starkeep's part in it. The log is the plugin's only record. */

import { randomUUID } from 'node:crypto'

import { textContent, textOf } from './dsh.js'
import { isChinese, manifest, SYSTEM_LANGUAGE } from './manifest.js'

/**
 * @typedef {import('./dsh.js').Event} Event
 * @typedef {import('./dsh.js').Message} Message
 */

const KIND = 'starkeep'
// DSH's validator allows no keys of ours in a message, so the receipt travels in its id.
const ID_PREFIX = 'starkeep:'
const WITHDRAWN = '[memory withdrawn]'
const OWN_TOOLS = new Set(manifest.tools.map(tool => tool.name))

/**
 * @param {string} text
 * @param {string} [receipt]
 * @returns {Message}
 */
export const memoryMessage = (text, receipt) => ({
  id: receipt ? ID_PREFIX + receipt : randomUUID(),
  role: 'user',
  content: textContent(text),
  source: { kind: KIND, form: 'recall' },
})

/** @param {Event} event */
const receiptOf = ({ type, data }) =>
  type === 'user/message' && data.id.startsWith(ID_PREFIX) ? data.id.slice(ID_PREFIX.length) : ''

export class History {
  /** Of the last context that reached the log, or that had nothing to say. */
  delivered = ''
  /** Whether DSH has compacted since then. */
  compacted = false
  goalCleared = false
  language = SYSTEM_LANGUAGE
  /** @type {string[]} */
  contextReceipts = []
  /** @type {string[]} */
  toolReceipts = []
  /** @type {Set<string>} */
  #ownCalls = new Set()
  /** @type {{seq: number, folder: string}[]} */
  #moves
  #session
  #read = 0

  /** @param {import('./dsh.js').Session} session */
  constructor(session) {
    this.#session = session
    this.#moves = [{ seq: -1, folder: session.header.cwd ?? process.cwd() }]
  }

  /** Read what has been logged since the last time. */
  update() {
    while (this.#read < this.#session.seq) this.#note(this.#session.eventAt(this.#read++))
    return this
  }

  /** @param {Event} event */
  #note(event) {
    const { type, data, seq } = event
    if (receiptOf(event)) {
      this.contextReceipts.push(receiptOf(event))
      this.deliver(receiptOf(event))
    } else if (type === 'user/message') {
      this.hear(data)
    } else if (type === 'compaction/summary') {
      this.compacted = true
    } else if (type === 'working-directory/change') {
      if (data.cwd && data.cwd !== this.#moves.at(-1)?.folder) {
        this.#moves.push({ seq, folder: data.cwd })
      }
    } else if (type === 'goal/change') {
      this.goalCleared ||= data.operation === 'clear'
    } else if (type === 'tool/call' || type === 'tool/ptc-dispatch') {
      // A script that calls our tools may print what they gave.
      if (OWN_TOOLS.has(data.name)) this.#ownCalls.add(data.callId ?? data.parentCallId)
    } else if (this.#isOwnResult(event)) {
      const receipt = /^\{"ok":true,.*"receipt":"([\w-]+)"\}$/s.exec(textOf(data.message))?.[1]
      if (receipt) this.toolReceipts.push(receipt)
    }
  }

  /** @param {Event} event */
  #isOwnResult({ type, data }) {
    return type === 'tool/result' && this.#ownCalls.has(data.message.toolCallId)
  }

  /** @param {string} receipt */
  deliver(receipt) {
    this.delivered = receipt
    this.compacted = false
  }

  /**
   * The page's language is known only to the browser, so the person is answered in their own.
   * @param {Message} message
   */
  hear(message) {
    const text = message.source.kind === 'user' ? textOf(message) : ''
    // A picture or a number is in no language.
    if (/\p{Letter}/u.test(text)) this.language = isChinese(text) ? 'zh' : 'en'
  }

  /** The folders that the session has been in, before an event or by now. */
  folders(before = Infinity) {
    return this.#moves.filter(move => move.seq < before).map(move => move.folder)
  }

  /**
   * Take our messages and our tools' results out of the model's view. Only inside a turn: a tool's
   * result that is replaced between turns leaves a log that DSH never resumes.
   */
  withdraw() {
    const session = this.#session
    for (const seq of [...session.surface.nodes]) {
      const event = session.eventAt(seq)
      /** @type {Partial<Event>} */
      const inPlace = {
        surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq },
        sourceEventSeqs: [seq],
      }
      if (receiptOf(event)) {
        session.append('user/message', memoryMessage(WITHDRAWN), inPlace)
      } else if (this.#isOwnResult(event) && textOf(event.data.message) !== WITHDRAWN) {
        const message = { ...event.data.message, content: textContent(WITHDRAWN) }
        session.append('tool/result', { ...event.data, message }, inPlace)
      }
    }
  }
}
