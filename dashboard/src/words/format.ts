/** Numbers and times in the current language. A change of language renders every view again. */

import { language } from '../app/preferences'

type Time = string | number | Date

function perLanguage<Format>(make: (locale: string) => Format) {
  const made = new Map<string, Format>()
  return () => {
    const spoken = language.get()
    const locale = navigator.language.startsWith(spoken) ? navigator.language : spoken
    const format = made.get(locale) ?? make(locale)
    made.set(locale, format)
    return format
  }
}

const numbers = perLanguage(locale => new Intl.NumberFormat(locale))
const shortNumbers = perLanguage(locale => new Intl.NumberFormat(locale, { notation: 'compact' }))
const days = perLanguage(locale => new Intl.DateTimeFormat(locale, { dateStyle: 'medium' }))
const clocks = perLanguage(locale => new Intl.DateTimeFormat(locale, { timeStyle: 'short' }))
const distances = perLanguage(locale => new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }))

export const number = (value: number) => numbers().format(value)
export const shortNumber = (value: number) =>
  value < 10_000 ? number(value) : shortNumbers().format(value)
/** Windows are given as 384K or 1M in Chinese too. */
export const tokens = new Intl.NumberFormat('en', { notation: 'compact' }).format
export const percent = (share: number) => `${number(Math.round(share * 1000) / 10)}%`
export const day = (time: Time) => days().format(new Date(time))
export const clock = (time: Time) => clocks().format(new Date(time))
export const dayAndClock = (time: Time) => `${day(time)} ${clock(time)}`

export function bytes(size: number) {
  const [unit, name] = size < 10_000 ? [1, 'B'] : size < 1e6 ? [1e3, 'kB'] : [1e6, 'MB']
  return `${number(Math.round((size / unit) * 10) / 10)} ${name}`
}

/** For English phrases: `counted(2, 'memory', 'memories')`. */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`

const UNITS = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const

export function ago(time: Time) {
  const seconds = (new Date(time).getTime() - Date.now()) / 1000
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? ['second', Infinity]
  return distances().format(Math.trunc(seconds / size), unit)
}

/** What to call a memory in one line. */
export const heading = (memory: { title: string; text: string }) =>
  memory.title || (memory.text.trim().split('\n', 1)[0] ?? '')
