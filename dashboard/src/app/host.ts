/** Where the app runs: in a tab of its own, or framed by DSH, which names its chat in the address. */

export const dshSession = new URLSearchParams(location.search).get('session')
export const inDsh = dshSession !== null
