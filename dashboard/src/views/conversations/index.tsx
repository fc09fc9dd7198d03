import { useApi } from '../../api/queries'
import { address, setParams, useRoute } from '../../app/routing'
import { viewNames } from '../../app/views'
import { useWorkspace } from '../../app/workspace'
import { classes, Empty, LinkButton, Loaded, Page, Pager, SearchBox, useDebounced } from '../../ui'
import { useWords } from '../../words'
import styles from './conversations.module.css'
import { Hits, Sessions } from './lists'
import { Reader } from './Reader'
import { words } from './words'

const SESSIONS_A_PAGE = 20

export default function Conversations() {
  const t = useWords(words)
  const names = useWords(viewNames)
  const { current, usual } = useWorkspace()
  const { params } = useRoute()
  const sought = useDebounced(params.q ?? '').trim()
  const page = Number(params.page) || 1
  const body = {
    workspace: current?.id,
    limit: SESSIONS_A_PAGE,
    offset: (page - 1) * SESSIONS_A_PAGE,
  }
  const listing = useApi('conversations/list', body, { keep: true })
  const isChosen = !!(params.session ?? params.message)
  return (
    <Page title={names.conversations} lead={t.lead}>
      <Loaded query={listing}>
        {({ total, conversations }) => {
          if (!total && !isChosen) {
            return (
              <Empty
                title={t.none}
                action={<LinkButton href={address.view('welcome')}>{names.welcome}</LinkButton>}
              >
                {t.noneWhy}
              </Empty>
            )
          }
          const session = isChosen ? params.session : conversations[0]?.name
          const workspace = (isChosen ? params.in : conversations[0]?.workspace_id) ?? usual.id
          return (
            <div className={classes(styles.layout, isChosen && styles.reading)}>
              <section aria-label={t.list} className={styles.index}>
                <SearchBox
                  label={t.search}
                  value={params.q ?? ''}
                  onChange={q => setParams({ q })}
                />
                {sought ? (
                  <Hits query={sought} />
                ) : (
                  <>
                    <Sessions conversations={conversations} open={{ session, workspace }} />
                    <Pager
                      page={page}
                      pages={Math.ceil(total / SESSIONS_A_PAGE)}
                      onChange={page => setParams({ page })}
                    />
                  </>
                )}
              </section>
              {(session ?? params.message) && <Reader workspace={workspace} session={session} />}
            </div>
          )
        }}
      </Loaded>
    </Page>
  )
}
