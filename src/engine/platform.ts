import type { Store } from '../store/store.ts';
import type { OnnxHost } from '../tensor/onnx/model.ts';
import type { ThreadHost } from '../tensor/wasm/host.ts';
import type { GpuHost } from '../tensor/webgpu/host.ts';

/** A file that only this run sees, and that goes when it is closed. Reads and writes give the number of bytes moved. */
export interface Scratch {
  /** Where the file lies, when it was made. */
  freeBytes: number;
  read: (values: Float32Array, offsetBytes: number) => number;
  write: (values: Float32Array, offsetBytes: number) => number;
  close(): Promise<void>;
}

/** All that the engine needs from the browser or from Node. */
export interface Platform {
  store: Store;
  openScratch?(): Promise<Scratch>;
  threads: ThreadHost;
  gpu: GpuHost;
  onnx: OnnxHost;
  /** Whether onnxruntime runs as native code, free of WebAssembly's 4 GB. */
  nativeOnnx: boolean;
  /** Of the device, where the platform says. */
  memoryBytes?: number;
  /** Tells devices apart, so that `auto` can remember its choice for each. */
  deviceName: string;
}
