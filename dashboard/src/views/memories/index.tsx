import { Plus } from 'lucide-react'
import { useState } from 'react'

import { address, setParams, useRoute } from '../../app/routing'
import { viewNames } from '../../app/views'
import { useWorkspace } from '../../app/workspace'
import { Button, LinkButton, Page } from '../../ui'
import { useWords } from '../../words'
import { useText } from '../parts/words'
import { BulkBar } from './BulkBar'
import { Card } from './Card'
import { Filters } from './Filters'
import styles from './memories.module.css'
import { MemoryEditor } from './MemoryEditor'
import { Results } from './Results'
import { Sheet } from './Sheet'
import { useList } from './useList'
import { words } from './words'

/** A selection does not outlast its workspace. */
export default function Memories() {
  return <Contents key={useWorkspace().current?.path} />
}

function Contents() {
  const t = useText(words)
  const names = useWords(viewNames)
  const { params } = useRoute()
  const { usual } = useWorkspace()
  const list = useList()
  const [writing, setWriting] = useState(false)
  const create = (
    <Button tone="primary" icon={Plus} onClick={() => setWriting(true)}>
      {t.newMemory}
    </Button>
  )
  return (
    <Page title={names.memories} lead={t.lead} actions={create}>
      <Filters />
      <Results
        list={list}
        start={<LinkButton href={address.view('welcome')}>{names.welcome}</LinkButton>}
      >
        {memories => (
          <ul aria-label={names.memories} className={styles.cards}>
            {memories.map(listed => (
              <Card key={listed.memory.id} {...listed} selection={list.selection} />
            ))}
          </ul>
        )}
      </Results>
      <BulkBar list={list} />
      {params.memory && (
        <Sheet
          key={params.memory}
          id={params.memory}
          workspace={params.in ?? usual.id}
          onClose={() => setParams({ memory: '', in: '' })}
        />
      )}
      {writing && <MemoryEditor onClose={() => setWriting(false)} />}
    </Page>
  )
}
