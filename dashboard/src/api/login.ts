import { storedCell } from '../app/cell'
import { go } from '../app/routing'
import { pass, request, type Schemas } from './client'

/** Where `starkeep ui` was started. */
export const startFolder = storedCell('folder')
/** The workspace that the owner has chosen since. */
export const chosenWorkspace = storedCell('workspace')

/** Trades the code of a one-time link for a pass. If it is spent, an earlier pass may still hold. */
export async function logIn() {
  const [, code, view = '/'] = /^#login=([\w-]+)(?:&(\/.*))?$/.exec(location.hash) ?? []
  if (!code) return
  go(`#${view}`, { replace: true })
  const response = await request('login', { code }).catch(() => null)
  if (!response) return
  const admission = (await response.json()) as Schemas['Admission']
  pass.set(admission.token)
  startFolder.set(admission.folder)
  chosenWorkspace.set('')
}
