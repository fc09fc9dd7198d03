import { useEffect } from 'react'

import { address, go } from '../app/routing'
import { DAILY } from '../app/views'

/** `/` goes to the search box, and Alt with 1 to 6 to a daily view. */
export function useShortcuts() {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest(
        'input:not([type=checkbox], [type=radio]), textarea, select',
      )
      if (isTyping || event.ctrlKey || event.metaKey || document.querySelector('dialog[open]'))
        return
      const view = event.altKey && DAILY[Number(event.code.replace('Digit', '')) - 1]
      const box =
        event.key === '/' && document.querySelector<HTMLElement>('main input[type=search]')
      if (view) go(address.view(view))
      if (box) box.focus()
      if (view || box) event.preventDefault()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
}
