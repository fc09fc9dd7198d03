/** The tab's page. It is framed by DSH's own, whose theme and language it follows. */

import { WORDS } from './words.js'

/**
 * @typedef {import('../core.js').Status} Status
 * @typedef {object} Chat
 * @property {{message: string}[]} notices
 * @property {{text: string, date: string, why: string}[]} lastRecall
 * @property {{stopped: boolean} | null} fence
 * @property {{text: string}[]} held
 * @typedef {Node | string | false | undefined} Child
 */

const POLL_MS = 1500
const host = window.parent.document
const main = /** @type {HTMLElement} */ (document.querySelector('main'))

/** @type {{core: Status, panel: Chat | null, error?: string} | null} Null while DSH is away. */
let state = { core: { state: 'starting' }, panel: null }
let failure = ''
let busy = false
let drawn = ''

const isChinese = () => host.documentElement.lang.startsWith('zh')
const say = (/** @type {string} */ key) => WORDS[key]?.[isChinese() ? 1 : 0] ?? key

/**
 * Strings become text nodes, never markup.
 * @param {string} kind A tag, or `tag.class`.
 * @param {Child[]} children
 */
function element(kind, ...children) {
  const [tag, className = ''] = kind.split('.')
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children.filter(child => child !== false && child !== undefined))
  return made
}

/**
 * @param {string} label
 * @param {string} action
 */
const button = (label, action) =>
  Object.assign(element('button', say(label)), { disabled: busy, onclick: () => act(action) })

/** @param {Status} status */
function statusSection({ state, code, detail }) {
  const failed = state === 'failed'
  return element(
    failed ? 'section.alert' : 'section',
    element('h2', say(state)),
    !!code && element('p', say(code)),
    (state === 'installing' || state === 'starting') && element('progress'),
    !!detail && element('pre', detail),
    element('p.quiet', say('chatWorks')),
    failed && button('retry', 'retry'),
  )
}

/** @param {{stopped: boolean}} fence */
const fenceSection = ({ stopped }) =>
  element(
    'section.alert',
    element('h2', say('fenced')),
    element('p', say('fenceChoice')),
    button('handOff', 'hand-off'),
    stopped && button('goOn', 'go-on'),
  )

/**
 * @param {string} title
 * @param {Child[]} items
 */
const listSection = (title, items) =>
  items.length > 0 && element('section', element('h2', say(title)), ...items)

/** @param {Chat} chat */
function chatSections({ fence, held, notices, lastRecall }) {
  const recalled = lastRecall.map(({ text, date, why }) =>
    element('article', element('p', text), element('small', `${date} · ${why}`)),
  )
  return [
    !!fence && fenceSection(fence),
    listSection('held', held.map(({ text }) => element('article', element('p', text)))),
    listSection('notices', notices.map(({ message }) => element('p', message))),
    listSection('recalled', recalled.length ? recalled : [element('p.quiet', say('nothingRecalled'))]),
  ]
}

function sections() {
  if (!state) return [element('p.alert', say('disconnected'))]
  if (state.core.state !== 'ready') return [statusSection(state.core)]
  const error = failure || state.error
  return [!!error && element('p.alert', error), ...(state.panel ? chatSections(state.panel) : [])]
}

function draw() {
  document.documentElement.classList.toggle('dark', host.body.hasAttribute('data-ds-dark-theme'))
  document.documentElement.lang = isChinese() ? 'zh' : 'en'
  // Drawing the same again would drop the person's selection and focus.
  const shown = JSON.stringify([state, failure, busy, isChinese()])
  if (shown !== drawn) main.replaceChildren(element('div', ...sections()))
  drawn = shown
}

/**
 * @param {string} method
 * @param {string} route
 */
async function call(method, route) {
  const response = await fetch(route + location.search, { method })
  const answer = await response.json()
  if (!response.ok) throw new Error(answer.error)
  return answer
}

async function refresh() {
  state = await call('GET', 'state').catch(() => null)
  draw()
}

/** @param {string} action */
async function act(action) {
  busy = true
  failure = ''
  draw()
  try {
    const { sessionId } = await call('POST', action)
    if (sessionId) window.parent.postMessage({ openSession: sessionId }, location.origin)
  } catch (error) {
    failure = /** @type {Error} */ (error).message
  }
  busy = false
  await refresh()
}

async function poll() {
  if (!document.hidden) await refresh()
  setTimeout(poll, POLL_MS)
}

const watcher = new MutationObserver(draw)
watcher.observe(host.documentElement, { attributeFilter: ['lang'] })
watcher.observe(host.body, { attributeFilter: ['data-ds-dark-theme'] })
void poll()
