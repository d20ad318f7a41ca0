import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';

/** Whether the user or a scheduler has named a GPU for this process. */
export const isGivenGpu = () => !['', '-1', 'NoDevFiles'].includes(process.env.CUDA_VISIBLE_DEVICES ?? '');

export function mayUseCuda(): boolean {
  return process.env.CUDA_VISIBLE_DEVICES === undefined ? existsSync('/dev/nvidiactl') : isGivenGpu();
}

/** onnxruntime-node downloads it while it is installed, if its script may run. */
export function hasCudaProvider(): boolean {
  try {
    const binaries = join(createRequire(import.meta.url).resolve('onnxruntime-node'), '../../bin');
    return readdirSync(binaries, { recursive: true, encoding: 'utf8' }).some(
      (path) => basename(path) === 'libonnxruntime_providers_cuda.so',
    );
  } catch {
    return false;
  }
}
