/** Everything that the nebula can show, kept up to date from the server's answers. */

import type { Schemas } from '../api/client'
import { hashText } from './layout/chance'

export type Graph = Schemas['Graph']

/** Conversations are drawn as one more layer, with one kind. */
export const SESSION = 'session'
// The worker cannot load the page's words, so it has these lists too; `words.ts` checks their types.
export const LAYERS = [
  'core',
  'memory',
  'command',
  'capability',
  'service',
  'data',
  SESSION,
] as const
export const KINDS = [
  'fact',
  'preference',
  'decision',
  'rule',
  'todo',
  'event',
  'person',
  'project',
  'skill',
  'other',
  SESSION,
] as const

export type Layer = (typeof LAYERS)[number]
export type Kind = (typeof KINDS)[number]

/** A memory or a conversation. Times are Unix milliseconds. */
export interface Star {
  /** Its index in every array of the picture. It never changes, so that motion is continuous. */
  slot: number
  id: string
  /** The id of a workspace from which it can be read. */
  home: string
  seed: number
  heading: string
  layer: Layer
  kind: Kind
  todo: string
  tags: string[]
  pinned: boolean
  weight: number
  effectiveWeight: number
  activation: number
  /** Times recalled; of a conversation, its messages. */
  hits: number
  created: number
  updated: number
}

export interface Catalogue {
  bySlot: (Star | undefined)[]
  stars: Star[]
  slots: Map<string, number>
  /** Pairs of slots, end to end. */
  links: number[]
  degrees: Uint32Array
}

export const emptyCatalogue = (): Catalogue => ({
  bySlot: [],
  stars: [],
  slots: new Map(),
  links: [],
  degrees: new Uint32Array(),
})

export const sessionId = (workspace: string, name: string) => `${workspace}/${name}`
export const sessionName = (star: Star) => star.id.slice(star.home.length + 1)

export function starById(catalogue: Catalogue, id: string | undefined): Star | undefined {
  return catalogue.bySlot[catalogue.slots.get(id ?? '') ?? -1]
}

export function changesNothing({ changed, sessions }: Graph): boolean {
  return changed?.length === 0 && sessions.length === 0
}

/** The page and the layout worker each apply the same answers, and so agree on every slot. */
export function updated(before: Catalogue, graph: Graph): Catalogue {
  const { slots } = before
  const slotOf = (id: string) => {
    if (!slots.has(id)) slots.set(id, slots.size)
    return slots.get(id) ?? 0
  }
  const bySlot = graph.changed ? before.bySlot.slice() : before.bySlot.map(() => undefined)
  const changed = new Set(graph.changed?.map(slotOf))
  const memories = memoryStars(graph, slotOf)
  const sessions = graph.sessions.map(session => sessionStar(session, slotOf))
  while (bySlot.length < slots.size) bySlot.push(undefined)
  for (const slot of changed) bySlot[slot] = undefined
  for (const star of memories.concat(sessions)) bySlot[star.slot] = star

  const links: number[] = []
  const degrees = new Uint32Array(bySlot.length)
  const join = (one: number, other: number) => {
    links.push(one, other)
    degrees[one] = (degrees[one] ?? 0) + 1
    degrees[other] = (degrees[other] ?? 0) + 1
  }
  if (graph.changed) {
    eachPair(before.links, (one, other) => {
      if (!changed.has(one) && !changed.has(other)) join(one, other)
    })
  }
  eachPair(graph.links, (one, other) => {
    join(memories[one]?.slot ?? 0, memories[other]?.slot ?? 0)
  })
  return { bySlot, stars: bySlot.filter(star => star !== undefined), slots, links, degrees }
}

export function eachPair(ends: ArrayLike<number>, visit: (one: number, other: number) => void) {
  for (let at = 0; at < ends.length; at += 2) visit(ends[at] ?? 0, ends[at + 1] ?? 0)
}

export function neighboursOf(catalogue: Catalogue, slot: number): number[] {
  const found: number[] = []
  if (catalogue.degrees[slot]) {
    eachPair(catalogue.links, (one, other) => {
      if (one === slot) found.push(other)
      else if (other === slot) found.push(one)
    })
  }
  return found
}

/** How much a star stands out, which decides whose name is shown first. */
export function prominence(star: Star): number {
  return star.effectiveWeight + star.activation + (star.pinned ? 1 : 0)
}

function memoryStars(
  { memories: columns, workspaces }: Graph,
  slotOf: (id: string) => number,
): Star[] {
  return columns.ids.map((id, at) => ({
    slot: slotOf(id),
    id,
    home: workspaces[columns.homes[at] ?? 0] ?? '',
    seed: hashText(id),
    heading: columns.headings[at] ?? '',
    layer: columns.layers[at] as Layer,
    kind: columns.kinds[at] as Kind,
    todo: columns.todos[at] ?? '',
    tags: columns.tags[at] ?? [],
    pinned: columns.pinned[at] ?? false,
    weight: columns.weights[at] ?? 0,
    effectiveWeight: columns.effective_weights[at] ?? 0,
    activation: columns.activations[at] ?? 0,
    hits: columns.hits[at] ?? 0,
    created: (columns.created[at] ?? 0) * 1000,
    updated: (columns.updated[at] ?? 0) * 1000,
  }))
}

function sessionStar(session: Graph['sessions'][number], slotOf: (id: string) => number): Star {
  const id = sessionId(session.workspace_id, session.name)
  // A long conversation is a large star.
  const weight = Math.min(0.8, 0.1 * Math.log2(1 + session.messages))
  return {
    slot: slotOf(id),
    id,
    home: session.workspace_id,
    seed: hashText(id),
    heading: session.heading || session.name,
    layer: SESSION,
    kind: SESSION,
    todo: '',
    tags: [...new Set([session.workspace_name, session.host, session.branch])].filter(Boolean),
    pinned: false,
    weight,
    effectiveWeight: weight * 0.8,
    activation: 0,
    hits: session.messages,
    created: session.started * 1000,
    updated: session.ended * 1000,
  }
}
