import { useState, type ReactNode } from 'react'

import type { Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { address } from '../../app/routing'
import { Badge, Dotted, Loaded, Pager, When } from '../../ui'
import { named } from '../../words'
import { HOSTS } from '../../words/terms'
import styles from './parts.module.css'
import { useSharedText } from './words'

export type Session = Schemas['Conversation']

interface Props {
  workspace: string
  only?: { fenced?: boolean; task?: string }
  empty?: ReactNode
  /** What stands beside each session's name. */
  children: (session: Session, page: Schemas['SessionPage']) => ReactNode
  below?: (session: Session) => ReactNode
}

export function useSessionPage(workspace: string, only: Props['only'] = {}, page = 1) {
  return useApi('activity/sessions', { workspace, page, ...only }, { keep: true })
}

/** The sessions that have been served, the latest first, a page at a time. */
export function SessionList({ workspace, only, empty, children, below }: Props) {
  const t = useSharedText()
  const [page, setPage] = useState(1)
  const none = (
    <div className={styles.none}>
      <p>{t.noSessions}</p>
      <p className="quiet">{t.noSessionsWhy}</p>
    </div>
  )
  return (
    <Loaded query={useSessionPage(workspace, only, page)}>
      {found =>
        found.total ? (
          <>
            <ul className="ruled">
              {found.sessions.map(session => (
                <li key={session.name} className={styles.session}>
                  <SessionName
                    session={session}
                    task={only?.task ? '' : found.task_titles[session.state.task]}
                  />
                  {children(session, found)}
                  <div className={styles.below}>{below?.(session)}</div>
                </li>
              ))}
            </ul>
            <Pager page={found.page} pages={found.pages} onChange={setPage} />
          </>
        ) : (
          (empty ?? none)
        )
      }
    </Loaded>
  )
}

function SessionName({ session, task }: { session: Session; task?: string }) {
  const t = useSharedText()
  const {
    name,
    workspace_id: workspace,
    title: request,
    host,
    branch,
    ended: time,
    state,
  } = session
  return (
    <div className={styles.sessionName}>
      <span>
        <a className="clip" href={address.turns(name, workspace)}>
          {request || name}
        </a>
        {state.fence && <Badge tone="danger">{t.fenced}</Badge>}
      </span>
      <Dotted
        items={[
          request && <SessionId name={name} />,
          named(HOSTS, host),
          branch,
          task,
          time && <When time={time} />,
        ]}
      />
    </div>
  )
}

/** A host's id is too long to read, and its start tells it apart. */
export const SessionId = ({ name }: { name: string }) => (
  <span title={name}>{name.length > 24 ? `${name.slice(0, 12)}…` : name}</span>
)

export const Nothing = ({ children }: { children: ReactNode }) => (
  <p className={styles.none}>{children}</p>
)
