import { useState } from 'react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { Dialog, Loaded, SearchBox, Star, TextField, useDebounced } from '../../ui'
import { heading } from '../../words/format'
import { useText } from '../parts/words'
import { useMemoryActions } from './actions'
import styles from './memories.module.css'
import { MAX_QUERY_CHARS } from './useList'
import { words } from './words'

interface Props {
  details: Schemas['MemoryDetails']
  workspace: string
  onClose: () => void
}

export function LinkDialog({ details: { memory, neighbours }, workspace, onClose }: Props) {
  const t = useText(words)
  const { link } = useMemoryActions()
  const [text, setText] = useState('')
  const [kind, setKind] = useState('')
  const query = useApi('memories/page', { workspace, query: useDebounced(text) }, { keep: true })
  const taken = new Set([memory, ...neighbours].map(({ id }) => id))
  return (
    <Dialog title={t.linkTo} onClose={onClose}>
      <SearchBox
        label={t.searchMemories}
        maxLength={MAX_QUERY_CHARS}
        value={text}
        onChange={setText}
      />
      <TextField label={t.linkKind} hint={t.linkKindHint} value={kind} onChange={setKind} />
      <Loaded query={query}>
        {({ memories }) => {
          const offered = memories.map(listed => listed.memory).filter(({ id }) => !taken.has(id))
          return (
            <div className={styles.offers}>
              {!offered.length && <p className="quiet">{t.noMatch}</p>}
              {offered.map(other => (
                <button
                  key={other.id}
                  type="button"
                  onClick={() =>
                    void link(memory, other, kind, workspace).then(done => done && onClose())
                  }
                >
                  <Star layer={other.layer} weight={other.weight} pinned={other.pinned} />
                  <span className="clip">{heading(other)}</span>
                </button>
              ))}
            </div>
          )
        }}
      </Loaded>
    </Dialog>
  )
}
