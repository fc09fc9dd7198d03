/** A failure with a stable `code`: the server's, or one of the plugin's own. */
export class CoreError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message)
    this.code = code
  }
}

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error))
