import { useApi } from '../api/queries'

/** Without a workspace, those of the whole store. */
export const useCounts = (workspace?: string) =>
  useApi('overview/counts', { workspace }, { keep: true })
