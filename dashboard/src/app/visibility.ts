import { cell, useCell } from './cell'

export const visible = cell(!document.hidden)

// DSH hides its tab by folding the pane, which leaves the document visible.
let onScreen = true
const update = () => visible.set(onScreen && !document.hidden)

document.addEventListener('visibilitychange', update)
new IntersectionObserver(entries => {
  onScreen = entries.at(-1)?.isIntersecting ?? onScreen
  update()
}).observe(document.documentElement)

/** Nothing may run while this is false. */
export const useVisible = () => useCell(visible)
