import { useState } from 'react'

import { doubled } from '../../api/limits'
import { useApi } from '../../api/queries'
import { useSessions, type Conversation } from '../../app/session'
import { viewNames } from '../../app/views'
import { useWorkspace } from '../../app/workspace'
import { Button, Empty, Loaded, Loading, Page } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { Correction, type Correcting } from './Correction'
import { Summary } from './Summary'
import { TryPrompt } from './TryPrompt'
import { Turn } from './Turn'
import styles from './turn.module.css'
import { words } from './words'

const TURNS_A_STEP = 12

export default function ThisTurn() {
  const t = useWords(words)
  const { watched } = useSessions()
  const { usual } = useWorkspace()
  // Held here, so that a new turn or session does not close it over typed text.
  const [correcting, correct] = useState<Correcting | null>(null)
  return (
    <Page title={useWords(viewNames).turn} lead={t.lead}>
      <div className={styles.layout}>
        {watched && (
          <Turns key={watched.workspace_id + watched.name} session={watched} correct={correct} />
        )}
        {watched === null && <NoTurns />}
        {watched === undefined && <Loading />}
        <TryPrompt workspace={watched?.workspace_id ?? usual.id} />
      </div>
      {correcting && <Correction {...correcting} onClose={() => correct(null)} />}
    </Page>
  )
}

function NoTurns() {
  const t = useWords(words)
  return (
    <div className={styles.turns}>
      <Empty title={t.noTurns}>{t.noTurnsWhy}</Empty>
    </div>
  )
}

function Turns({
  session,
  correct,
}: {
  session: Conversation
  correct: (what: Correcting) => void
}) {
  const { more } = useWords(common)
  const [limit, setLimit] = useState(TURNS_A_STEP)
  const body = { workspace: session.workspace_id, session: session.name, limit }
  const query = useApi('conversations/turns', body, { keep: true })
  return (
    <Loaded query={query}>
      {turns =>
        turns.length ? (
          <>
            <div className={styles.turns}>
              <ol>
                {turns.map((turn, index) => (
                  <Turn
                    key={turn.receipts[0] ?? turn.time + turn.prompt}
                    {...{ turn, session, correct }}
                    isLatest={!index}
                  />
                ))}
              </ol>
              {turns.length === limit && doubled(limit) > limit && (
                <Button onClick={() => setLimit(doubled(limit))}>{more}</Button>
              )}
            </div>
            <Summary session={session} turns={turns} />
          </>
        ) : (
          <NoTurns />
        )
      }
    </Loaded>
  )
}
