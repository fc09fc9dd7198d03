import { useAct } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useLoad } from '../../api/queries'
import { useWorkspace } from '../../app/workspace'
import { Badge, FormDialog, Loaded, Notice } from '../../ui'
import { named, useWords } from '../../words'
import { idsOf, inEachHome } from './homes'
import { Some } from './layout'
import { recordTypes, useSharedText } from './words'

interface Props {
  records: { id: string; workspace_id: string; scope?: string; targets?: string[] }[]
  onClose: () => void
  onErased: () => void
}

export function EraseDialog({ records, onClose, onErased }: Props) {
  const t = useSharedText()
  const { homeOf } = useWorkspace()
  const [run, busy] = useAct()
  const erase = (preview: boolean) =>
    inEachHome(records, homeOf, (workspace, some) =>
      call('erase/records', { workspace, ids: idsOf(some), preview }),
    )
  const preview = useLoad(['erase', idsOf(records)], busy ? null : () => erase(true), {
    rare: true,
    slow: true,
  })

  async function submit() {
    if (
      await run(() => erase(false), {
        done: all => (all.some(one => one.pending) ? t.erasedLater : t.erased),
      })
    ) {
      onClose()
      onErased()
    }
  }
  return (
    <FormDialog
      title={t.eraseTitle}
      action={t.erase}
      danger
      disabled={busy || !preview.data || preview.isFetching}
      onClose={onClose}
      onSubmit={() => void submit()}
    >
      <Loaded query={preview}>{plans => <Reach plans={plans} />}</Loaded>
    </FormDialog>
  )
}

/** All that an erasure would take with it. */
export function Reach({ plans }: { plans: Schemas['Erased'][] }) {
  const t = useSharedText()
  const types = useWords(recordTypes)
  const all = (part: 'fenced' | 'files' | 'outside') => [
    ...new Set(plans.flatMap(plan => plan[part])),
  ]
  return (
    <>
      <p>{t.eraseWhy}</p>
      <Some items={plans.flatMap(plan => plan.records)}>
        {shown => (
          <ul className="ruled">
            {shown.map(({ type, id, excerpt }, index) => (
              <li key={index} className="row">
                <Badge>{named(types, type)}</Badge>
                <span className="grow clamp">{excerpt || id}</span>
              </li>
            ))}
          </ul>
        )}
      </Some>
      <Consequence says={t.eraseFences(all('fenced').length)} names={all('fenced')} />
      <Consequence says={t.eraseFiles} names={all('files')} />
      <Consequence says={t.eraseOutside} names={all('outside')} />
    </>
  )
}

function Consequence({ says, names }: { says: string; names: string[] }) {
  if (!names.length) return null
  return (
    <Notice tone="warn">
      <p>{says}</p>
      <pre>{names.join('\n')}</pre>
    </Notice>
  )
}
