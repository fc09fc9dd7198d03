/** The dates along the part of a timeline that is in view. */

import { timeTicks } from 'd3-time'
import type { Layout } from '../layout/sketch'
import type { Camera } from './camera'

const DAY_MS = 86_400_000
const PIXELS_PER_TICK = 140

export function ticksOf({ picture, span: [from, to], shown }: Layout, camera: Camera) {
  if (picture !== 'timeline' || !shown.length) return []
  const { x, width } = camera.window
  const [left, right] = [camera.project(-1, 0, 0).x, camera.project(1, 0, 0).x]
  // While another picture turns into this one, the axis may still be end on.
  if (right - left < width / 4) return []
  const msPerPixel = (to - from) / (right - left)
  const dateAt = (pixel: number) => new Date(from + (pixel - left) * msPerPixel)
  const dates = timeTicks(dateAt(x), dateAt(x + width), Math.max(2.5, width / PIXELS_PER_TICK))
  const stepDays = (Number(dates[1]) - Number(dates[0])) / DAY_MS
  return dates.map(date => ({ x: left + (+date - from) / msPerPixel, date, stepDays }))
}
