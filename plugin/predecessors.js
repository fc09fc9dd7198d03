/** The two plugins that Starkeep replaces. */

import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

import { manifest } from './manifest.js'

const PACKAGES = ['dsh-memory-nebula', 'dsh-memory-framework']

export const nebulaFile = () =>
  resolve(process.env.DSH_MEMORY_NET_DIR || join(homedir(), '.dsh', 'memory-net'), 'graph.json')

/**
 * Gives the notices for the first chat in which the person speaks, and for no other.
 * @param {import('./dsh.js').Context} ctx
 */
export function predecessorNotices(ctx) {
  /** @type {import('./chat.js').Chat | undefined} */
  let first
  /** @type {import('./chat.js').Notice[]} */
  let notices = []
  return (/** @type {import('./chat.js').Chat} */ chat) => {
    if (!first && !chat.isSubagent) {
      first = chat
      const rows = [...(ctx.get('loader')?.entries() ?? [])]
      const running = rows.filter(row => row.fiber).map(row => row.options.name.split('/')[0])
      notices = PACKAGES.filter(name => running.includes(name)).map(code => ({
        code,
        message: manifest.wording[chat.language][code],
      }))
    }
    return chat === first ? notices : []
  }
}
