import { nodeThreadHost } from '../src/cli/threads.ts';
import { Core, Scope } from '../src/tensor/core/core.ts';
import { gpuHost, hasRealGpu, hasWebGpu } from './gpu.ts';

export interface TestCore {
  name: string;
  create(): Promise<Core>;
  /** Quick enough for the heads at the protocol's width. */
  fullWidth?: boolean;
}

/** Every back end that the tape and the heads must work on. Without WebGPU, that one's own tests report a skip. */
export const CORES: TestCore[] = [
  { name: 'WASM', create: () => Core.create(nodeThreadHost(2)), fullWidth: true },
  ...(hasWebGpu ? [{ name: 'WebGPU', create: () => Core.createOnGpu(gpuHost), fullWidth: hasRealGpu }] : []),
];

export const QUICK_CORES = CORES.filter(({ fullWidth }) => fullWidth);

/** Runs `work` and frees its tensors when its promise settles. It makes them through `make`. */
export async function inScope<T>(
  core: Core,
  work: (make: <R>(tensors: () => R) => R) => Promise<T>,
): Promise<T> {
  const scope = new Scope(core);
  try {
    return await work((tensors) => core.within(scope, tensors));
  } finally {
    scope.dispose();
  }
}
