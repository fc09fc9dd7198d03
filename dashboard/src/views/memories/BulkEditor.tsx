import { Select, TextField, type Option } from '../../ui'
import { useWords } from '../../words'
import { kinds, layers } from '../../words/terms'
import { useDraft } from '../parts/draft'
import { DraftDialog, Pair } from '../parts/forms'
import { useText } from '../parts/words'
import { useChangingPlace, useMemoryActions, type Memory } from './actions'
import { isWhole, ReachFields, type Reach } from './ReachFields'
import { words } from './words'

const UNCHANGED = {
  ...{
    layer: '',
    kind: '',
    weight: '',
    pin: '',
    broadcast: '',
    embed: '',
    addTags: '',
    removeTags: '',
  },
  reach: { scope: '', targets: [] } as Reach,
}

const flag = (chosen?: string) => (chosen ? chosen === 'on' : undefined)

export function BulkEditor({
  memories,
  onClose,
  onSaved,
}: {
  memories: Memory[]
  onClose: () => void
  onSaved: () => void
}) {
  const t = useText(words)
  const { editing } = useMemoryActions()
  const homes = [...new Set(memories.map(useChangingPlace()))]
  const draft = useDraft(UNCHANGED)
  const { layer, kind, weight, reach, pin, broadcast, embed, addTags, removeTags } = draft.changes
  const optional = (table: Record<string, string>): Option[] => [
    ['', t.unchanged],
    ...Object.entries(table),
  ]
  const onOrOff = optional({ on: t.on, off: t.off })

  async function save() {
    const saved = await draft.save(
      ...editing(memories, {
        ...{ layer, kind, ...reach },
        weight: weight ? Number(weight) : undefined,
        pin: flag(pin),
        broadcast: flag(broadcast),
        embed: flag(embed),
        add_tags: [addTags ?? ''],
        remove_tags: [removeTags ?? ''],
      }),
    )
    if (saved) onSaved()
    return saved
  }
  return (
    <DraftDialog
      title={t.editMany(memories.length)}
      {...{ draft, onClose }}
      labels={t}
      disabled={!draft.dirty || !isWhole(draft.values.reach)}
      onSave={save}
    >
      <Pair>
        <Select label={t.layer} options={optional(useWords(layers))} {...draft.field('layer')} />
        <Select label={t.kind} options={optional(useWords(kinds))} {...draft.field('kind')} />
        <TextField
          type="number"
          min={0}
          max={1}
          step="any"
          label={t.weight}
          placeholder={t.unchanged}
          {...draft.field('weight')}
        />
      </Pair>
      <Pair>
        <TextField label={t.addTags} {...draft.field('addTags')} />
        <TextField label={t.removeTags} {...draft.field('removeTags')} />
      </Pair>
      <ReachFields
        workspace={homes.length === 1 ? (homes[0] as string) : null}
        blank={t.unchanged}
        {...draft.field('reach')}
      />
      <Pair>
        <Select label={t.pin} options={onOrOff} {...draft.field('pin')} />
        <Select label={t.broadcast} options={onOrOff} {...draft.field('broadcast')} />
        <Select label={t.embed} options={onOrOff} {...draft.field('embed')} />
      </Pair>
    </DraftDialog>
  )
}
