import {
  Archive,
  ArchiveRestore,
  Eraser,
  Link2,
  Merge,
  Pencil,
  Pin,
  RadioTower,
  Trash2,
  type LucideIcon,
} from 'lucide-react'
import { useState } from 'react'

import { act } from '../../api/actions'
import { Button } from '../../ui'
import { EraseDialog } from '../parts/EraseDialog'
import { SelectionBar } from '../parts/selection'
import { useText } from '../parts/words'
import { canRestore, isActive, useMemoryActions, type Memory } from './actions'
import { BulkEditor } from './BulkEditor'
import { MOST, type List } from './useList'
import { words } from './words'

/** Each action is for those of the selection that it suits. */
export function BulkBar({ list: { query, selection, selectAll } }: { list: List }) {
  const t = useText(words)
  const actions = useMemoryActions()
  const [dialog, setDialog] = useState<'edit' | 'erase'>()
  const { items, clear } = selection
  const [active, out] = [items.filter(isActive), items.filter(canRestore)]
  const forgettable = items.filter(memory => isActive(memory) || memory.status === 'archived')
  const total = query.data?.total ?? 0
  const allPinned = active.every(memory => memory.pinned)
  const close = () => setDialog(undefined)
  const button = (
    when: boolean,
    icon: LucideIcon,
    label: string,
    work: () => Promise<boolean> | undefined,
  ) =>
    when && (
      <Button
        small
        tone="quiet"
        icon={icon}
        onClick={() => void work()?.then(done => done && clear())}
      >
        {label}
      </Button>
    )
  const some = active.length > 0
  return (
    <>
      <SelectionBar selection={selection}>
        {items.length < Math.min(total, MOST) && (
          <Button small onClick={() => void act(selectAll)}>
            {total > MOST ? t.selectFirst(MOST) : t.selectAll(total)}
          </Button>
        )}
        {button(some, Pencil, t.edit, () => void setDialog('edit'))}
        {button(some, Pin, allPinned ? t.unpin : t.pin, () =>
          actions.edit(active, { pin: !allPinned }),
        )}
        {button(
          active.some(memory => !memory.broadcast),
          RadioTower,
          t.broadcast,
          () => actions.edit(active, { broadcast: true }),
        )}
        {button(active.length === 2, Link2, t.link, () =>
          actions.link(...(active as [Memory, Memory])),
        )}
        {button(active.length > 1, Merge, t.merge, () => actions.merge(active))}
        {button(some, Archive, t.archive, () => actions.setStatus(active, 'archived'))}
        {button(out.length > 0, ArchiveRestore, t.restore, () => actions.setStatus(out, 'active'))}
        {button(forgettable.length > 0, Trash2, t.forget, () =>
          actions.setStatus(forgettable, 'forgotten'),
        )}
        {button(true, Eraser, t.erase, () => void setDialog('erase'))}
      </SelectionBar>
      {dialog === 'edit' && <BulkEditor memories={active} onClose={close} onSaved={clear} />}
      {dialog === 'erase' && <EraseDialog records={items} onClose={close} onErased={clear} />}
    </>
  )
}
