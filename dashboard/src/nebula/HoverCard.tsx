import { useApi } from '../api/queries'
import { Dotted, layerColour, useDebounced } from '../ui'
import { useWords } from '../words'
import { type Catalogue, SESSION, type Star } from './catalogue'
import { Marks, StarFacts } from './lines'
import { type Box, clamp } from './sky/camera'
import type { Pointing } from './sky/stage'
import styles from './SkyView.module.css'
import { facetName, layerName, words } from './words'

const WIDTH = 270
const GAP = 16
const MAX_GAP = 40
const DWELL_MS = 120

/** It hangs from a point at the star, towards the side with more room. */
export function HoverCard({
  pointing,
  window,
  catalogue,
}: {
  pointing: Pointing
  window: Box
  catalogue: Catalogue
}) {
  const t = useWords(words)
  const { star, hub } = pointing.target
  const [x, y] = [pointing.spot.x - window.x, pointing.spot.y - window.y]
  const away = Math.min(MAX_GAP, pointing.spot.radius + GAP)
  const left = clamp(x - 28, 8, window.width - WIDTH - 8) - x
  return (
    <div className={styles.anchor} style={{ left: x, top: y }}>
      <div
        role="tooltip"
        className={styles.card}
        style={{ left, width: WIDTH, [y < window.height / 2 ? 'top' : 'bottom']: away }}
      >
        {star ? (
          <>
            <div className="row apart">
              <span className="eyebrow" style={{ color: layerColour(star.layer) }}>
                {layerName(star.layer)}
              </span>
              <span className="row">
                <Marks pinned={star.pinned} todo={star.todo} />
              </span>
            </div>
            <strong className="clamp">{star.heading}</strong>
            <Opening star={star} />
            <StarFacts star={star} links={catalogue.degrees[star.slot] ?? 0} />
          </>
        ) : (
          <>
            <strong className="clamp">{hub.path.map(facetName).join(' › ')}</strong>
            <Dotted items={[t.starCount(hub.count), t.openGroup]} />
          </>
        )}
      </div>
    </div>
  )
}

/** The catalogue holds no texts, so one is fetched once the pointer rests on its star. */
function Opening({ star }: { star: Star }) {
  const rests = useDebounced(star.id, DWELL_MS) === star.id && star.layer !== SESSION
  const { data } = useApi('show', rests ? { workspace: star.home, id: star.id } : null)
  const text = data && 'memory' in data ? data.memory.text : ''
  return text && text !== star.heading && <p className="clamp">{text.slice(0, 400)}</p>
}
