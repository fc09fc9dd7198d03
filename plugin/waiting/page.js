/** What the tab shows until the core runs, since the core serves the dashboard. */

import { WORDS } from './words.js'

/** @typedef {import('../core.js').Status} Status */

const POLL_MS = 1500
const host = window.parent.document
const main = /** @type {HTMLElement} */ (document.querySelector('main'))

/** @type {Status | null} Null while DSH is away. */
let status = { state: 'starting' }
let drawn = ''

const isChinese = () => host.documentElement.lang.startsWith('zh')
const say = (/** @type {string} */ key) => WORDS[key]?.[isChinese() ? 1 : 0] ?? key

/**
 * @param {string} tag
 * @param {string} textContent
 * @param {object} [more]
 */
const element = (tag, textContent, more) =>
  Object.assign(document.createElement(tag), { textContent }, more)

function parts() {
  if (!status) return [element('h1', say('disconnected'))]
  const { state, code, detail } = status
  return [
    element('h1', say(state)),
    code && element('p', say(code)),
    (state === 'installing' || state === 'starting') && element('progress', ''),
    detail && element('pre', detail),
    element('p', say('chatWorks'), { className: 'quiet' }),
    state === 'failed' && element('button', say('retry'), { onclick: retry }),
  ].filter(part => !!part)
}

function draw() {
  document.documentElement.classList.toggle('dark', host.body.hasAttribute('data-ds-dark-theme'))
  document.documentElement.lang = isChinese() ? 'zh' : 'en'
  // Drawing the same again would drop the person's selection and focus.
  const shown = JSON.stringify([status, isChinese()])
  if (shown !== drawn) main.replaceChildren(...parts())
  drawn = shown
}

async function refresh() {
  status = await fetch('core').then(response => response.json()).catch(() => null)
  if (status?.state === 'ready') location.reload()
  else draw()
}

const retry = () => fetch('retry', { method: 'POST' }).then(refresh, refresh)

async function poll() {
  if (!document.hidden) await refresh()
  setTimeout(poll, POLL_MS)
}

const watcher = new MutationObserver(draw)
watcher.observe(host.documentElement, { attributeFilter: ['lang'] })
watcher.observe(host.body, { attributeFilter: ['data-ds-dark-theme'] })
void poll()
