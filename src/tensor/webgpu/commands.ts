import { type Kernel, type Launch, type Shader, sourceOf } from './kernel.ts';
import { Pace } from './pace.ts';
import { STAGE_BYTES, Stages, USAGE } from './transfers.ts';

/** Of GPUShaderStage, which is not a global in Node. */
const COMPUTE_STAGE = 4;

/** Room for one launch's arguments; every device accepts offsets that are multiples of it. */
const SLOT_BYTES = 256;
const RING_BYTES = 512 * SLOT_BYTES;
const MAX_GROUPS = 65_535;
/** So many launches are sent off, so that the GPU works on them while the next are written. */
const LAUNCHES_PER_SUBMISSION = 32;

/**
 * Gathers launches and copies into command buffers, and submits each when it is full. Arguments and small uploads
 * go round a ring, which is sent ahead of each submission: the queue keeps them in order, so it is free at once.
 */
export class Commands {
  private readonly ring: GPUBuffer;
  private readonly stages: Stages;
  private readonly staged = new DataView(new ArrayBuffer(RING_BYTES));
  private stagedBytes = 0;
  private work = 0;
  private launches = 0;
  readonly pace = new Pace();
  private readonly bindingLayout: GPUBindGroupLayout;
  private readonly pipelines = new Map<Shader, GPUComputePipeline>();
  private bindings?: GPUBindGroup;
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  /** The one that the pass has. */
  private shader?: Shader;
  private readonly offsets = new Uint32Array(1);

  constructor(private readonly device: GPUDevice) {
    this.stages = new Stages(device);
    this.ring = device.createBuffer({
      size: RING_BYTES,
      usage: USAGE.uniform | USAGE.copyFrom | USAGE.copyTo,
    });
    this.bindingLayout = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: COMPUTE_STAGE, buffer: { type: 'storage' } },
        { binding: 1, visibility: COMPUTE_STAGE, buffer: { type: 'uniform', hasDynamicOffset: true } },
      ],
    });
  }

  /** Later launches work on this buffer. */
  bind(heap: GPUBuffer): void {
    this.bindings = this.device.createBindGroup({
      layout: this.bindingLayout,
      entries: [
        { binding: 0, resource: { buffer: heap } },
        { binding: 1, resource: { buffer: this.ring, size: SLOT_BYTES } },
      ],
    });
  }

  /** A launch that is too much for one submission is cut between its workgroups. */
  launch(kernel: Kernel, values: number[], { shader, groups, groupWork, extra = 0, counted }: Launch): void {
    const { workPerSubmission } = this.pace;
    const most = Math.max(1, Math.min(MAX_GROUPS, Math.floor(workPerSubmission / groupWork)));
    if (counted) this.pace.count(groups * groupWork);
    for (let first = 0; first < groups; first += most) {
      const count = Math.min(most, groups - first);
      if (this.work + count * groupWork > workPerSubmission) this.submit();
      this.offsets[0] = this.stageArguments(kernel, values, first, extra);
      this.work += count * groupWork;
      this.encoder ??= this.device.createCommandEncoder();
      this.pass ??= this.encoder.beginComputePass();
      if (shader !== this.shader) this.pass.setPipeline(this.pipelineOf(kernel, (this.shader = shader)));
      this.pass.setBindGroup(0, this.bindings ?? null, this.offsets, 0, 1);
      this.pass.dispatchWorkgroups(count);
      if (++this.launches === LAUNCHES_PER_SUBMISSION) this.submit();
    }
  }

  copy(from: GPUBuffer, fromByte: number, to: GPUBuffer, toByte: number, bytes: number): void {
    this.endPass();
    this.encoder ??= this.device.createCommandEncoder();
    this.encoder.copyBufferToBuffer(from, fromByte, to, toByte, bytes);
  }

  upload(to: GPUBuffer, toByte: number, bytes: Uint8Array): void {
    if (bytes.length > RING_BYTES / 4) {
      for (let at = 0; at < bytes.length; at += STAGE_BYTES)
        this.uploadStaged(to, toByte + at, bytes.subarray(at, at + STAGE_BYTES));
    } else {
      const offset = this.claim(bytes.length);
      new Uint8Array(this.staged.buffer).set(bytes, offset);
      this.copy(this.ring, offset, to, toByte, bytes.length);
    }
  }

  submit(): void {
    if (!this.encoder) return;
    this.endPass();
    this.device.queue.writeBuffer(this.ring, 0, this.staged.buffer, 0, this.stagedBytes);
    this.device.queue.submit([this.encoder.finish()]);
    this.encoder = undefined;
    this.stagedBytes = this.work = this.launches = 0;
  }

  private uploadStaged(to: GPUBuffer, toByte: number, bytes: Uint8Array): void {
    const stage = this.stages.take();
    if (!stage) {
      this.submit();
      return this.device.queue.writeBuffer(to, toByte, bytes);
    }
    new Uint8Array(stage.getMappedRange(0, bytes.length)).set(bytes);
    stage.unmap();
    this.copy(stage, 0, to, toByte, bytes.length);
    this.submit();
    this.stages.giveBack(stage);
  }

  private endPass(): void {
    this.pass?.end();
    this.pass = this.shader = undefined;
  }

  private claim(bytes: number): number {
    if (this.stagedBytes + bytes > RING_BYTES) this.submit();
    const offset = this.stagedBytes;
    this.stagedBytes += Math.ceil(bytes / SLOT_BYTES) * SLOT_BYTES;
    return offset;
  }

  private stageArguments({ fields }: Kernel, values: number[], firstGroup: number, extra: number): number {
    const slot = this.claim(SLOT_BYTES);
    this.staged.setInt32(slot, firstGroup, true);
    this.staged.setInt32(slot + 4, extra, true);
    Object.values(fields).forEach((type, index) => {
      const [at, value] = [slot + 8 + 4 * index, values[index]];
      if (type === 'f32') this.staged.setFloat32(at, value, true);
      else this.staged.setInt32(at, type === 'address' ? value / 4 : value, true);
    });
    return slot;
  }

  private pipelineOf(kernel: Kernel, shader: Shader): GPUComputePipeline {
    let pipeline = this.pipelines.get(shader);
    if (!pipeline) {
      pipeline = this.device.createComputePipeline({
        layout: this.device.createPipelineLayout({ bindGroupLayouts: [this.bindingLayout] }),
        compute: { module: this.device.createShaderModule({ code: sourceOf(kernel, shader) }) },
      });
      this.pipelines.set(shader, pipeline);
    }
    return pipeline;
  }
}
