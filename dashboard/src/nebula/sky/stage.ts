/** Runs the picture: it draws while something moves and can be seen, and otherwise does nothing. */

import { visible } from '../../app/visibility'
import { isFlat } from '../layout/sketch'
import type { Box } from './camera'
import { Chart } from './chart'
import { GlPainter } from './glPainter'
import { Labels } from './labels'
import { nameThings, type Naming } from './naming'
import type { Painter } from './painter'
import { type Palette, readPalette } from './palette'
import { isSame } from './picking'
import { PlainPainter } from './plainPainter'
import { Scene, type Showing, type Target } from './scene'
import type { Spot } from './swarm'

export interface Manner {
  size: number
  density: number
  rotates: boolean
  /** False under reduced motion: everything then arrives at once. */
  moves: boolean
  naming: Naming
}

export interface Pointing {
  target: Target
  spot: Spot
}

interface Listeners {
  onPoint: (pointing: Pointing | undefined) => void
  onPlain: () => void
}

const GLIDE_MS = 150
const SETTLE_MS = 1150
const FOLLOW_HAND_MS = 45
const RADIANS_PER_MS = 0.000035
// Left alone, the sky slows to a stop, so that an open tab costs nothing.
const TURNS_FOR_MS = 60_000
const SLOWS_FOR_MS = 4000
const MAX_PIXEL_RATIO = 2

export class Stage {
  readonly scene = new Scene()
  readonly labels: Labels
  pointed?: Target
  private readonly host: HTMLElement
  private readonly listeners: Listeners
  private readonly lines = document.createElement('canvas')
  private canvas = document.createElement('canvas')
  private painter?: Painter
  private palette: Palette
  private manner?: Manner
  private size = { width: 0, height: 0 }
  private request = 0
  private lastFrame?: number
  private settlesAt = 0
  private touchedAt = performance.now()
  private unsettled = false
  private drawn = false
  private readonly ending = new AbortController()

  constructor(host: HTMLElement, listeners: Listeners) {
    this.host = host
    this.listeners = listeners
    this.palette = readPalette(host)
    const names = document.createElement('div')
    this.labels = new Labels(names)
    host.replaceChildren(this.canvas, this.lines, names)
    this.choosePainter()
    const { signal } = this.ending
    signal.addEventListener('abort', visible.subscribe(this.wake))
    document.fonts.addEventListener('loadingdone', this.restyle, { signal })
  }

  close() {
    this.ending.abort()
    cancelAnimationFrame(this.request)
    this.painter?.close?.()
  }

  /** `anew` is for another picture or focus, as opposed to a change within the same one. */
  show(showing: Showing, anew: boolean) {
    const { scene } = this
    const before = scene.showing
    const goal = () => (showing.selected === undefined ? undefined : scene.goalOf(showing.selected))
    const was = String(goal())
    scene.show(showing)
    if (anew) {
      scene.arrival = 0
      scene.camera.reset()
      this.touchedAt = performance.now()
    }
    const elsewhere = anew || showing.selected !== before?.selected
    if (elsewhere || String(goal()) !== was) scene.camera.flyTo(goal())
    const { star, hub } = this.pointed ?? {}
    const gone = star
      ? !scene.isLit(star.slot)
      : !showing.layout.hubs.some(({ key }) => key === hub?.key)
    const current = star && showing.catalogue.bySlot[star.slot]
    this.pointed = elsewhere || gone ? undefined : current ? { star: current } : this.pointed
    this.report()
    this.unsettle()
  }

  behave(manner: Manner) {
    this.manner = manner
    this.scene.starScale = manner.size
    this.touch()
  }

  /** The window is the part of the canvas that no pane covers. */
  resize(width: number, height: number, window: Box) {
    this.size = { width, height }
    this.scene.camera.window = window
    this.restyle()
  }

  readonly restyle = () => {
    this.palette = readPalette(this.host)
    this.labels.remeasure()
    this.wake()
  }

  point(target: Target | undefined) {
    if (isSame(target, this.pointed)) return
    this.pointed = target
    this.report()
    this.wake()
  }

  /** The person did something. */
  touch() {
    this.touchedAt = performance.now()
    this.wake()
  }

