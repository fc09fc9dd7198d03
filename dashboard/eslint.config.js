import js from '@eslint/js'
import hooks from 'eslint-plugin-react-hooks'
import typescript from 'typescript-eslint'

const message = 'Stored text stays text.'

export default [
  { ignores: ['src/api/schema.d.ts'] },
  js.configs.recommended,
  ...typescript.configs.strict,
  { files: ['scripts/**'], languageOptions: { globals: { process: false, URL: false } } },
  {
    plugins: { 'react-hooks': hooks },
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({
          property,
          message,
        })),
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message },
      ],
    },
  },
]
