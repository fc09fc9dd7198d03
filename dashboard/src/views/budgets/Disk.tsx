import { useAct } from '../../api/actions'
import { call } from '../../api/client'
import { useApi } from '../../api/queries'
import { Button, confirm, layerColour, Loaded } from '../../ui'
import { named, useWords } from '../../words'
import { bytes, percent } from '../../words/format'
import { LAYERS } from '../../words/terms'
import { Spectrum, Swatch } from '../parts/layout'
import { useText } from '../parts/words'
import styles from './budgets.module.css'
import { Group } from './policy'
import { diskParts, words } from './words'

export function Disk() {
  const t = useText(words)
  const names = useWords(diskParts)
  const [run, busy] = useAct()
  // It reads the whole store, so not on every change.
  const query = useApi('disk/use', {}, { rare: true, slow: true })
  async function tidy() {
    if (await confirm({ title: t.tidy, body: t.tidyWhy, action: t.tidy }))
      await run(() => call('disk/tidy', {}), { done: t.tidied })
  }
  return (
    <>
      <Group title={t.diskUse} why={t.diskWhy} names={[]}>
        <Loaded query={query}>
          {used => {
            const shares = Object.entries(used).map(([name, size], place) => ({
              name: named(names, name),
              size,
              colour: layerColour(LAYERS[place] ?? 'other'),
            }))
            const whole = shares.reduce((sum, { size }) => sum + size, 0)
            return (
              <>
                <div className="row apart">
                  <span className={styles.total}>{bytes(whole)}</span>
                  <Button disabled={busy} onClick={() => void tidy()}>
                    {t.tidy}
                  </Button>
                </div>
                <Spectrum thick {...{ shares, whole }} />
                <ul className={styles.legend}>
                  {shares.map(({ name, size, colour }) => (
                    <li key={name}>
                      <span className="grow">
                        <Swatch colour={colour} /> {name}
                      </span>
                      <span>{bytes(size)}</span>
                      <span className="quiet">{percent(size / whole)}</span>
                    </li>
                  ))}
                </ul>
              </>
            )
          }}
        </Loaded>
      </Group>
      <Group title={t.ageing} why={t.ageingWhy} names={['tool_output_days']} />
    </>
  )
}
