/** Reads the store into a catalogue, and has the worker lay it out. */

import { useEffect, useId, useState } from 'react'

import { call } from '../api/client'
import { useLoad } from '../api/queries'
import { type Catalogue, changesNothing, emptyCatalogue, type Graph, updated } from './catalogue'
import type { Wish } from './layout/arrange'
import type { Layout } from './layout/sketch'
import type { Order } from './layout/worker'

// Glow fades by the hour with no change to tell of it.
const FRESH_MS = 30 * 60 * 1000

export class Feed {
  catalogue = emptyCatalogue()
  /** The answers that the worker has yet to see. */
  readonly unsent: Graph[] = []
  private version = 0
  private sequence?: number
  private wholeAt = -Infinity

  constructor(private readonly workspace: string | undefined) {}

  /** Resolves to a number that changes whenever the catalogue does. */
  async read(signal: AbortSignal) {
    const since = Date.now() - this.wholeAt < FRESH_MS ? this.sequence : undefined
    const graph = await call('graph', { workspace: this.workspace, since }, signal)
    signal.throwIfAborted()
    this.sequence = graph.sequence
    if (changesNothing(graph)) return this.version
    if (!graph.changed) this.wholeAt = Date.now()
    this.catalogue = updated(this.catalogue, graph)
    this.unsent.push(graph)
    return ++this.version
  }

  expire() {
    this.wholeAt = -Infinity
  }
}

/** Without a workspace, all of them. It must not change while the component lives. */
export function useFeed(workspace: string | undefined) {
  const [feed] = useState(() => new Feed(workspace))
  const query = useLoad(['graph', useId()], signal => feed.read(signal), { slow: true })
  return { feed, query }
}

export interface Arranged {
  catalogue: Catalogue
  layout: Layout
  wish: Wish
}

/** One order at a time; of those that came meanwhile, only the last is worked out. */
class Workshop {
  private readonly worker = new Worker(new URL('./layout/worker.ts', import.meta.url), {
    type: 'module',
  })
  private running?: Omit<Arranged, 'layout'>
  private waiting?: Wish

  constructor(
    private readonly feed: Feed,
    onDone: (arranged: Arranged | Error) => void,
  ) {
    this.worker.onerror = event =>
      onDone(new Error(event.message || 'The layout worker did not load.'))
    this.worker.onmessage = ({ data: layout }: MessageEvent<Layout>) => {
      if (this.running) onDone({ ...this.running, layout })
      this.running = undefined
      if (this.waiting) this.order(this.waiting)
    }
  }

  order(wish: Wish | undefined) {
    this.waiting = this.running && wish
    if (this.waiting) return
    if (wish) this.running = { catalogue: this.feed.catalogue, wish }
    this.worker.postMessage({ graphs: this.feed.unsent.splice(0), wish } satisfies Order)
  }

  close() {
    this.worker.terminate()
  }
}

/** The latest layout, with the catalogue that it was made from. No wish asks for none. */
export function useArranged(feed: Feed, wish: Wish | undefined): Arranged | undefined {
  const [arranged, setArranged] = useState<Arranged | Error>()
  const [workshop, setWorkshop] = useState<Workshop>()
  const { catalogue } = feed
  useEffect(() => {
    const made = new Workshop(feed, setArranged)
    setWorkshop(made)
    return () => made.close()
  }, [feed])
  useEffect(() => workshop?.order(wish), [workshop, wish, catalogue])
  if (arranged instanceof Error) throw arranged
  return arranged
}
