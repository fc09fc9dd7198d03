import { useMemo } from 'react'

import { act } from '../../api/actions'
import { call } from '../../api/client'
import { useWorkspace } from '../../app/workspace'
import { Dialog, SearchBox } from '../../ui'
import { useWords } from '../../words'
import { describeError } from '../../words/errors'
import { type Catalogue, neighboursOf, SESSION, type Star } from '../catalogue'
import { SORTS, topBy } from '../filters'
import { StarButton } from '../lines'
import { useSearch } from '../useSearch'
import { kindName, words } from '../words'

const SUGGESTED = 8

export function LinkDialog({ star, catalogue, onClose }: { star: Star; catalogue: Catalogue; onClose: () => void }) {
  const t = useWords(words)
  const { shown } = useWorkspace()
  const { text, setText, found, error } = useSearch(
    shown.length > 1 ? shown.filter(({ id }) => id === star.home) : shown,
    catalogue,
  )
  const offered = useMemo(() => {
    const taken = new Set([star.slot, ...neighboursOf(catalogue, star.slot)])
    const fits = (other: Star | undefined): other is Star =>
      !!other && other.layer !== SESSION && !taken.has(other.slot)
    if (found) return found.map(one => one.star).filter(fits)
    return topBy(
      catalogue.stars.filter(other => other.home === star.home && fits(other)),
      SUGGESTED,
      SORTS.updated,
    )
  }, [found, catalogue, star])

  async function link(other: Star) {
    const ends = { workspace: star.home, source: star.id, target: other.id }
    const options = { done: t.linkMade, undo: () => call('memories/unlink', ends) }
    if (await act(() => call('memories/link', ends), options)) onClose()
  }
  return (
    <Dialog title={t.linkTo} onClose={onClose}>
      <SearchBox label={t.findMemory} value={text} onChange={setText} />
      <div>
        {offered.map(other => (
          <StarButton key={other.slot} star={other} note={kindName(other.kind)} onSelect={() => void link(other)} />
        ))}
        {(error || !offered.length) && <p className="quiet">{error ? describeError(error) : t.noHits}</p>}
      </div>
    </Dialog>
  )
}
