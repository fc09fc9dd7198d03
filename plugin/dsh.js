/**
 * The shapes of DSH 0.2 that the plugin uses. DSH publishes types only for an older API.
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {string} role
 * @property {{type: string, text?: string}[]} content
 * @property {{kind: string, form?: string}} source
 *
 * @typedef {object} Event
 * @property {string} type
 * @property {number} seq
 * @property {number} time
 * @property {any} data
 * @property {'append' | {op: 'replace', startSeq: number, endSeq: number}} [surfaceOp]
 * @property {readonly number[]} [sourceEventSeqs]
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {number} seq That of the next event.
 * @property {number} inheritedEventCount
 * @property {{cwd?: string, isSeeded?: boolean, parentSession?: string, origin?: string}} header
 * @property {{nodes: readonly number[]}} surface What the model still sees.
 * @property {(seq: number) => Event} eventAt
 * @property {(type: string, data: unknown, options: Partial<Event>) => Event} append
 *
 * @typedef {{provider?: string, model?: string}} Route
 *
 * @typedef {object} Agent
 * @property {Session} session
 * @property {() => Promise<void>} whenIdle
 * @property {{nextStep: Message[]}} inbox
 * @property {Route & {maxTokens?: number}} options
 * @property {(message: Message, target: 'next-step', wakeup: boolean) => void} send
 *
 * @typedef {{kind: 'reject'} | {kind: 'enter', messages: Message[]}} Decision
 *
 * @typedef {any} Context DSH's dependency container, whose services differ by profile.
 */

/** @param {Pick<Message, 'content'>} message */
export const textOf = message => message.content.map(block => block.text ?? '').join('')

/** @param {string} text */
export const textContent = text => [{ type: 'text', text }]
