/** Uses the tab in Chromium. Where it needs something done, it prints a word and awaits a line. */

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createRequire } from 'node:module'

const { chromium } = createRequire(new URL('../../tools/', import.meta.url))('playwright-core')
const [executablePath, login, fact, pictures] = process.argv.slice(2)

/** @param {string} word */
async function ask(word) {
  console.log(word)
  await once(process.stdin, 'data')
}

const browser = await chromium.launch({ executablePath })
try {
  const page = await browser.newPage({ viewport: { width: 1300, height: 700 } })
  const tab = page.frameLocator('iframe[title=Starkeep]:visible')
  const picture = (/** @type {string} */ name) => page.screenshot({ path: `${pictures}/${name}.png` })
  const click = (/** @type {string} */ name) => tab.getByRole('button', { name }).click()

  /** @param {string} text */
  async function say(text) {
    await page.getByRole('textbox', { name: /^(?!Search|Choose)/ }).fill(text)
    await page.keyboard.press('Enter')
  }

  // With no network interface, DSH would call itself disconnected.
  await page.addInitScript("Object.defineProperty(navigator, 'onLine', { get: () => true })")
  await page.goto(login)
  await page.getByRole('button', { name: 'Continue' }).click()
  await say('Hello')
  await page.getByRole('button', { name: 'Good response' }).waitFor()
  await page.getByRole('button', { name: /right sidebar/i }).click()
  await page.getByRole('button', { name: /^Memory What/ }).click()
  await tab.getByText('Install Python 3.11').waitFor()
  await picture('no-python')

  await ask('install')
  await click('Try again')
  await tab.getByText('Nothing was recalled.').waitFor()
  await say('How are refunds stored?')
  await tab.getByText(fact, { exact: true }).waitFor()
  assert.equal(await tab.locator('b').count(), 0)
  await picture('recalled')

  await ask('revoke')
  await say('帮我再确认一下')
  await tab.getByText('帮我再确认一下').waitFor()
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.evaluate("document.documentElement.lang = 'zh-CN'")
  await tab.locator('html.dark').waitFor()
  await tab.getByRole('button', { name: '在这里继续' }).waitFor()
  await picture('fenced')
  await click('在这里继续')
  await tab.getByRole('button', { name: '在这里继续' }).waitFor({ state: 'detached' })
  await click('开始干净的新对话')
  await page.getByText('How are refunds stored?').first().waitFor({ state: 'hidden' })
  await picture('handed-off')
} finally {
  await browser.close()
  process.stdin.destroy()
}
