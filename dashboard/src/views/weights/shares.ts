import type { Schemas } from '../../api/client'
import { useWords } from '../../words'
import { weights } from '../../words/terms'
import type { Share } from '../parts/layout'

export const COLOURS = {
  words: 'var(--layer-memory)',
  meaning: 'var(--layer-service)',
  task: 'var(--layer-capability)',
  importance: 'var(--layer-core)',
  recency: 'var(--layer-data)',
  pinned: 'var(--layer-command)',
}
export type SliderName = keyof typeof COLOURS
export type Sliders = Record<SliderName, number>
export const SLIDERS = Object.keys(COLOURS) as SliderName[]

const each = (value: (name: SliderName) => number) =>
  Object.fromEntries(SLIDERS.map(name => [name, value(name)])) as Sliders

export const settingsOf = (saved: Schemas['Weights']) => ({
  sliders: each(name => saved[name]),
  half_life_days: saved.half_life_days,
  redundancy: saved.redundancy,
})
export type Settings = ReturnType<typeof settingsOf>

export const bodyOf = ({ sliders, ...rest }: Partial<Settings>) => ({ ...sliders, ...rest })

/** The others keep their proportions and fill what is left of 100. */
export function rescaled(from: Sliders, moved: SliderName, to: number) {
  const others = SLIDERS.filter(name => name !== moved)
  const had = others.reduce((sum, name) => sum + from[name], 0)
  const share = (name: SliderName) => (had ? from[name] / had : 1 / others.length)
  return each(name => (name === moved ? to : Number(((100 - to) * share(name)).toFixed(4))))
}

export function useShares() {
  const names = useWords(weights)
  return (sizes: Partial<Sliders>): Share[] =>
    SLIDERS.map(name => ({ name: names[name], size: sizes[name] ?? 0, colour: COLOURS[name] }))
}
