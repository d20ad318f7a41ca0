import { InputError, messageOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/format.ts';
import type { Backend } from '../core/backend.ts';
import type { KernelName } from '../wasm/board.ts';
import { Commands } from './commands.ts';
import { DeviceLost, GpuFull, type GpuHost } from './host.ts';
import { type Kernel, RESERVED_BYTES } from './kernel.ts';
import * as shaders from './kernels/index.ts';
import { Readers, USAGE } from './transfers.ts';

const KERNELS: Partial<Record<KernelName, Kernel>> = shaders;

const MEBIBYTE = 2 ** 20;
const FIRST_HEAP_BYTES = RESERVED_BYTES + 8 * MEBIBYTE;
/** Addresses are 32 bits wide. */
const MAX_HEAP_BYTES = 2 ** 32;
/** Growing copies the heap, so the device holds both for a moment: too high a factor would not fit. */
const GROWTH = 1.5;
const ERROR_KINDS = ['validation', 'internal', 'out-of-memory'] as const;
const ADVICE = 'Use a narrower head or a smaller model, or the CPU with the wasm runtime.';

/** One storage buffer is the heap, so tensors have addresses as on WASM. Calls are queued, and return at once. */
export class GpuBackend implements Backend {
  readonly threads = 1;
  readonly firstAddress = RESERVED_BYTES;
  readonly capacityBytes: number;
  private readonly commands: Commands;
  private heap: GPUBuffer;
  private readonly readers: Readers;
  /** Settles when the device has reported on all the error scopes closed so far. */
  private checked: Promise<void> = Promise.resolve();
  /** The first thing that went wrong. Nothing that the device computes afterwards can be trusted. */
  private failure?: Error;

  private constructor(
    readonly device: GPUDevice,
    { maxBufferSize, maxStorageBufferBindingSize }: GPUSupportedLimits,
  ) {
    const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_HEAP_BYTES);
    // Drivers pad a buffer, and then refuse one that is right at their limit.
    this.capacityBytes = (Math.floor(limit / MEBIBYTE) - 1) * MEBIBYTE;
    void device.lost.then(({ message }) => this.lose(message));
    for (const kind of ERROR_KINDS) device.pushErrorScope(kind);
    this.readers = new Readers(device);
    this.commands = new Commands(device);
    this.heap = this.createHeap(FIRST_HEAP_BYTES);
  }

  static async create(host: GpuHost): Promise<GpuBackend> {
    const found = await host.find();
    if (!found) throw new InputError('No GPU with WebGPU was found on this device. Choose another runtime.');
    const { limits } = found.adapter;
    const { maxBufferSize, maxStorageBufferBindingSize } = limits;
    const device = await found.adapter
      .requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } })
      .catch((error: unknown) => {
        throw new InputError(`${found.name} does not start. Choose another runtime (${messageOf(error)})`);
      });
    return new GpuBackend(device, limits);
  }

  reserve(bytes: number): void {
    const old = this.heap;
    if (bytes <= old.size) return;
    if (bytes > this.capacityBytes)
      throw new GpuFull(
        `This job needs ${formatBytes(bytes)} of GPU memory, and this GPU gives at most ` +
          `${formatBytes(this.capacityBytes)}. ${ADVICE}`,
      );
    const wanted = Math.ceil(Math.max(bytes, GROWTH * old.size) / MEBIBYTE) * MEBIBYTE;
    this.heap = this.createHeap(Math.min(wanted, this.capacityBytes));
    this.commands.copy(old, 0, this.heap, 0, old.size);
    this.commands.submit();
    old.destroy();
  }

  run(name: KernelName, _tasks: number, values: number[]): void {
    const kernel = KERNELS[name];
    if (!kernel) throw new Error(`The kernel ${name} has no WGSL, so it cannot run on a GPU.`);
    if (this.failure) return;
    const args: Record<string, number> = {};
    Object.keys(kernel.fields).forEach((field, index) => (args[field] = values[index]));
    for (const launch of kernel.launches(args)) this.commands.launch(kernel, values, launch);
  }

  write(address: number, { buffer, byteOffset, byteLength }: Float32Array | Int32Array): void {
    if (!this.failure)
      this.commands.upload(this.heap, address, new Uint8Array(buffer, byteOffset, byteLength));
  }

  async fetch(address: number, count: number): Promise<Float32Array<ArrayBuffer>> {
    const bytes = 4 * count;
    const copy = this.readers.take(bytes);
    try {
      this.commands.copy(this.heap, address, copy, 0, bytes);
      this.commands.submit();
      this.checkForErrors();
      const lapped = this.commands.pace.lap();
      await Promise.all([copy.mapAsync(USAGE.mapRead, 0, bytes), this.checked]);
      lapped();
      if (!this.failure) return new Float32Array(copy.getMappedRange(0, bytes).slice(0));
    } catch (error) {
      await this.checked;
      this.lose(messageOf(error));
    } finally {
      this.readers.giveBack(copy);
    }
    throw this.failure;
  }

  /** A lost device reports its work as done, but cannot be read. */
  async finished(): Promise<void> {
    await this.fetch(0, 1);
  }

  dispose(): void {
    this.device.destroy();
  }

  private lose(cause: string): void {
    this.failure ??= new DeviceLost(`The GPU stopped working: ${cause}`);
  }

  /** The event for uncaught errors may come after a result that they spoilt, so a scope is always open instead. */
  private checkForErrors(): void {
    ERROR_KINDS.forEach(() => this.closeScope(({ message }) => this.lose(message)));
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
  }

  /** Errors are heard in the order of their scopes, so that a cause comes before its effects. */
  private closeScope(onError: (error: GPUError) => void): void {
    const report = this.device.popErrorScope().catch((error: unknown) => this.lose(messageOf(error)));
    this.checked = Promise.all([report, this.checked]).then(([error]) => {
      if (error) onError(error);
    });
  }

  private createHeap(size: number): GPUBuffer {
    this.device.pushErrorScope('out-of-memory');
    const heap = this.device.createBuffer({ size, usage: USAGE.storage | USAGE.copyFrom | USAGE.copyTo });
    this.closeScope(() => {
      this.failure ??= new GpuFull(`The GPU has no room for ${formatBytes(size)}. ${ADVICE}`);
    });
    this.commands.bind(heap);
    return heap;
  }
}
