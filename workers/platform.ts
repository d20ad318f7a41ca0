import type { Platform } from '../src/engine/platform.ts';
import { withFeatureFolder } from '../src/store/feature-folder.ts';
import { IndexedDbStore } from '../src/store/indexed-db.ts';
import type { Store } from '../src/store/store.ts';
import type { ThreadHost } from '../src/tensor/wasm/host.ts';
import type { Life } from '../src/ui/bridge/life.ts';
import { onFolderChange } from '../src/ui/files/feature-folder.ts';
import { openChosenFolder } from '../src/ui/services/feature-folder.ts';
import { threadCount } from '../src/ui/threads.ts';
import { webGpuHost } from './gpu.ts';
import { webOnnxHost } from './onnx-host.ts';
import { openScratch } from './scratch.ts';

const spawn: ThreadHost['spawn'] = (setup) =>
  new Promise((resolve) => {
    // An error in the thread is left to surface as this worker's own, so that the page replaces them all.
    const worker = new Worker(new URL('./kernel-thread.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data: lifeLock }: MessageEvent<string>) => {
      // This worker would wait for ever for a thread that died in a task, so the page must watch it.
      const retired = new Int32Array(new SharedArrayBuffer(4));
      postMessage({ lifeLock, retired } satisfies Life);
      resolve({
        stop() {
          Atomics.store(retired, 0, 1);
          worker.terminate();
        },
      });
    };
    worker.onerror = (event) => reportError(new Error(event.message || 'a thread could not be started'));
    worker.postMessage(setup);
  });

function browserStore(): Store {
  let folder: Promise<Store | undefined> | undefined;
  onFolderChange(() => (folder = undefined));
  const open = () =>
    openChosenFolder().catch((error: unknown) => {
      folder = undefined;
      throw error;
    });
  return withFeatureFolder(new IndexedDbStore(), () => (folder ??= open()));
}

export function browserPlatform(): Platform {
  const threads = threadCount();
  return {
    store: browserStore(),
    openScratch,
    threads: { threads, spawn },
    gpu: webGpuHost(),
    onnx: webOnnxHost(threads),
    nativeOnnx: false,
    memoryBytes: navigator.deviceMemory && navigator.deviceMemory * 2 ** 30,
    deviceName: `${navigator.userAgent}, ${threads} threads`,
  };
}
