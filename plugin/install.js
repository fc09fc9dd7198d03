/** Finding a Python that has this version of Starkeep, or making one. */

import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { lstat, readdir, readFile, utimes } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'

import { CoreError } from './core-errors.js'
import { PACKAGE, userPath } from './core-paths.js'
import { runPython } from './core-process.js'
import { likelyPythons, onPath } from './install-pythons.js'

const PROBE_MS = 30_000
const HELPER = join(PACKAGE, 'plugin', 'install.py')
const VENV_PYTHON = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'

/**
 * @typedef {object} Search
 * @property {string} home
 * @property {string} pythonCommand
 * @property {string} [setupPython]
 * @property {AbortSignal} signal
 * @property {(step: string, detail: string) => void} onProgress
 * @typedef {{python: string, starkeep: string | null, canBuild: boolean}} Found
 */

/**
 * @param {Search} search
 * @returns {Promise<string>} The interpreter's path.
 */
export async function pythonWithStarkeep(search) {
  const { home, pythonCommand, setupPython, signal } = search
  /** @type {{version: string}} */
  const { version } = JSON.parse(await readFile(join(PACKAGE, 'package.json'), 'utf8'))
  /** @type {Found[]} */
  const others = []

  /** @param {string[]} candidates */
  async function firstMatch(candidates) {
    for (const candidate of candidates) {
      const found = await probe(candidate, signal)
      if (found?.starkeep === version) return found.python
      if (found) others.push(found)
    }
  }

  const machine = { platform: process.platform, env: process.env, userHome: homedir() }
  const named = /[\\/]/.test(pythonCommand)
    ? [userPath(pythonCommand)]
    : onPath(pythonCommand, machine)
  const chosen = await firstMatch(pythonCommand ? named : setupPython ? [setupPython] : [])
  if (chosen) return chosen
  if (pythonCommand && !others.length) {
    throw new CoreError('bad_python', `${pythonCommand} is not Python 3.11 or newer.`)
  }
  // A plugin that `starkeep setup dsh` linked is part of an installed package, and has no source.
  if (!existsSync(join(PACKAGE, 'pyproject.toml'))) {
    throw new CoreError('setup_again', `No Python with Starkeep ${version} was found.`)
  }

  const runtime = join(home, 'runtime', await sourceDigest())
  const built = join(runtime, VENV_PYTHON)
  if (await markUsed(runtime)) {
    if ((await probe(built, signal))?.starkeep === version) return built
  }
  const installed = pythonCommand ? undefined : await firstMatch(likelyPythons(machine))
  if (installed) return installed

  const base = others.find(found => found.canBuild)
  if (!others.length) throw new CoreError('no_python', 'No Python 3.11 or newer was found.')
  if (!base) throw new CoreError('no_venv', `${others[0].python} has no ensurepip module.`)
  await build(base.python, runtime, search)
  return built
}

/**
 * @param {string} python
 * @param {AbortSignal} signal
 * @returns {Promise<Found | undefined>}
 */
async function probe(python, signal) {
  // Windows' app aliases can be run and `lstat`ed, but not `stat`ed.
  if (!(await lstat(python).catch(() => null))) return undefined
  let answer = ''
  try {
    const { ended } = runPython(python, [HELPER, 'probe'], {
      signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]),
      onLine: line => (answer = line),
    })
    return (await ended).ok ? JSON.parse(answer) : undefined
  } catch {
    signal.throwIfAborted()
    return undefined
  }
}

/**
 * @param {string} python
 * @param {string} runtime
 * @param {Search} search
 */
async function build(python, runtime, { signal, onProgress }) {
  onProgress('environment', '')
  const { ok, errors } = await runPython(python, [HELPER, 'build', PACKAGE, runtime], {
    signal,
    downloads: true,
    onLine(line) {
      const [step, ...words] = line.split(' ')
      onProgress(step, withoutPasswords(words.join(' ')))
    },
  }).ended
  if (!ok) throw new CoreError('install_failed', withoutPasswords(errors))
}

/** Two commits can share a version number, so a runtime is named after the source itself. */
async function sourceDigest() {
  const files = ['package.json', 'pyproject.toml', join('dashboard', 'package-lock.json')]
  for (const folder of ['src', join('dashboard', 'src')]) {
    const names = await readdir(join(PACKAGE, folder), { recursive: true })
    const sources = names.filter(name => !name.includes('__pycache__'))
    files.push(...sources.sort().map(name => join(folder, name)))
  }
  const read = (/** @type {string} */ file) => readFile(join(PACKAGE, file)).catch(() => '')
  const hash = createHash('sha256')
  for (const file of files) hash.update(file).update(await read(file))
  return hash.digest('hex').slice(0, 12)
}

/**
 * False unless its build finished. The date keeps a later build from clearing it away.
 * @param {string} runtime
 */
function markUsed(runtime) {
  const now = new Date()
  return utimes(join(runtime, 'ready'), now, now).then(() => true, () => false)
}

/**
 * The address of a proxy or an index may hold a login, and pip's output is shown in the tab.
 * @param {string} text
 */
const withoutPasswords = text => text.replace(/\/\/[^\s/]+@/g, '//')
