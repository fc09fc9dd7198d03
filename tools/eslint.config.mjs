import js from '@eslint/js'
import globals from 'globals'

const BROWSER = ['plugin/client.js', 'plugin/waiting/**']

// Paths start at the repository's root, where `make lint` runs.
export default [
  { ignores: ['**/.*/', 'build/', 'dist/', 'dashboard/', 'src/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error' } },
  { ignores: BROWSER, languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: BROWSER,
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({
          property,
          message: 'Stored text stays text.',
        })),
      ],
    },
  },
]
