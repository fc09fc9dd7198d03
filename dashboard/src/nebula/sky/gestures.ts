/** Mouse, touch and keyboard on the picture. */

import { inTurn, pick, towards } from './picking'
import type { Target } from './scene'
import type { Stage } from './stage'
import type { Pixel } from './swarm'

const SLACK = { mouse: 7, touch: 18 }
const CLICK_TRAVEL = 6
// A hand that paused this long before letting go meant to stop.
const PAUSE_MS = 90
const KEY_STEP = 48
export const ZOOM_STEP = 1.5
const ARROWS: Record<string, Pixel | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

/** `surface` is the window onto the picture. `onChoose` gets no target for a click on empty sky. */
export function listen(
  surface: HTMLElement,
  stage: Stage,
  onChoose: (target: Target | undefined) => void,
  signal: AbortSignal,
) {
  const { scene } = stage
  const { camera } = scene
  const fingers = new Map<number, Pixel>()
  let travel = 0
  let motion = { x: 0, y: 0, time: 0 }

  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    handle: (event: HTMLElementEventMap[Name]) => void,
  ) => {
    surface.addEventListener(name, handle, { signal, passive: false })
  }
  const pixelOf = ({ clientX, clientY }: MouseEvent): Pixel => {
    const { left, top } = surface.getBoundingClientRect()
    return { x: clientX - left + camera.window.x, y: clientY - top + camera.window.y }
  }
  const under = (event: PointerEvent) => {
    const at = pixelOf(event)
    return (
      stage.labels.at(at.x, at.y) ??
      pick(scene, at, event.pointerType === 'touch' ? SLACK.touch : SLACK.mouse)
    )
  }

  on('pointerdown', event => {
    if (event.button === 2) return
    surface.setPointerCapture(event.pointerId)
    fingers.set(event.pointerId, pixelOf(event))
    travel = fingers.size > 1 ? Infinity : 0
    motion = { x: 0, y: 0, time: event.timeStamp }
    camera.fling(0, 0)
  })

  on('pointermove', event => {
    const [from, to] = [fingers.get(event.pointerId), pixelOf(event)]
    if (!from) {
      stage.point(under(event))
      stage.notice()
      return
    }
    fingers.set(event.pointerId, to)
    const [dx, dy] = [to.x - from.x, to.y - from.y]
    travel += Math.hypot(dx, dy)
    if (travel < CLICK_TRAVEL) return
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1]
    if (other) {
      const apart = ({ x, y }: Pixel) => Math.max(1, Math.hypot(x - other.x, y - other.y))
      camera.slide(dx / 2, dy / 2)
      camera.zoomBy(apart(to) / apart(from), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 })
    } else if (event.shiftKey || event.buttons === 4) {
      camera.slide(dx, dy)
    } else {
      camera.drag(dx, dy)
      const elapsedMs = Math.max(4, event.timeStamp - motion.time)
      motion = {
        x: (motion.x + dx / elapsedMs) / 2,
        y: (motion.y + dy / elapsedMs) / 2,
        time: event.timeStamp,
      }
    }
    stage.point(undefined)
    stage.touch()
  })

  on('pointerup', event => {
    if (!fingers.delete(event.pointerId)) return
    if (travel < CLICK_TRAVEL) onChoose(under(event))
    else if (stage.moves && !fingers.size && event.timeStamp - motion.time < PAUSE_MS)
      camera.fling(motion.x, motion.y)
    stage.touch()
  })
  on('pointercancel', event => fingers.delete(event.pointerId))
  for (const name of ['pointerleave', 'blur'] as const) {
    on(name, () => {
      stage.point(undefined)
    })
  }

  on('wheel', event => {
    event.preventDefault()
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30
    // A trackpad's pinch comes as a wheel with the control key, in much smaller steps.
    const rate = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 0.01 : 0.0018
    camera.zoomBy(Math.exp(-event.deltaY * unit * rate), pixelOf(event))
    camera.slide(-event.deltaX * unit, 0)
    stage.point(undefined)
    stage.touch()
  })

  const press = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const arrow = ARROWS[key]
    const spot = stage.pointed && scene.spotOf(stage.pointed)
    if (arrow && shiftKey) camera.drag(arrow.x * KEY_STEP, arrow.y * KEY_STEP)
    else if (arrow) stage.point(towards(scene, spot ?? camera.middle(), arrow) ?? stage.pointed)
    else if (key === 'PageDown' || key === 'PageUp')
      stage.point(inTurn(scene, stage.pointed, key === 'PageUp' ? -1 : 1))
    else if (key === '+' || key === '=') camera.zoomBy(ZOOM_STEP, spot)
    else if (key === '-') camera.zoomBy(1 / ZOOM_STEP, spot)
    else if (key === 'Home') camera.reset()
    else if ((key === 'Enter' || key === ' ') && stage.pointed) onChoose(stage.pointed)
    else return false
    return true
  }
  on('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || !press(event)) return
    event.preventDefault()
    stage.touch()
  })
}
