/** A worker that is ended, and does not throw, gives no event. But the browser lifts its locks, which others can wait for. */

/** A worker's message to its owner about itself, or about one of its threads. */
export interface Life {
  lifeLock: string;
  /** In shared memory. It is set to 1 before a thread is stopped on purpose. */
  retired?: Int32Array;
}

/** Gives the name of a lock that is held for as long as this worker lives. */
export function holdLifeLock(): Promise<string> {
  const name = `life/${crypto.randomUUID()}`;
  return new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(name))));
}

export function onDeath(worker: Worker, listener: () => void): void {
  worker.addEventListener('message', ({ data }: MessageEvent<Partial<Life>>) => {
    const { lifeLock, retired } = data;
    if (lifeLock)
      void navigator.locks.request(lifeLock, () => {
        if (!retired || Atomics.load(retired, 0) === 0) listener();
      });
  });
}
