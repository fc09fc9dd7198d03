/** Typed calls to the owner's channel. `npm run types` writes the schema. */

import { cell, storedCell } from '../app/cell'
import type { components, paths } from './schema'

export type Schemas = components['schemas']

type Json<Content> = Content extends { content: { 'application/json': infer Value } }
  ? Value
  : never
type Posts = {
  [
    Path in keyof paths as Path extends `/v1/admin/${infer Name}` ? Name : never
  ]: paths[Path]['post']
}
export type Operation = keyof Posts
export type Body<Name extends Operation> = Posts[Name] extends { requestBody: infer Sent }
  ? Json<Sent>
  : never
export type Answer<Name extends Operation> = Posts[Name] extends { responses: { 200: infer Got } }
  ? Json<Got>
  : never

/** `code` is the server's, or `unreachable`. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export const hasCode = (error: unknown, code: string) =>
  error instanceof ApiError && error.code === code

// Not a cookie, which every other server on this machine would be sent too.
export const pass = storedCell('pass')
export const signedOut = cell(false)

/** A POST, or a GET if there is no body. It throws unless the answer is a success. */
export async function request(path: string, body?: unknown, signal?: AbortSignal) {
  const response = await fetch(path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${pass.get()}` },
    body: JSON.stringify(body),
    signal,
  }).catch((error: Error) => {
    throw signal?.aborted ? error : new ApiError('unreachable', error.message)
  })
  if (response.ok) return response
  const failure = (await response.json().catch(() => null)) as Schemas['Failure'] | null
  const { code, message } = failure?.error ?? { code: 'unreachable', message: response.statusText }
  if (code === 'identity_required') signedOut.set(true)
  throw new ApiError(code, message)
}

export async function call<Name extends Operation>(
  name: Name,
  body: Body<Name>,
  signal?: AbortSignal,
) {
  const response = await request(`v1/admin/${name}`, body, signal)
  return (await response.json()) as Answer<Name>
}
