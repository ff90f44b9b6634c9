/** The kind of a failure. These are the C library's statuses. */
export type Status =
  | 'argument' | 'memory' | 'file' | 'syntax' | 'type' | 'link' | 'shape' | 'parameter'
  | 'unsupported' | 'limit' | 'check' | 'compile' | 'device' | 'device-memory' | 'context-lost';

/** What fragkit throws. With a place in a source, the message shows that line and a caret. */
export class FragkitError extends Error {
  override readonly name = 'FragkitError';

  constructor(
    readonly status: Status,
    message: string,
    /** The kernel's name, or that of a file which it includes; empty if there is no place. */
    readonly file = '',
    /** From 1; 0 if there is no place. */
    readonly line = 0,
    readonly column = 0,
  ) {
    super(message);
  }
}
