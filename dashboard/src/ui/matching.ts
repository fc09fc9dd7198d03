const ENDINGS = '(?:ing|ed|es|e|s)'
const ENDING = new RegExp(`(?<=[a-z]{3})${ENDINGS}$`, 'i')

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The ranker matches stems but names the query's own form, so "refunds" must find "refunded". */
function formsOf(word: string) {
  if (!/^[a-z]/i.test(word)) return escaped(word)
  const stem = escaped(word.replace(ENDING, ''))
  return `(?<![a-z])(?:${stem}${ENDINGS}?(?![a-z])|${escaped(word)})`
}

/** Finds runs of these words in any case, as one group. A Latin word counts from a word's start. */
export function matching(words: readonly string[]) {
  const choices = words.filter(Boolean).sort((one, other) => other.length - one.length)
  return choices.length ? new RegExp(`((?:${choices.map(formsOf).join('|')})+)`, 'i') : null
}
