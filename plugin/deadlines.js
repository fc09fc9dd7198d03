/** Waiting for no longer than a chat can afford. */

import { setTimeout as delay } from 'node:timers/promises'

import { CoreError } from './core-errors.js'

/**
 * @template T
 * @param {Promise<T>} work It goes on after the deadline, unheeded.
 * @param {number} ms
 * @returns {Promise<T>}
 */
export function within(work, ms) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new CoreError('timeout', `No answer in ${ms} ms.`)), ms)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/**
 * False if it was cut short. It never keeps DSH from exiting.
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export const pause = (ms, signal) => delay(ms, true, { signal, ref: false }).catch(() => false)
