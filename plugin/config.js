/** The plugin's settings. Memory Framework's keys keep their names. */

const DEFAULTS = {
  /** A running `starkeep serve` to use. Empty: the plugin starts its own. */
  coreUrl: '',
  autoStartCore: true,
  /** A program's name or path, with no arguments. Empty: search. */
  pythonCommand: '',
  /** The token file of the server at `coreUrl`. Empty: the home's. */
  credentialsFile: '',
  projectGoals: false,
  home: '',
  distil: false,
  /** How long a turn waits for memory. */
  deadlineMs: 1500,
}
const MAX_DEADLINE_MS = 600_000

/** @typedef {typeof DEFAULTS} Settings */

/**
 * Unknown keys are dropped, so that a predecessor's config still loads.
 * @param {unknown} given
 * @returns {{value: Settings, issues?: undefined} | {issues: {message: string}[]}}
 */
function validate(given) {
  if (typeof (given ?? {}) !== 'object' || Array.isArray(given)) {
    return { issues: [{ message: 'The config must be a mapping of keys to values.' }] }
  }
  const fields = /** @type {Record<string, unknown>} */ (given ?? {})
  const issues = []
  const value = { ...DEFAULTS }
  for (const [key, fallback] of Object.entries(DEFAULTS)) {
    const field = fields[key] ?? fallback
    if (typeof field === typeof fallback) Object.assign(value, { [key]: field })
    else issues.push({ message: `${key} must be a ${typeof fallback}.` })
  }
  if (!(value.deadlineMs >= 1 && value.deadlineMs <= MAX_DEADLINE_MS)) {
    issues.push({ message: `deadlineMs must be from 1 to ${MAX_DEADLINE_MS}.` })
  }
  return issues.length ? { issues } : { value }
}

/** A Standard Schema, which DSH applies before it calls the plugin. */
export const Config = { '~standard': { version: 1, vendor: 'starkeep', validate } }
