import { readFileSync } from 'node:fs'

import { defineConfig, type Plugin } from 'vite'

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8')
const needs = (folder: string) =>
  Object.keys(JSON.parse(read(`${folder}/package.json`)).dependencies ?? {})

/** Vite's own list leaves out the fonts, and whatever only a worker imports. */
const licenses: Plugin = {
  name: 'licenses',
  generateBundle() {
    const names = new Set(needs('.').filter(name => name !== 'vite'))
    for (const name of names) for (const next of needs(`node_modules/${name}`)) names.add(next)
    const texts = [...names].map(name => `# ${name}\n\n${read(`node_modules/${name}/LICENSE`)}`)
    this.emitFile({ type: 'asset', fileName: 'licenses.txt', source: texts.join('\n\n') })
  },
}

export default defineConfig({
  // DSH serves the same files under /starkeep/.
  base: './',
  plugins: [licenses],
  worker: { format: 'es' },
  build: {
    outDir: process.env.STARKEEP_DASHBOARD || '../src/starkeep/server/static',
    emptyOutDir: true,
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
})
