import { setParams } from '../app/routing'
import { useWorkspace } from '../app/workspace'
import { Select, type Option } from '../ui'
import { useWords } from '../words'
import { common } from '../words/common'

export function WorkspacePicker() {
  const t = useWords(common)
  const { all, current, choose } = useWorkspace()
  const isShared = (name: string) => all.filter(other => other.name === name).length > 1
  const options = all.map(({ id, name, path }): Option => [
    id,
    isShared(name) ? `${name} (${path})` : name,
  ])
  return (
    <Select
      hideLabel
      label={t.workspace}
      value={current?.id ?? ''}
      options={all.length > 1 ? [['', t.allWorkspaces], ...options] : options}
      onChange={id => {
        setParams({ in: null, session: null, message: null, memory: null, task: null, page: null })
        choose(id || null)
      }}
    />
  )
}
