/** What the owner must know, whichever view is open. */

import type { ReactNode } from 'react'

import { act } from '../api/actions'
import { call } from '../api/client'
import { connected } from '../api/live'
import { refresh, useApi, useFailedReading } from '../api/queries'
import { useCell } from '../app/cell'
import { useCounts } from '../app/counts'
import { useDshChat } from '../app/dsh'
import { welcomed } from '../app/firstRun'
import { address, type ViewName } from '../app/routing'
import { useSession, type Conversation } from '../app/session'
import { useWorkspace } from '../app/workspace'
import { Button, classes, LinkButton } from '../ui'
import { useWords } from '../words'
import { common } from '../words/common'
import { describeError } from '../words/errors'
import { FenceActions } from './fence'
import styles from './Frame.module.css'
import { words } from './words'

// With more than this, the owner is past their first run.
const FEW_RECORDS = 30

export function Alerts({ view }: { view: ViewName }) {
  const t = useWords(words)
  const { retry } = useWords(common)
  const { current } = useWorkspace()
  const session = useSession()
  const notices = useDshChat().data?.notices ?? []
  const isConnected = useCell(connected)
  const failure = useFailedReading()
  return (
    <div className={styles.alerts}>
      {!isConnected && (
        <Alert
          action={
            <Button small onClick={() => location.reload()}>
              {t.reload}
            </Button>
          }
        >
          {t.offline}
        </Alert>
      )}
      {isConnected && failure && (
        <Alert
          action={
            <Button small onClick={() => void refresh()}>
              {retry}
            </Button>
          }
        >
          {t.outOfDate} {describeError(failure)}
        </Alert>
      )}
      {current && !current.on && (
        <Alert
          action={
            <Button
              small
              onClick={() => act(() => call('switch', { workspace: current.id, on: true }))}
            >
              {t.turnOn}
            </Button>
          }
        >
          {t.off}
        </Alert>
      )}
      {session?.state.fence && <Fence session={session} />}
      {notices.map(({ code, message }) => (
        <Alert key={code}>{message}</Alert>
      ))}
      {!useCell(welcomed) && view !== 'welcome' && <HistoryOffer />}
    </div>
  )
}

function Alert({
  calm,
  action,
  children,
}: {
  calm?: boolean
  action?: ReactNode
  children: ReactNode
}) {
  return (
    <div role={calm ? undefined : 'alert'} className={classes(styles.alert, calm && styles.calm)}>
      <div>{children}</div>
      {action}
    </div>
  )
}

function Fence({ session: { name, workspace_id: workspace, state } }: { session: Conversation }) {
  const t = useWords(words)
  const held = useApi('sessions/held', { workspace, session: name }).data ?? []
  return (
    <Alert action={<FenceActions session={name} workspace={workspace} stopped={!state.goes_on} />}>
      <strong>{t.fenced}</strong>
      <p>{t.fenceChoice}</p>
      {held.map(({ message_id: id, text }) => (
        <p key={id} className="clamp">
          <span className="eyebrow">{t.held}</span> <span>{text}</span>
        </p>
      ))}
    </Alert>
  )
}

function HistoryOffer() {
  const t = useWords(words)
  const counts = useCounts().data
  const isNew = !!counts && counts.memories + counts.messages < FEW_RECORDS
  const found = useApi('history/find', isNew ? {} : null, { rare: true, slow: true }).data
  if (!isNew || !found?.length) return null
  const choices = (
    <div className="row">
      <LinkButton small href={address.view('welcome')}>
        {t.seeHistory}
      </LinkButton>
      <Button small tone="quiet" onClick={() => welcomed.set('yes')}>
        {t.noThanks}
      </Button>
    </div>
  )
  return (
    <Alert calm action={choices}>
      {t.historyFound}
    </Alert>
  )
}
