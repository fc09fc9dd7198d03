/** Where things are. */

import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

import { CoreError } from './core-errors.js'

export const PACKAGE = fileURLToPath(new URL('..', import.meta.url))

/**
 * A relative path starts at the user's home, never at whichever project DSH was started in.
 * @param {string} path
 */
export const userPath = path => resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'))

export const dshHome = () => userPath(process.env.DSH_HOME?.trim() || '.dsh')

/**
 * The Starkeep home, and the Python that `starkeep setup dsh` ran in, if it did.
 * @param {import('./config.js').Settings} config
 * @returns {Promise<{home: string, setupPython?: string}>}
 */
export async function locate(config) {
  const record = join(dshHome(), 'starkeep.json')
  const setup = await readFile(record, 'utf8').then(JSON.parse, () => ({})).catch(() => {
    throw new CoreError('setup_again', `${record} is damaged. Delete it first.`)
  })
  const home = config.home || process.env.STARKEEP_HOME || setup.home || '.starkeep'
  return { home: userPath(home), setupPython: setup.python }
}
