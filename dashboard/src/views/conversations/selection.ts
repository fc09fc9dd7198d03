import { useEffect, useState } from 'react'

/** Part of a message. The store counts code points, where JavaScript counts UTF-16 units. */
export interface Passage {
  id: string
  start: number
  stop: number
  text: string
}

const length = (text: string) => [...text].length

/** What is selected of the message in which the selection starts. A triple click runs past its end. */
function selected(): Passage | null {
  const selection = getSelection()
  if (!selection?.rangeCount || selection.isCollapsed) return null
  const range = selection.getRangeAt(0).cloneRange()
  const { startContainer: first } = range
  const holder = (first instanceof Element ? first : first.parentElement)?.closest<HTMLElement>(
    '[data-message]',
  )
  if (!holder?.dataset.message) return null
  if (!holder.contains(range.endContainer)) range.setEnd(holder, holder.childNodes.length)
  const before = new Range()
  before.setStart(holder, 0)
  before.setEnd(first, range.startOffset)
  const [whole, text] = [range.toString(), range.toString().trim()]
  const start = length(before.toString()) + whole.indexOf(text)
  return text ? { id: holder.dataset.message, start, stop: start + length(text), text } : null
}

export function useSelection() {
  const [passage, setPassage] = useState<Passage | null>(null)
  useEffect(() => {
    const read = () => setPassage(selected())
    document.addEventListener('selectionchange', read)
    return () => document.removeEventListener('selectionchange', read)
  }, [])
  return passage
}
