import { useApi } from '../../api/queries'
import { useWorkspace } from '../../app/workspace'
import { Checkbox, Select, type Option } from '../../ui'
import { useWords } from '../../words'
import { scopes } from '../../words/terms'
import { Pair } from '../parts/forms'
import { useText } from '../parts/words'
import { words } from './words'

export interface Reach {
  scope: string
  targets: string[]
}

const TARGETED = ['session', 'task', 'selected']
const TITLED = 100
const SHARED = ['selected', 'global']

export const isWhole = ({ scope, targets }: Reach) =>
  !TARGETED.includes(scope) || targets.length > 0

interface Props {
  /** Whose sessions and tasks are offered. Null for memories of several workspaces. */
  workspace: string | null
  value: Reach
  onChange: (reach: Reach) => void
  /** Offers an empty scope under this name. */
  blank?: string
}

export function ReachFields({ workspace, value, onChange, blank }: Props) {
  const t = useText(words)
  const { all } = useWorkspace()
  const { scope, targets } = value
  const home = all.find(({ id }) => id === workspace)
  const isNarrow = (name: string) => name === 'session' || name === 'task'
  const offered = Object.entries(useWords(scopes)).filter(
    ([name]) =>
      name === scope ||
      !((home?.sealed && SHARED.includes(name)) || (!workspace && isNarrow(name))),
  )
  const stored = all.filter(one => one.stored && (one === home || !one.sealed))
  return (
    <>
      <Pair>
        <Select
          label={t.reach}
          hint={home?.sealed && t.sealedHint}
          options={blank ? [['', blank], ...offered] : offered}
          value={scope}
          onChange={scope =>
            onChange({ scope, targets: scope === 'selected' && home?.stored ? [home.id] : [] })
          }
        />
        {workspace && isNarrow(scope) && <NarrowTarget {...{ workspace, value, onChange }} />}
      </Pair>
      {scope === 'selected' && (
        <fieldset className="stack tight">
          <legend className="quiet">{t.targets}</legend>
          {stored.map(({ id, name, path }) => (
            <Checkbox
              key={id}
              label={name}
              title={path}
              value={targets.includes(id)}
              onChange={on =>
                onChange({
                  scope,
                  targets: on ? [...targets, id] : targets.filter(other => other !== id),
                })
              }
            />
          ))}
        </fieldset>
      )}
    </>
  )
}

function NarrowTarget({
  workspace,
  value: { scope, targets },
  onChange,
}: Omit<Props, 'workspace'> & { workspace: string }) {
  const t = useText(words)
  const sessions = useApi('sessions/list', scope === 'session' ? { workspace } : null)
  const tasks = useApi('tasks/list', scope === 'task' ? { workspace, closed: true } : null)
  const live = useApi(
    'conversations/live',
    scope === 'session' ? { workspace, limit: TITLED } : null,
  )
  const titled = (name: string) =>
    [live.data?.find(one => one.name === name)?.title, name].filter(Boolean).join(' · ')
  const known: Option[] =
    scope === 'task'
      ? (tasks.data ?? []).map(({ id, title }) => [id, title])
      : (sessions.data ?? []).map(({ name }) => [name, titled(name)] as const).reverse()
  const [target = ''] = targets
  return (
    <Select
      label={scope === 'task' ? t.task : t.session}
      options={
        known.some(([id]) => id === target) ? known : [[target, target || t.chooseOne], ...known]
      }
      value={target}
      onChange={one => onChange({ scope, targets: one ? [one] : [] })}
    />
  )
}
