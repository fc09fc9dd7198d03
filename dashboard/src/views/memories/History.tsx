import type { Schemas } from '../../api/client'
import { Button } from '../../ui'
import { named, useWords } from '../../words'
import { dayAndClock } from '../../words/format'
import { kinds, layers, scopes, todoStates } from '../../words/terms'
import { same } from '../parts/draft'
import { Differences, Moment, Part, Some, Timeline } from '../parts/layout'
import { deeds, useText } from '../parts/words'
import { isActive, useMemoryActions, type Memory } from './actions'
import { words } from './words'

export function History({ details: { memory, history } }: { details: Schemas['MemoryDetails'] }) {
  const t = useText(words)
  const done = useWords(deeds)
  const names = {
    layer: useWords(layers),
    kind: useWords(kinds),
    scope: useWords(scopes),
    todo: useWords(todoStates),
  }
  const { goBack } = useMemoryActions()
  const facts = (one: Memory) => ({
    [t.text]: one.text,
    [t.title]: one.title,
    [t.layer]: named(names.layer, one.layer),
    [t.kind]: named(names.kind, one.kind),
    [t.todo]: named(names.todo, one.todo),
    [t.tags]: one.tags,
    [t.weight]: one.weight,
    [t.pin]: one.pinned,
    [t.reach]: [named(names.scope, one.scope), ...one.targets].join(' '),
    [t.broadcast]: one.broadcast,
    [t.embed]: one.embed,
    [t.valid_from]: one.valid_from ? dayAndClock(one.valid_from) : '',
    [t.valid_to]: one.valid_to ? dayAndClock(one.valid_to) : '',
    [t.claims]: one.claims.map(
      ({ subject, predicate, value }) => `${subject} · ${predicate} · ${value}`,
    ),
  })
  const steps = history
    .map((step, index) => ({ ...step, before: history[index - 1]?.memory }))
    .reverse()
  return (
    <Part title={t.history}>
      <Some items={steps}>
        {shown => (
          <Timeline>
            {shown.map(({ action, time, memory: then, before }) => (
              <Moment
                key={`${then.id} ${then.revision}`}
                title={named(done, action)}
                time={time}
                notes={[then.id === memory.id && t.revision(then.revision)]}
                action={
                  isActive(memory) &&
                  then.id === memory.id &&
                  !same(facts(then), facts(memory)) && (
                    <Button small tone="quiet" onClick={() => void goBack(memory, then.revision)}>
                      {t.backToThis}
                    </Button>
                  )
                }
              >
                {before?.id === then.id ? (
                  <Differences before={facts(before)} after={facts(then)} />
                ) : (
                  <p className="quiet clamp">{then.text}</p>
                )}
              </Moment>
            ))}
          </Timeline>
        )}
      </Some>
    </Part>
  )
}
