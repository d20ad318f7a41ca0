/** The buffers that values pass through, to and from the heap. Making one takes longer than using it, so they are kept. */

/** The flags of GPUBufferUsage, which is not a global in Node. The first two are also those of GPUMapMode. */
export const USAGE = { mapRead: 1, mapWrite: 2, copyFrom: 4, copyTo: 8, uniform: 64, storage: 128 };

export const STAGE_BYTES = 2 ** 22;
const MOST_STAGES = 32;
const [LEAST_READ_BYTES, MOST_KEPT_READ_BYTES] = [2 ** 12, 2 ** 24];

/** For uploads. */
export class Stages {
  private readonly mapped: GPUBuffer[] = [];
  private made = 0;

  constructor(private readonly device: GPUDevice) {}

  /** A mapped buffer, or undefined while the GPU has them all. */
  take(): GPUBuffer | undefined {
    if (this.mapped.length > 0 || this.made === MOST_STAGES) return this.mapped.pop();
    this.made++;
    const usage = USAGE.mapWrite | USAGE.copyFrom;
    return this.device.createBuffer({ size: STAGE_BYTES, usage, mappedAtCreation: true });
  }

  /** After its copy is submitted. If the device is lost, the next fetch says so. */
  giveBack(stage: GPUBuffer): void {
    stage.mapAsync(USAGE.mapWrite).then(
      () => this.mapped.push(stage),
      () => undefined,
    );
  }
}

/** For fetches. */
export class Readers {
  private readonly idle: GPUBuffer[] = [];

  constructor(private readonly device: GPUDevice) {}

  take(bytes: number): GPUBuffer {
    const rounded = 2 ** Math.ceil(Math.log2(Math.max(LEAST_READ_BYTES, bytes)));
    const size = rounded > MOST_KEPT_READ_BYTES ? bytes : rounded;
    const place = this.idle.findIndex((buffer) => buffer.size === size);
    if (place >= 0) return this.idle.splice(place, 1)[0];
    return this.device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTo });
  }

  giveBack(buffer: GPUBuffer): void {
    if (buffer.size > MOST_KEPT_READ_BYTES || buffer.mapState !== 'mapped') return buffer.destroy();
    buffer.unmap();
    this.idle.push(buffer);
  }
}
