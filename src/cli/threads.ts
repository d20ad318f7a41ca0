import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { Worker, type WorkerOptions } from 'node:worker_threads';
import type { ThreadHost } from '../tensor/wasm/host.ts';

const MOST_THREADS = 16;

// Node 20 has fused multiply-adds behind a flag. They are half again as fast, and give the browser's bits.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');

/** Not every cluster confines a job to the cores that it was given. */
const usableCores = () =>
  Math.min(availableParallelism(), Number(process.env.SLURM_CPUS_ON_NODE) || Infinity);

export function nodeThreadHost(threads = Math.min(MOST_THREADS, usableCores())): ThreadHost {
  return {
    threads,
    async spawn(setup) {
      const worker = startWorker({ workerData: setup });
      await once(worker, 'message');
      worker.unref();
      return { stop: () => void worker.terminate() };
    },
  };
}

function startWorker(options: WorkerOptions): Worker {
  if (import.meta.url.endsWith('.js'))
    return new Worker(new URL('kernel-thread.js', import.meta.url), options);
  // Tests and scripts run from source, and a thread does not inherit their TypeScript loader.
  const source = JSON.stringify(new URL('kernel-thread.ts', import.meta.url));
  const load = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${source})));`;
  return new Worker(load, { ...options, eval: true });
}
