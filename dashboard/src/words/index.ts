/** Each view keeps its own words, as pairs: English, then Chinese. */

import { language, useLanguage, type Language } from '../app/preferences'

type Phrase = string | ((...values: never[]) => string)
export type Words<Table> = Record<Language, Table>

export function defineWords<Pairs extends Record<string, [Phrase, Phrase]>>(pairs: Pairs) {
  const column = (index: 0 | 1) =>
    Object.fromEntries(Object.entries(pairs).map(([key, pair]) => [key, pair[index]]))
  return { en: column(0), zh: column(1) } as Words<{ [Key in keyof Pairs]: Pairs[Key][0] }>
}

export const useWords = <Table>(words: Words<Table>) => words[useLanguage()]
/** Outside a component. */
export const wordsNow = <Table>(words: Words<Table>) => words[language.get()]

/** The word for a value from the server. One that has no word stands for itself. */
export const named = (table: Record<string, string>, value: string) =>
  Object.hasOwn(table, value) ? (table[value] as string) : value
