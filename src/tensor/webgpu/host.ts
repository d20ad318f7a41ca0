import { InputError } from '../../base/errors.ts';

export interface FoundGpu {
  /** Good for one device. */
  adapter: GPUAdapter;
  /** For people: the maker and the model, as far as the platform tells them. */
  name: string;
  /** A driver that computes on the CPU. It is right but very slow, so it is never chosen unasked. */
  software: boolean;
}

/** WebGPU as one platform offers it. */
export interface GpuHost {
  /** Asks anew each time, so it also finds the GPU again after a device was lost. Undefined if there is none. */
  find(): Promise<FoundGpu | undefined>;
}

/** The device is gone or has reported an error, and all that was in its memory is lost. */
export class DeviceLost extends Error {
  override name = 'DeviceLost';
}

/** The job needs more memory than the GPU gives. */
export class GpuFull extends InputError {}

export async function findGpu(gpu: GPU): Promise<FoundGpu | undefined> {
  const ask = () => gpu.requestAdapter({ powerPreference: 'high-performance' });
  // Chromium has none for a request made while its GPU process starts, and has one for the next.
  const adapter = (await ask()) ?? (await ask());
  if (!adapter) return undefined;
  const { isFallbackAdapter, vendor, architecture, description } = adapter.info;
  return {
    adapter,
    name: description || `${vendor} ${architecture}`.trim() || 'GPU',
    software:
      isFallbackAdapter || /swiftshader|llvmpipe|software|warp/i.test(`${architecture} ${description}`),
  };
}
