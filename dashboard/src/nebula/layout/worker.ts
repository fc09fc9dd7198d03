/** Grouping and layout, off the page's thread. It keeps a catalogue of its own. */

import { emptyCatalogue, type Graph, updated } from '../catalogue'
import { Arranger, type Wish } from './arrange'

export interface Order {
  /** The server's answers since the last order. */
  graphs: Graph[]
  /** Without one, nothing is laid out and no answer comes. */
  wish?: Wish
}

let catalogue = emptyCatalogue()
const arranger = new Arranger()

self.onmessage = ({ data }: MessageEvent<Order>) => {
  catalogue = data.graphs.reduce(updated, catalogue)
  if (data.wish) self.postMessage(arranger.arrange(catalogue, data.wish))
}
