import { useAct } from '../api/actions'
import { call } from '../api/client'
import { goOnInDsh, handOffInDsh } from '../app/dsh'
import { dshSession, inDsh } from '../app/host'
import { useSessions } from '../app/session'
import { Button } from '../ui'
import { useWords } from '../words'
import { words } from './words'

/** The two ways past a fence. In DSH's own chats the plugin acts, as it also opens and resumes them. */
export function FenceActions({
  session,
  workspace,
  stopped,
}: {
  session: string
  workspace: string
  stopped: boolean
}) {
  const t = useWords(words)
  const [run, busy] = useAct()
  const { latest } = useSessions()
  const byPlugin =
    inDsh &&
    (session === dshSession || latest.some(one => one.name === session && one.host === 'dsh'))
  const handOff = () =>
    byPlugin
      ? run(() => handOffInDsh(session))
      : run(() => call('sessions/hand-off', { workspace, session }), { done: t.handedOff })
  const goOn = () =>
    run(() => (byPlugin ? goOnInDsh(session) : call('sessions/go-on', { workspace, session })))
  return (
    <div className="row">
      <Button small tone="primary" disabled={busy} onClick={handOff}>
        {t.handOff}
      </Button>
      {stopped && (
        <Button small disabled={busy} onClick={goOn}>
          {t.goOn}
        </Button>
      )}
    </div>
  )
}
