/** The picture: a canvas behind the whole view, and a window onto it that takes the gestures. */

import { Minus, Orbit, Plus, Shuffle } from 'lucide-react'
import { useEffect, useEffectEvent, useId, useRef, useState } from 'react'

import { useLanguage, useMotion, useTheme } from '../app/preferences'
import { IconButton } from '../ui'
import { useWords } from '../words'
import { type Star, starById } from './catalogue'
import { choose, useChoices } from './choices'
import type { Facet } from './grouping'
import { HoverCard } from './HoverCard'
import { isFlat } from './layout/sketch'
import styles from './SkyView.module.css'
import { listen, ZOOM_STEP } from './sky/gestures'
import { MAX_DRAWN_LINKS, type Target } from './sky/scene'
import { type Pointing, Stage } from './sky/stage'
import type { Arranged } from './useCatalogue'
import type { Found } from './useSearch'
import { naming, words } from './words'

interface Props {
  arranged: Arranged | undefined
  /** A newer arrangement is on its way. */
  busy: boolean
  selected: string | undefined
  found: Found[] | undefined
  onSelect: (star: Star | undefined) => void
  onFocus: (path: Facet[]) => void
  onRearrange: () => void
}

export function SkyView({
  arranged,
  busy,
  selected,
  found,
  onSelect,
  onFocus,
  onRearrange,
}: Props) {
  const t = useWords(words)
  const id = useId()
  const backdrop = useRef<HTMLDivElement>(null)
  const surface = useRef<HTMLDivElement>(null)
  const [stage, setStage] = useState<Stage>()
  const [pointing, setPointing] = useState<Pointing>()
  const [plain, setPlain] = useState(false)
  const { size, density, rotates } = useChoices()
  const [moves, theme, language] = [useMotion(), useTheme(), useLanguage()]
  const onChoose = useEffectEvent((target: Target | undefined) =>
    target?.hub ? onFocus(target.hub.path) : onSelect(target?.star),
  )

  useEffect(() => {
    const [host, window] = [backdrop.current as HTMLElement, surface.current as HTMLElement]
    const made = new Stage(host, { onPoint: setPointing, onPlain: () => setPlain(true) })
    const ending = new AbortController()
    listen(window, made, target => onChoose(target), ending.signal)
    const watcher = new ResizeObserver(() => {
      const [outer, { x, y, width, height }] = [
        host.getBoundingClientRect(),
        window.getBoundingClientRect(),
      ]
      made.resize(outer.width, outer.height, { x: x - outer.x, y: y - outer.y, width, height })
    })
    watcher.observe(host)
    watcher.observe(window)
    setStage(made)
    return () => {
      ending.abort()
      watcher.disconnect()
      made.close()
    }
  }, [])

  useEffect(
    () => stage?.behave({ size, density, rotates, moves, naming }),
    [stage, size, density, rotates, moves],
  )
  useEffect(() => stage?.restyle(), [stage, theme, language])

  const framed = useRef('')
  useEffect(() => {
    if (!stage || !arranged) return
    const { catalogue, layout, wish } = arranged
    const hits = found && [
      ...new Set(
        found.flatMap(({ star }) => (star && catalogue.bySlot[star.slot] ? [star.slot] : [])),
      ),
    ]
    const frame = JSON.stringify([wish.picture, wish.focus, wish.seed])
    stage.show(
      { catalogue, layout, selected: starById(catalogue, selected)?.slot, hits },
      frame !== framed.current,
    )
    framed.current = frame
  }, [stage, arranged, selected, found])

  function zoom(factor: number) {
    stage?.scene.camera.zoomBy(factor)
    stage?.touch()
  }

  const layout = arranged?.layout
  return (
    <>
      <div ref={backdrop} aria-hidden className={styles.backdrop} />
      <div
        ref={surface}
        role="application"
        tabIndex={0}
        aria-label={t.picture}
        aria-describedby={id}
        aria-busy={busy}
        data-loading={busy || undefined}
        data-pointing={!!pointing}
        className={styles.window}
      >
        <div aria-live="polite">
          {pointing && stage && arranged && pointing.target.star?.id !== (selected ?? '') && (
            <HoverCard
              pointing={pointing}
              window={stage.scene.camera.window}
              catalogue={arranged.catalogue}
            />
          )}
        </div>
      </div>
      <div className={styles.foot} hidden={!layout?.shown.length}>
        <p id={id} className={styles.keys}>
          {t.keys}
        </p>
        <p className={styles.remark}>
          {plain
            ? t.noWebGl
            : layout && layout.links.length > 2 * MAX_DRAWN_LINKS && t.linksOnPointing}
        </p>
        {moves && layout && !isFlat(layout.picture) && (
          <IconButton
            icon={Orbit}
            label={t.rotate}
            aria-pressed={rotates}
            onClick={() => choose({ rotates: !rotates })}
          />
        )}
        <IconButton icon={Shuffle} label={t.rearrange} onClick={onRearrange} />
        <IconButton icon={Minus} label={t.zoomOut} onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon={Plus} label={t.zoomIn} onClick={() => zoom(ZOOM_STEP)} />
      </div>
    </>
  )
}
