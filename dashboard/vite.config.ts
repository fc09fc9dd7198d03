import { defineConfig } from 'vite'

export default defineConfig({
  // DSH serves the same files under /starkeep/.
  base: './',
  worker: { format: 'es' },
  build: {
    outDir: process.env.STARKEEP_DASHBOARD || '../src/starkeep/server/static',
    emptyOutDir: true,
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: 'licenses.txt' },
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
})
