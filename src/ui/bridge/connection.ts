import { wrap, type Remote } from 'comlink';
import type { Job, Progress } from '../../base/job.ts';
import { markWork } from '../locks.ts';
import { failureOf, WorkerError } from './failure.ts';
import { onDeath } from './life.ts';
import { installTransfers, JobLink } from './transfers.ts';

installTransfers(failureOf);

interface Running<Service> {
  worker: Worker;
  service: Remote<Service>;
  /** Rejects the calls that are under way. */
  waiting: Set<(error: WorkerError) => void>;
}

/** A service in a worker, which starts at the first call, and again at the first call after a crash. */
export class Connection<Service> {
  private running?: Running<Service>;

  constructor(private readonly start: () => Worker) {}

  async call<T>(work: (service: Remote<Service>, job: Job) => Promise<T>, job: Job = {}): Promise<T> {
    job.signal?.throwIfAborted();
    const { service, waiting } = (this.running ??= this.connect());
    // A call that reports progress is long work, under which no tab may delete.
    let unmark: (() => void) | undefined;
    const onProgress = (progress: Progress) => {
      unmark ??= markWork();
      job.onProgress?.(progress);
    };
    const link = new JobLink({ signal: job.signal, onProgress });
    let crash: (error: WorkerError) => void = () => undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        waiting.add((crash = reject));
        work(service, link).then(resolve, reject);
      });
    } finally {
      waiting.delete(crash);
      link.close();
      unmark?.();
    }
  }

  /** Ends the worker, and with it the calls that are under way. */
  close(): void {
    const { worker, waiting = [] } = this.running ?? {};
    this.running = undefined;
    worker?.terminate();
    for (const reject of waiting) reject(new WorkerError({ kind: 'cancelled', message: 'Stopped.' }));
  }

  private connect(): Running<Service> {
    const worker = this.start();
    const running: Running<Service> = { worker, service: wrap<Service>(worker), waiting: new Set() };
    const replace = (cause: string) => {
      worker.terminate();
      if (this.running === running) this.running = undefined;
      const message = `A background worker stopped (${cause}) and was replaced. Finished work is kept: start again to carry on.`;
      for (const reject of running.waiting) reject(new WorkerError({ kind: 'crashed', message }));
    };
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      replace(event.message || 'its code could not be loaded');
    });
    onDeath(worker, () => replace('the browser ended it, perhaps for lack of memory'));
    return running;
  }
}

/**
 * A worker started from a blob inherits the page's content security policy; one started from its URL would not. Firefox
 * (153) sends a blob's static imports past the service worker, so the import is dynamic, and messages wait for it.
 */
export function starter(url: string): () => Worker {
  const script = `
    const early = [];
    onmessage = (event) => (event.stopImmediatePropagation(), early.push(event));
    import(${JSON.stringify(new URL(url, import.meta.url))}).then(() => {
      onmessage = null;
      for (const { data } of early) dispatchEvent(new MessageEvent('message', { data }));
    }, reportError);`;
  const blobUrl = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  return () => new Worker(blobUrl, { type: 'module' });
}
