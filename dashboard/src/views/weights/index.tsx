import { useRef, type CSSProperties } from 'react'

import { act } from '../../api/actions'
import { call, type Schemas } from '../../api/client'
import { useApi } from '../../api/queries'
import { viewNames } from '../../app/views'
import { InOneWorkspace, type Workspace } from '../../app/workspace'
import { Badge, Button, Dotted, Loaded, Page, Section, Slider } from '../../ui'
import { useWords } from '../../words'
import { percent } from '../../words/format'
import { weights } from '../../words/terms'
import { same, useDraft, type Draft } from '../parts/draft'
import { DraftForm } from '../parts/forms'
import { Moment, Some, Spectrum, Timeline } from '../parts/layout'
import { useText } from '../parts/words'
import {
  bodyOf,
  COLOURS,
  rescaled,
  settingsOf,
  SLIDERS,
  useShares,
  type Settings,
  type SliderName,
  type Sliders,
} from './shares'
import { Trial } from './Trial'
import styles from './weights.module.css'
import { meanings, words } from './words'

type Weights = Schemas['Weights']

const HALF_LIVES = [1, 2, 3, 7, 14, 21, 30, 45, 60, 90, 120, 180, 365, 730, 1825, 3650, 36_500]

export default function WeightLab() {
  return (
    <Page title={useWords(viewNames).weights} lead={useWords(words).lead}>
      <InOneWorkspace>{workspace => <History workspace={workspace} />}</InOneWorkspace>
    </Page>
  )
}

function History({ workspace }: { workspace: Workspace }) {
  const query = useApi('weights/history', { workspace: workspace.id }, { keep: true })
  return <Loaded query={query}>{versions => <Lab place={workspace} versions={versions} />}</Loaded>
}

function Lab({
  place: { id: workspace, path },
  versions,
}: {
  place: Workspace
  versions: Weights[]
}) {
  const t = useText(words)
  const saved = versions.at(-1) as Weights
  const draft = useDraft(settingsOf(saved), `weights ${path}`, { revision: saved.revision })
  const restore = (revision: number) => call('weights/restore', { workspace, revision })
  const undo = () => restore(saved.revision)
  const save = () =>
    call('weights/set', { workspace, expected_revision: saved.revision, ...bodyOf(draft.changes) })
  return (
    <DraftForm
      className="stack"
      draft={draft}
      labels={t}
      action={t.saveVersion}
      onSave={() => draft.save(save, { done: t.saved, undo })}
    >
      <div className={styles.lab}>
        <Desk workspace={workspace} draft={draft} />
        <Trial workspace={workspace} settings={draft.values} />
        <Versions
          versions={versions}
          onLoad={version => draft.set(settingsOf(version))}
          onRollBack={version =>
            void act(() => restore(version.revision), { done: t.rolledBack, undo })
          }
        />
      </div>
    </DraftForm>
  )
}

function Desk({ workspace, draft }: { workspace: string; draft: Draft<Settings> }) {
  const t = useText(words)
  const [names, hints, sharesOf] = [useWords(weights), useWords(meanings), useShares()]
  const embeddings = useApi('embeddings/status', { workspace }).data
  const noMeaning = !!embeddings && ['off', 'disabled', 'sealed'].includes(embeddings.state)
  const { sliders, half_life_days: halfLife, redundancy } = draft.values
  const stops = [...new Set([...HALF_LIVES, draft.stored.half_life_days, halfLife])].sort(
    (one, other) => one - other,
  )
  // From where this slider began to move, so that a trip to 100 and back loses no proportion.
  const drag = useRef<{ name: SliderName; from: Sliders; made: Sliders }>(null)
  function move(name: SliderName, to: number) {
    const from =
      drag.current?.name === name && same(drag.current.made, sliders) ? drag.current.from : sliders
    drag.current = { name, from, made: rescaled(from, name, to) }
    draft.set({ sliders: drag.current.made })
  }
  return (
    <Section title={t.sliders}>
      <Spectrum thick shares={sharesOf(sliders)} whole={100} />
      <div className={styles.sliders}>
        {SLIDERS.map(name => (
          <div key={name} style={{ '--accent': COLOURS[name] } as CSSProperties}>
            <Slider
              label={names[name]}
              hint={name === 'meaning' && noMeaning ? t.meaningOff : hints[name]}
              min={0}
              max={100}
              value={Math.round(sliders[name])}
              shown={percent(sliders[name] / 100)}
              onChange={to => move(name, to)}
            />
          </div>
        ))}
        <hr />
        <Slider
          label={t.half_life_days}
          min={0}
          max={stops.length - 1}
          value={stops.indexOf(halfLife)}
          shown={t.days(halfLife)}
          onChange={stop => draft.set({ half_life_days: stops[stop] })}
        />
        <Slider
          label={t.redundancy}
          min={0}
          max={1}
          step={0.01}
          shown={percent(redundancy)}
          {...draft.field('redundancy')}
        />
      </div>
    </Section>
  )
}

interface VersionsProps {
  versions: Weights[]
  onLoad: (version: Weights) => void
  onRollBack: (version: Weights) => void
}

function Versions({ versions, onLoad, onRollBack }: VersionsProps) {
  const t = useText(words)
  const sharesOf = useShares()
  const choices = (version: Weights) => (
    <>
      <Button small tone="quiet" onClick={() => onLoad(version)}>
        {t.load}
      </Button>
      <Button small onClick={() => onRollBack(version)}>
        {t.rollBack}
      </Button>
    </>
  )
  return (
    <Section title={t.versions}>
      <Some items={versions.toReversed()}>
        {shown => (
          <Timeline>
            {shown.map((version, index) => (
              <Moment
                key={version.revision}
                title={t.version(version.revision)}
                action={index ? choices(version) : <Badge tone="accent">{t.inUse}</Badge>}
              >
                <div className="stack tight">
                  <Spectrum shares={sharesOf(version)} whole={100} />
                  <Dotted
                    items={[
                      ...sharesOf(version).map(
                        ({ name, size }) => `${name} ${percent(size / 100)}`,
                      ),
                      t.days(version.half_life_days),
                      `${t.repeats} ${percent(version.redundancy)}`,
                    ]}
                  />
                </div>
              </Moment>
            ))}
          </Timeline>
        )}
      </Some>
    </Section>
  )
}
