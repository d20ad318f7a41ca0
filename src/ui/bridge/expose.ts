import { expose } from 'comlink';
import { BadClips } from '../../engine/bad-clips.ts';
import { FolderClosed, StorageFull } from '../../store/store.ts';
import { NeedsAnswer } from '../../upstreams/upstream.ts';
import { failureOf, type Failure } from './failure.ts';
import { holdLifeLock, type Life } from './life.ts';
import { installTransfers } from './transfers.ts';

/** Offers a service to the page. A worker's entry point is this one call. */
export function exposeService(service: object): void {
  installTransfers(describeError);
  expose(service);
  void holdLifeLock().then((lifeLock) => postMessage({ lifeLock } satisfies Life));
}

function describeError(error: unknown): Failure {
  if (error instanceof NeedsAnswer)
    return { kind: 'question', message: error.message, question: error.question };
  if (error instanceof BadClips) return { kind: 'badClips', message: error.message, clips: [...error.clips] };
  if (error instanceof StorageFull) return { kind: 'storageFull', message: error.message };
  if (error instanceof FolderClosed) return { kind: 'folderClosed', message: error.message };
  return failureOf(error);
}
