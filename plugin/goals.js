/** Mirrors the session's task in DSH's Goal, one way, and never so that DSH runs by itself. */

import { createHash } from 'node:crypto'

/** @typedef {{objective: string, phase: 'active' | 'paused' | 'complete'}} Wanted */

const SIGNATURE = / \[Starkeep [0-9a-f]{8}\]$/

/**
 * The signature stops matching once anyone else changes the text or the phase.
 * @param {Wanted} goal
 */
function signed({ objective, phase }) {
  const hash = createHash('sha256').update(`${phase}\n${objective}`).digest('hex')
  return `${objective} [Starkeep ${hash.slice(0, 8)}]`
}

/**
 * @param {any} goals DSH's service, where the profile has it.
 * @param {import('./dsh.js').Agent} agent
 * @param {import('./history.js').History} history
 * @param {Wanted | null} task
 */
export function projectGoal(goals, agent, history, task) {
  if (!goals || history.goalCleared) return
  let goal = goals.get(agent)
  const text = goal?.objective.replace(SIGNATURE, '')
  if (goal && goal.objective !== signed({ objective: text, phase: goal.phase })) return
  if (!task && goal?.phase !== 'active') return
  /** @type {Wanted} */
  const wanted = task ?? { objective: text, phase: 'paused' }
  const objective = signed(wanted)
  if (goal?.objective === objective) return
  const isOpen = goal && goal.phase !== 'complete'
  if (!isOpen && wanted.phase === 'complete') return
  const ref = () => ({ id: goal.id, revision: goal.revision })
  try {
    goal = isOpen ? goals.edit(agent, ref(), { objective }) : goals.create(agent, { objective })
    const verb = { active: 'resume', paused: 'pause', complete: 'complete' }[wanted.phase]
    if (goal.phase !== wanted.phase) goals[verb](agent, ref())
  } finally {
    // Creating and resuming arm it, so this must follow in the same tick.
    goals.disarm(agent)
  }
}
