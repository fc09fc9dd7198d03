/** Running Python apart from DSH's keys and from the user's project. */

import { spawn } from 'node:child_process'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'

const SYSTEM = new RegExp(
  '^(PATH|PATHEXT|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|TEMP|TMP|XDG_\\w+' +
    '|LD_LIBRARY_PATH|PYTHONUSERBASE|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|USERNAME|USERPROFILE' +
    '|HOMEDRIVE|HOMEPATH|APPDATA|LOCALAPPDATA|PROGRAMDATA|PROCESSOR_\\w+|GIT_CONFIG_NOSYSTEM)$',
  'i',
)
const NETWORK = '(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)'
const DOWNLOADS = new RegExp(
  `^(PIP_\\w+|NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG)|${NETWORK}` +
    '|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS)$',
  'i',
)
const CORE = new RegExp(`^(STARKEEP_(EMBEDDING_\\w+|DATABASE_URL)|${NETWORK})$`, 'i')
const KEPT_ERROR_CHARS = 2000
// The core gives a running request 3 s.
const GRACE_MS = 4000

/** The core's own settings, and what it needs to reach an embedding endpoint. */
export const coreVariables = () =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      CORE.test(name) && value ? [[name, value]] : [],
    ),
  )

/**
 * Every program run this way ends when its standard input closes, so none outlives DSH.
 * @param {string} python An absolute path.
 * @param {string[]} args
 * @param {object} options
 * @param {AbortSignal} options.signal
 * @param {(line: string) => void} options.onLine
 * @param {Record<string, string>} [options.env]
 * @param {boolean} [options.downloads] Whether it gets what pip and npm need to download.
 */
export function runPython(python, args, { signal, onLine, env, downloads = false }) {
  signal.throwIfAborted()
  const passed = Object.entries(process.env).filter(
    ([name]) => SYSTEM.test(name) || (downloads && DOWNLOADS.test(name)),
  )
  // -P keeps the working directory off the import path. Pythons older than 3.11 refuse it.
  const child = spawn(python, ['-P', ...args], {
    cwd: dirname(python),
    env: { ...Object.fromEntries(passed), PYTHONUTF8: '1', ...env },
    windowsHide: true,
    // A group of its own: Ctrl+C is DSH's to handle, and it still has messages to save then.
    detached: process.platform !== 'win32',
  })
  const kill = () => void child.kill('SIGKILL')
  const end = () => {
    child.stdin.destroy()
    setTimeout(kill, GRACE_MS).unref()
  }
  let errors = ''
  /** @type {Promise<{ok: boolean, errors: string}>} */
  const ended = new Promise(resolve => {
    child.on('error', error => resolve({ ok: false, errors: error.message }))
    child.on('close', (code, cause) => {
      resolve({ ok: code === 0, errors: errors.trim() || `Python ended with ${code ?? cause}.` })
    })
  })
  child.stdin.on('error', () => {})
  child.stderr.setEncoding('utf8').on('data', chunk => {
    errors = (errors + chunk).slice(-KEPT_ERROR_CHARS)
  })
  createInterface({ input: child.stdout }).on('line', onLine)
  signal.addEventListener('abort', end)
  return { kill, ended: ended.finally(() => signal.removeEventListener('abort', end)) }
}
