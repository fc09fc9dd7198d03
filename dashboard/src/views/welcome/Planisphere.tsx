import { classes, layerColour } from '../../ui'
import { useWords } from '../../words'
import { layers } from '../../words/terms'
import styles from './welcome.module.css'

/** One invented constellation for each layer, as points around the pole, in the layers' order. */
const FIGURES = [
  '-26,8 -10,-22 18,-16 28,12 2,28 -26,8',
  '-128,-52 -104,-84 -72,-74 -58,-108 -24,-120',
  '34,-116 62,-88 96,-92 88,-56 62,-88',
  '84,-8 118,-18 138,14 110,40 122,66',
  '70,86 40,104 14,84 -6,118 26,132',
  '-52,98 -78,70 -112,74 -126,34 -92,18 -78,70',
]
const LABELS = [
  [0, 50],
  [-84, -44],
  [42, -58],
  [86, 22],
  [46, 68],
  [-108, 2],
] as const
const HOURS = [0, 30, 60, 90, 120, 150]

/** Only drawn while the store is empty, and shining once it holds something. */
export function Planisphere({ lit }: { lit: boolean }) {
  const names = Object.entries(useWords(layers))
  return (
    <svg
      aria-hidden
      viewBox="-180 -180 360 360"
      className={classes(styles.planisphere, lit && styles.lit)}
    >
      <g className={styles.graticule}>
        {[56, 110, 162, 178].map(radius => (
          <circle key={radius} r={radius} />
        ))}
        <circle r="166" strokeWidth="8" strokeDasharray="0.7 7.992" />
        <circle r="170" strokeWidth="16" strokeDasharray="0.9 88.11" />
        <circle cx="18" cy="-22" r="128" strokeDasharray="2 4" />
        {HOURS.map(angle => (
          <path key={angle} d="M-162 0H-56M56 0H162" transform={`rotate(${angle})`} opacity="0.5" />
        ))}
      </g>
      {names.map(([layer, name], index) => (
        <g
          key={layer}
          className={styles.figure}
          style={{ color: layerColour(layer), transitionDelay: `${index * 150}ms` }}
        >
          <polyline points={FIGURES[index]} />
          {FIGURES[index]?.split(' ').map((point, order) => (
            <circle key={order} r={2 + ((order * 2) % 3) * 0.8} transform={`translate(${point})`} />
          ))}
          <text x={LABELS[index]?.[0]} y={LABELS[index]?.[1]}>
            {name}
          </text>
        </g>
      ))}
    </svg>
  )
}
