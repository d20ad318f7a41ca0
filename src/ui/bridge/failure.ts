import type { BadClip } from '../../datasets/manifest.ts';
import type { Question } from '../../upstreams/upstream.ts';
import { InputError, Interruption, messageOf } from '../../base/errors.ts';

/** An error as plain data, which keeps its kind on the way from a worker to the page. */
export type Failure = { message: string } & (
  | { kind: 'input'; isInterruption?: true }
  | { kind: 'storageFull' | 'folderClosed' | 'cancelled' | 'crashed' }
  | { kind: 'question'; question: Question }
  | { kind: 'badClips'; clips: BadClip[] }
  | { kind: 'bug'; stack?: string }
);

/** What a call to a worker rejects with. */
export class WorkerError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** After any other failure, the same request would only fail again. */
export function isWorthRetrying(failure: Failure): boolean {
  if (failure.kind === 'input') return failure.isInterruption ?? false;
  return failure.kind !== 'question' && failure.kind !== 'badClips';
}

export function failureOf(error: unknown): Failure {
  if (error instanceof WorkerError) return error.failure;
  const message = messageOf(error);
  if (error instanceof Interruption) return { kind: 'input', message, isInterruption: true };
  if (error instanceof InputError) return { kind: 'input', message };
  if (!(error instanceof Error)) return { kind: 'bug', message };
  return error.name === 'AbortError'
    ? { kind: 'cancelled', message }
    : { kind: 'bug', message, stack: error.stack };
}
