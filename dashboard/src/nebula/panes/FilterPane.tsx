import { layerColour, Select, Slider, Switch } from '../../ui'
import { useWords } from '../../words'
import { common } from '../../words/common'
import { number, percent, shortNumber } from '../../words/format'
import { todoStates } from '../../words/terms'
import { KINDS, LAYERS, SESSION } from '../catalogue'
import { choose, useChoices } from '../choices'
import { type Filters, type Sort, SORTS, STATUSES, toggled, type Totals } from '../filters'
import frame from '../Nebula.module.css'
import { kindName, layerName, words } from '../words'
import styles from './panes.module.css'
import { Part, Share } from './parts'

export function FilterPane({
  filters,
  totals,
  onChange,
}: {
  filters: Filters
  totals: Totals
  onChange: (filters: Filters) => void
}) {
  const t = useWords(words)
  const statusNames = { ...useWords(todoStates), all: useWords(common).all }
  const { size, density, sort } = useChoices()
  const change = (changes: Partial<Filters>) => onChange({ ...filters, ...changes })
  return (
    <section aria-label={t.filters} className={frame.filters}>
      <Part title={t.layers}>
        {LAYERS.filter(layer => layer !== SESSION || totals.layers.has(layer)).map(layer => (
          <label key={layer} className={styles.layer}>
            <input
              type="checkbox"
              style={{ color: layerColour(layer) }}
              checked={!filters.hiddenLayers.includes(layer)}
              onChange={() => change({ hiddenLayers: toggled(filters.hiddenLayers, layer) })}
            />
            <span className="clip">{layerName(layer)}</span> <Share totals={totals} layer={layer} />{' '}
            <small>{shortNumber(totals.layers.get(layer) ?? 0)}</small>
          </label>
        ))}
      </Part>
      <Part title={t.kinds}>
        <div className={styles.chips}>
          {KINDS.filter(kind => totals.kinds.has(kind)).map(kind => (
            <button
              key={kind}
              type="button"
              aria-pressed={!filters.hiddenKinds.includes(kind)}
              onClick={() => change({ hiddenKinds: toggled(filters.hiddenKinds, kind) })}
            >
              {kindName(kind)} <small>{shortNumber(totals.kinds.get(kind) ?? 0)}</small>
            </button>
          ))}
        </div>
      </Part>
      <div className="stack tight">
        <Switch
          label={t.pinnedOnly}
          value={filters.pinnedOnly}
          onChange={pinnedOnly => change({ pinnedOnly })}
        />
        <div className={styles.pair}>
          <Select
            label={t.status}
            value={filters.status}
            options={STATUSES.map(status => [status, statusNames[status]])}
            onChange={status => change({ status: status as Filters['status'] })}
          />
          <Select
            label={t.sort}
            value={sort}
            options={(Object.keys(SORTS) as Sort[]).map(name => [name, t[name]])}
            onChange={name => choose({ sort: name as Sort })}
          />
        </div>
        <Slider
          label={t.size}
          min={0.5}
          max={1.8}
          step={0.1}
          value={size}
          shown={`${number(size)}×`}
          onChange={size => choose({ size })}
        />
        <Slider
          label={t.density}
          min={0}
          max={1}
          step={0.1}
          value={density}
          shown={density === 1 ? statusNames.all : density ? percent(density) : t.none}
          onChange={density => choose({ density })}
        />
      </div>
      <Part title={t.totals}>
        <dl className={styles.totals}>
          {(Object.entries(totals.counts) as [keyof Totals['counts'], number][]).map(
            ([name, count]) => (
              <div key={name}>
                <dt>{t[name]}</dt>
                <dd className="figure">{number(count)}</dd>
              </div>
            ),
          )}
        </dl>
      </Part>
    </section>
  )
}