  /** Like `touch`, but it draws only if that starts the sky turning again. */
  notice() {
    this.touchedAt = performance.now()
    if (this.turningSpeed(this.touchedAt)) this.wake()
  }

  get moves(): boolean {
    return this.manner?.moves ?? false
  }

  private unsettle() {
    this.settlesAt = performance.now() + SETTLE_MS
    this.unsettled = true
    this.wake()
  }

  private readonly wake = () => {
    if (!this.request && visible.get() && !this.ending.signal.aborted)
      this.request = requestAnimationFrame(this.frame)
    if (!this.request) this.lastFrame = undefined
  }

  private readonly frame = (now: number) => {
    this.request = 0
    const { scene, manner } = this
    if (!scene.showing || !manner || !this.size.width) return
    const elapsedMs = Math.min(200, now - (this.lastFrame ?? now - 16))
    const share = (overMs: number) => (manner.moves ? 1 - Math.exp(-elapsedMs / overMs) : 1)
    const speed = this.turningSpeed(now)
    scene.camera.turn(speed * elapsedMs)
    if (!this.drawn) this.enter()
    const flying = scene.camera.step(elapsedMs, share(this.unsettled ? GLIDE_MS : FOLLOW_HAND_MS))
    if (this.unsettled) {
      this.unsettled = manner.moves && now < this.settlesAt
      scene.glide(this.unsettled ? share(GLIDE_MS) : 1)
    }
    scene.project()
    this.draw(scene.showing, manner)
    const goesOn = flying || this.unsettled || speed > 0
    this.lastFrame = goesOn ? now : undefined
    if (goesOn) this.wake()
    else this.report()
  }

  /** The first frame already shows everything, from a little further off. */
  private enter() {
    const { camera } = this.scene
    this.drawn = true
    this.scene.glide(0.7)
    camera.step(0, 1)
    camera.pose.across *= 0.86
    camera.pose.up *= 0.86
    this.unsettle()
  }

  private turningSpeed(now: number): number {
    const { manner, scene, pointed } = this
    const { layout, hits } = scene.showing ?? {}
    // What the person is reading or aiming at holds still.
    if (!manner?.rotates || !manner.moves || pointed || hits || !layout || isFlat(layout.picture))
      return 0
    const left = Math.min(1, Math.max(0, (this.touchedAt + TURNS_FOR_MS - now) / SLOWS_FOR_MS))
    return (RADIANS_PER_MS * left) / scene.camera.pose.zoom
  }

  private draw(showing: Showing, manner: Manner) {
    const { scene, palette, size } = this
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO)
    const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)]
    for (const canvas of [this.canvas, this.lines]) {
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height })
    }
    const painting = {
      ...size,
      ratio,
      palette,
      clouds: scene.clouds,
      dust: scene.dust,
      stars: scene.stars,
    }
    this.painter?.paint(painting)
    const pen = this.lines.getContext('2d')
    if (pen) new Chart(pen, scene, painting).draw(showing, this.pointed)
    nameThings(this.labels, scene, showing, manner.naming, palette, manner.density)
  }

  private report() {
    const { pointed: target } = this
    const spot = target && this.scene.spotOf(target)
    this.listeners.onPoint(spot && { target, spot })
  }

  private choosePainter() {
    const gl = this.canvas.getContext('webgl2', {
      alpha: false,
      antialias: false,
      depth: false,
      powerPreference: 'low-power',
    })
    try {
      this.painter = gl ? new GlPainter(gl) : undefined
    } catch (error) {
      console.warn('The nebula cannot use WebGL here.', error)
    }
    if (this.painter)
      this.canvas.addEventListener('webglcontextlost', this.paintPlainly, {
        signal: this.ending.signal,
      })
    else this.paintPlainly()
  }

  /** A canvas that has given out one kind of context cannot give another. */
  private readonly paintPlainly = () => {
    const canvas = document.createElement('canvas')
    this.canvas.replaceWith(canvas)
    this.canvas = canvas
    const context = canvas.getContext('2d')
    this.painter = context ? new PlainPainter(context) : undefined
    this.listeners.onPlain()
    this.wake()
  }
}
