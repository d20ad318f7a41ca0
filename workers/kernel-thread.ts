import type { ThreadSetup } from '../src/tensor/wasm/host.ts';
import { serveKernels } from '../src/tensor/wasm/serve.ts';
import { holdLifeLock } from '../src/ui/bridge/life.ts';

onmessage = ({ data }: MessageEvent<ThreadSetup>) =>
  void holdLifeLock()
    .then((lifeLock) => serveKernels(data, () => postMessage(lifeLock)))
    .catch(reportError);
