import { Sparkle } from 'lucide-react'
import { useState } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { Badge, Button, Dotted, Loaded, SearchBox, Section, When } from '../../ui'
import { idsOf } from '../parts/homes'
import { Some } from '../parts/layout'
import { SelectionBar, Tick, useSelection } from '../parts/selection'
import { Nothing } from '../parts/sessions'
import { useText } from '../parts/words'
import styles from './budgets.module.css'
import { words } from './words'

type Output = Schemas['StoredMessage']

const SHOWN_CHARS = 600

export function ToolOutputs({ workspace }: { workspace: string }) {
  const t = useText(words)
  const query = useApi('messages/tool-outputs', { workspace })
  const [filter, setFilter] = useState('')
  const found = (query.data ?? []).filter(({ tool, text }) =>
    `${tool} ${text}`.toLowerCase().includes(filter.toLowerCase()),
  )
  const selection = useSelection(found)

  function promote(outputs: Output[]) {
    async function work() {
      const saved = await Promise.all(
        outputs.map(({ id }) => call('messages/promote', { workspace, id })),
      )
      return idsOf(saved.filter(({ created }) => created))
    }
    return act(work, {
      done: ids => t.promoted(ids.length),
      undo: async ids => ids.length && call('archive', { workspace, ids }),
    })
  }
  const row = (output: Output) => (
    <li key={output.id} className="stack tight">
      <div className="row">
        <Tick item={output} name={`${output.tool} ${output.text}`} selection={selection} />
        {output.tool && <Badge>{output.tool}</Badge>}
        {output.failed && <Badge tone="danger">{t.toolFailed}</Badge>}
        <Button
          small
          icon={Sparkle}
          className={styles.promote}
          onClick={() => void promote([output])}
        >
          {t.promote}
        </Button>
      </div>
      <pre>
        <span className="clamp">{output.text.slice(0, SHOWN_CHARS)}</span>
      </pre>
      <Dotted
        items={[
          <When time={output.time} />,
          t.characters(output.length),
          <a href={address.quote({ message: output.id }, workspace)}>{t.read}</a>,
        ]}
      />
    </li>
  )
  return (
    <Section title={t.outputs} lead={t.outputsWhy}>
      <Loaded query={query}>
        {outputs =>
          outputs.length ? (
            <>
              <SearchBox label={t.findOutput} value={filter} onChange={setFilter} />
              <Some items={found}>{shown => <ul className="ruled">{shown.map(row)}</ul>}</Some>
            </>
          ) : (
            <Nothing>{t.noOutputs}</Nothing>
          )
        }
      </Loaded>
      <SelectionBar selection={selection}>
        <Button
          small
          icon={Sparkle}
          onClick={() => void promote(selection.items).then(done => done && selection.clear())}
        >
          {t.promote}
        </Button>
      </SelectionBar>
    </Section>
  )
}
