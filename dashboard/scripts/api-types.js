/** Writes the API's types from its OpenAPI description. PYTHON names a Python that has Starkeep. */

import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

import openapiTS, { astToString } from 'openapi-typescript'

const VENV_PYTHON = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'
const DESCRIBE =
  'import json; from starkeep.server.app import App; print(json.dumps(App().openapi()))'

const here = path => fileURLToPath(new URL(path, import.meta.url))
const python = process.env.PYTHON || here(`../../.venv/${VENV_PYTHON}`)
const description = JSON.parse(execFileSync(python, ['-c', DESCRIBE], { encoding: 'utf8' }))
// A request may leave out what has a default. The description marks all of an answer as required.
const types = await openapiTS(description, { defaultNonNullable: false })
writeFileSync(here('../src/api/schema.d.ts'), astToString(types))
