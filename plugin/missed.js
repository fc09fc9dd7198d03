/** Chats that the core is behind on. Nobody may open them again, so DSH's logs are imported. */

import { existsSync, writeFileSync } from 'node:fs'
import { mkdir, readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'

import { messageOf } from './core-errors.js'
import { dshHome, locate } from './core-paths.js'

/** @typedef {import('./config.js').Settings} Settings */

/** @param {Settings} config */
const notesFolder = async config => join((await locate(config)).home, 'dsh-missed')

/**
 * As DSH names a session's folder.
 * @param {import('./chat.js').Chat} chat
 */
const nameOf = chat =>
  chat.session.id.replace(/[^\w.-]/g, unit => {
    return `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
  })

/**
 * A note holds only where the logs are, since several DSH homes can share one store.
 * @param {Settings} config
 * @param {import('./chat.js').Chat} chat
 */
export async function noteIfMissed(config, chat) {
  if (!chat.isBehind) return
  const folder = await notesFolder(config)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  // DSH may be exiting, and a write that it cut short would leave an empty note.
  writeFileSync(join(folder, nameOf(chat)), join(dshHome(), 'sessions'))
}

/**
 * A note stays until its chat is stored.
 * @param {Omit<import('./index.js').Plugin, 'started'>} plugin
 */
export async function storeMissed({ core, chats, config, log }) {
  const folder = await notesFolder(config)
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    try {
      const open = chats.all().find(chat => nameOf(chat) === name)
      const paths = open ? [] : await logsOf(name, await readFile(join(folder, name), 'utf8'))
      await open?.catchUp()
      if (paths.length) await core.request('admin', 'import', { paths })
      await rm(join(folder, name), { force: true })
    } catch (error) {
      log(`${name} is not stored yet: ${messageOf(error)}`)
    }
  }
}

/**
 * None if the chat has been deleted.
 * @param {string} name
 * @param {string} sessions
 */
async function logsOf(name, sessions) {
  const projects = existsSync(sessions) ? await readdir(sessions) : []
  return projects.map(project => join(sessions, project, name)).filter(path => existsSync(path))
}
