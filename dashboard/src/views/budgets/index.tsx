import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { setParams, useRoute } from '../../app/routing'
import { viewNames } from '../../app/views'
import { InOneWorkspace, type Workspace } from '../../app/workspace'
import { Loaded, Page, Segmented } from '../../ui'
import { useWords } from '../../words'
import { useDraft } from '../parts/draft'
import { DraftForm } from '../parts/forms'
import { useText } from '../parts/words'
import styles from './budgets.module.css'
import { Disk } from './Disk'
import { Models } from './Models'
import { bodyOf, fieldsOf, Group, PolicyForm, type Name } from './policy'
import { Quotas } from './Quotas'
import { ToolOutputs } from './ToolOutputs'
import { parts, settings, words } from './words'

type Part = keyof typeof parts.en

export default function Budgets() {
  const t = useText(words)
  const { part: asked = '' } = useRoute().params
  const part = Object.hasOwn(parts.en, asked) ? (asked as Part) : 'budgets'
  const tabs = (
    <Segmented
      label={t.part}
      options={Object.entries(useWords(parts))}
      value={part}
      onChange={part => setParams({ part })}
    />
  )
  return (
    <Page title={useWords(viewNames).budgets} lead={t.lead} actions={tabs}>
      <InOneWorkspace>{place => <Contents {...{ place, part }} />}</InOneWorkspace>
    </Page>
  )
}

function Contents({ place, part }: { place: Workspace; part: Part }) {
  const workspace = place.id
  const policy = useApi('policy/get', { workspace }, { keep: true })
  const limits = useApi('policy/limits', {}, { rare: true })
  return (
    <Loaded query={policy}>
      {policy => (
        <>
          <Loaded query={limits}>{limits => <Form {...{ place, part, policy, limits }} />}</Loaded>
          {part === 'budgets' && <Quotas {...{ workspace, policy }} />}
          {part === 'capture' && <ToolOutputs workspace={workspace} />}
        </>
      )}
    </Loaded>
  )
}

interface FormProps {
  place: Workspace
  part: Part
  policy: Schemas['Policy']
  limits: Schemas['PolicyLimits']
}

/** One draft serves every part. */
function Form({ place: { id: workspace, path }, part, policy, limits }: FormProps) {
  const t = useText(words)
  const draft = useDraft(fieldsOf(policy), `policy ${path}`, { revision: policy.revision })
  function save() {
    const put = (fields: typeof draft.changes, revision: number) =>
      call('policy/set', { workspace, expected_revision: revision, ...bodyOf(fields, policy) })
    const before = fieldsOf(policy, Object.keys(draft.changes) as Name[])
    return draft.save(() => put(draft.changes, policy.revision), {
      done: t.saved,
      undo: saved => put(before, saved.revision),
    })
  }
  return (
    <DraftForm
      className={styles.form}
      draft={draft}
      labels={useWords(settings)}
      action={t.save}
      onSave={save}
    >
      <PolicyForm value={{ draft, limits }}>
        {part === 'budgets' && (
          <>
            <Group
              title={t.context}
              why={t.contextWhy}
              names={['context_mode', 'context_share', 'recall_bytes', 'automatic_bytes']}
            />
            <Group
              title={t.tools}
              why={t.toolsWhy}
              names={['max_tool_calls', 'max_writes', 'evidence_bytes', 'source_chars']}
            />
          </>
        )}
        {part === 'capture' && (
          <>
            <Group title={t.said} why={t.saidWhy} names={['user_memory_mode', 'fence_on_forget']} />
            <Group
              title={t.output}
              why={t.outputWhy}
              names={[
                'tool_memory_mode',
                'tool_max_chars',
                'tool_allowlist',
                'tool_include_errors',
              ]}
            />
          </>
        )}
        {part === 'models' && <Models workspace={workspace} />}
        {part === 'disk' && <Disk />}
      </PolicyForm>
    </DraftForm>
  )
}
