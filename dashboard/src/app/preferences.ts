/** Theme, language and motion. Until the owner chooses, they follow DSH or the browser. */

import { cell, storedCell, useCell } from './cell'
import { inDsh } from './host'

export type Theme = 'ink' | 'paper'
export type Language = 'en' | 'zh'

export const chosen = {
  theme: storedCell('theme'),
  language: storedCell('language'),
  motion: storedCell('motion'),
}
export const theme = cell<Theme>('ink')
export const language = cell<Language>('en')
const motion = cell(true)

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)')
const dsh = inDsh ? window.parent.document : null

function apply() {
  const usual = !dsh || dsh.body.hasAttribute('data-ds-dark-theme') ? 'ink' : 'paper'
  const spoken = chosen.language.get() || dsh?.documentElement.lang || navigator.language
  const look = (chosen.theme.get() || usual) === 'paper' ? 'paper' : 'ink'
  const moves = chosen.motion.get() !== 'off' && !reducedMotion.matches
  const root = document.documentElement
  // The page goes first, so that whoever hears of a new theme reads its colours.
  root.dataset.theme = look
  root.dataset.motion = moves ? 'on' : 'off'
  root.lang = spoken.startsWith('zh') ? 'zh-CN' : 'en'
  theme.set(look)
  motion.set(moves)
  language.set(spoken.startsWith('zh') ? 'zh' : 'en')
}

for (const choice of Object.values(chosen)) choice.subscribe(apply)
reducedMotion.addEventListener('change', apply)
if (dsh) {
  const watcher = new MutationObserver(apply)
  watcher.observe(dsh.documentElement, { attributeFilter: ['lang'] })
  watcher.observe(dsh.body, { attributeFilter: ['data-ds-dark-theme'] })
}
apply()

export const useTheme = () => useCell(theme)
export const useLanguage = () => useCell(language)
/** False when the owner or the system asks for stillness. */
export const useMotion = () => useCell(motion)

/** A token's value in the current theme, for a canvas. Colours are in hex. */
export const token = (name: `--${string}`) =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim()
