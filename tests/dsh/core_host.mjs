/** A stand-in for DSH. Each line of input is a call on the core, and gets one line back. */

import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const [folder, config, timing] = process.argv.slice(2)
const load = (/** @type {string} */ name) => import(pathToFileURL(`${folder}/plugin/${name}`).href)
const validate = (await load('config.js')).Config['~standard'].validate
const { connectCore } = await load('core.js')
const { likelyPythons } = await load('install-pythons.js')

const core = connectCore(validate(JSON.parse(config)).value, { timing: JSON.parse(timing) })
/** @type {unknown[]} */
const statuses = []
/** @type {unknown[]} */
const changes = []
core.onStatus((/** @type {unknown} */ status) => statuses.push(status))
core.onStatus(() => Promise.reject(new Error('A faulty listener does no harm.')))

const calls = {
  ...core,
  validate,
  likelyPythons,
  statuses: () => statuses,
  changes: () => changes,
  ready: () => core.ready.then(core.status),
  listen() {
    const hear = (/** @type {unknown} */ change) => changes.push(change)
    void core.stream('admin', 'changes', {}, hear, new AbortController().signal)
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line)
  const refused = (/** @type {{code: string}} */ error) => ({ refused: error.code })
  console.log(JSON.stringify((await Promise.resolve(calls[name](...args)).catch(refused)) ?? null))
}
await core.stop()
