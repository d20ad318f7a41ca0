/**
 * A fault in what the user gave us or in their device, as opposed to a bug. Its message names the file and
 * the cause, and is shown as it is, without a stack trace.
 */
export class InputError extends Error {
  override name = 'InputError';
}

/** A change in the surroundings, such as a file that went or a disk that filled. The same work may succeed later. */
export class Interruption extends InputError {}

/** Whether what was being read is itself at fault, and so may be left out. */
export function isBadInput(error: unknown): error is InputError {
  return error instanceof InputError && !(error instanceof Interruption);
}

/** An {@link InputError} whose message is `path: cause`. */
export function fileError(path: string, cause: string): InputError {
  return new InputError(`${path}: ${cause}`);
}

export function changedInUse(path: string): Interruption {
  return new Interruption(`${path}: it changed while it was in use. Finished work is kept: run again.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
