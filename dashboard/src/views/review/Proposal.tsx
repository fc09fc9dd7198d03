import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { When } from '../../ui'
import { named, useWords } from '../../words'
import { NamedMemory, NamedTask, Row, type Waits } from './items'
import styles from './review.module.css'
import { wishes, words } from './words'

export function Proposal({
  workspace,
  item: { id, tool, time, arguments: json },
}: Waits<Schemas['Proposal']>) {
  const t = useWords(words)
  const { id: target, ids, task, ...changes } = JSON.parse(json) as Record<string, unknown>
  const wish =
    tool === 'pin' && !changes.pinned ? 'unpin' : tool === 'save' && target ? 'edit' : tool
  const answer = (verb: 'approve' | 'reject', done: string) =>
    act(() => call(`review/${verb}`, { workspace, id }), { done })
  return (
    <Row
      first={[t.approve, () => answer('approve', t.approved)]}
      second={[t.reject, () => answer('reject', t.rejected)]}
    >
      <p className={styles.wish}>
        {named(useWords(wishes), wish)}{' '}
        <span className="quiet">
          · <When time={time} />
        </span>
      </p>
      {[target, ids, task]
        .flat()
        .map(
          one => typeof one === 'string' && <Subject key={one} workspace={workspace} id={one} />,
        )}
      {/* Every argument is shown, since approving carries out all of them. */}
      <dl className={styles.changes}>
        {Object.entries(tool === 'pin' ? {} : changes).map(([name, value]) => (
          <div key={name}>
            <dt className="eyebrow">{name.replaceAll('_', ' ')}</dt>
            <dd className="prose">
              {name === 'replaces' ? (
                <Subject workspace={workspace} id={String(value)} />
              ) : (
                [value].flat().join('\n')
              )}
            </dd>
          </div>
        ))}
      </dl>
    </Row>
  )
}

function Subject({ workspace, id }: { workspace: string; id: string }) {
  const isTask = id.startsWith('t_')
  const task = useApi('tasks/get', isTask ? { workspace, id } : null).data
  const shown = useApi('show', isTask ? null : { workspace, id }).data
  if (task) return <NamedTask task={task} workspace={workspace} />
  return shown && 'memory' in shown ? (
    <NamedMemory memory={shown.memory} workspace={workspace} />
  ) : (
    <code>{id}</code>
  )
}
