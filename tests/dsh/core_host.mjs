/** A stand-in for DSH. Each line of input is a call on the core, and gets one line back. */

import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const [folder, config, timing] = process.argv.slice(2)
const load = (/** @type {string} */ name) => import(pathToFileURL(`${folder}/plugin/${name}`).href)
const validate = (await load('config.js')).Config['~standard'].validate
const { Chat } = await load('chat.js')
const { connectCore } = await load('core.js')
const { likelyPythons } = await load('install-pythons.js')

const core = connectCore(validate(JSON.parse(config)).value, { timing: JSON.parse(timing) })
/** @type {unknown[]} */
const statuses = []
core.onStatus((/** @type {unknown} */ status) => statuses.push(status))
core.onStatus(() => Promise.reject(new Error('A faulty listener does no harm.')))
const settled = new Promise(resolve => {
  core.onStatus((/** @type {{state: string}} */ { state }) => {
    if (state !== 'starting' && state !== 'installing') resolve(undefined)
  })
})

const calls = {
  ...core,
  validate,
  likelyPythons,
  statuses: () => statuses,
  ready: () => settled.then(core.status),
  /**
   * @param {string} cwd
   * @param {object[]} events
   */
  catchUp(cwd, events) {
    const log = { seq: events.length, eventAt: (/** @type {number} */ seq) => events[seq] }
    return new Chat(core, { id: 'monday', header: { cwd }, inheritedEventCount: 0, ...log }).catchUp()
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line)
  const refused = (/** @type {{code: string}} */ error) => ({ refused: error.code })
  console.log(JSON.stringify((await Promise.resolve(calls[name](...args)).catch(refused)) ?? null))
}
await core.stop()
