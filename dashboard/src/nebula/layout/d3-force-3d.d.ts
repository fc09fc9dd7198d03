/** The part of the library that the nebula uses; it has no types of its own. */
declare module 'd3-force-3d' {
  export interface Body {
    x: number
    y: number
    z: number
  }
  interface Force<Item> {
    strength(value: number | ((item: Item) => number)): this
  }
  interface Springs<Link> extends Force<Link> {
    distance(value: (link: Link) => number): this
  }
  interface Simulation {
    force(name: string, force: unknown): this
    alphaDecay(rate: number): this
    tick(count: number): this
    stop(): this
  }
  export function forceSimulation(bodies: Body[], dimensions: 3): Simulation
  export function forceLink<Link>(links: Link[]): Springs<Link>
  export function forceManyBody<Item>(): Force<Item>
  export function forceRadial(radius: number): Force<Body>
}
