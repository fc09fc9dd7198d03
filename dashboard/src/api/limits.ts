const MAX_LIMIT = 1000

/** The next limit to ask for, up to the most that the server takes. */
export const doubled = (limit: number) => Math.min(limit * 2, MAX_LIMIT)
