// DSH's wheel misplaces this package, and its page then fails to load any plugin.
const name = '@deepseek-ai/dsh-host-directory-picker'
const dsh = 'file:///snapshot/node/node_modules/@deepseek-ai/dsh'
const url = `${dsh}/node_modules/${name}-browse/node_modules/${name}/lib/index.js`

require('node:module').registerHooks({
  resolve: (specifier, context, next) =>
    specifier === name ? { url, format: 'module', shortCircuit: true } : next(specifier, context),
})
