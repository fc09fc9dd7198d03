import { type RefObject, useEffect, useRef } from 'react'

import { setParams, useRoute } from '../app/routing'
import { useWorkspace } from '../app/workspace'
import { type Catalogue, starById } from './catalogue'

/** The star that the address names. `catalogue` is undefined until it has loaded. */
export function useSelected(catalogue: Catalogue | undefined, root: RefObject<HTMLElement | null>) {
  const { memory, in: home } = useRoute().params
  const { current, choose } = useWorkspace()
  const selected = catalogue && starById(catalogue, memory)

  useEffect(() => {
    if (!home || !catalogue) return
    // An address can name a star of another workspace.
    if (!selected && current) choose(home)
    setParams({ in: null })
  }, [home, catalogue, selected, current, choose])

  const id = selected?.id
  const lastId = useRef(id)
  useEffect(() => {
    if (lastId.current === id) return
    lastId.current = id
    // The button that was pressed may have gone with the pane that held it.
    if (!document.hasFocus() || document.activeElement !== document.body) return
    const heir = id ? 'section[tabindex]' : '[role=application], [aria-posinset] button'
    root.current?.querySelector<HTMLElement>(heir)?.focus()
  }, [id, root])
  return selected
}
