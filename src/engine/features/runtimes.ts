/** Loads an upstream on one runtime, if it fits there. */
import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatBytes } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { Core } from '../../tensor/core/core.ts';
import { openCoreSession } from '../../tensor/core/session.ts';
import type { Session } from '../../tensor/frames.ts';
import type { Graph } from '../../tensor/graph/node.ts';
import { writeOnnx } from '../../tensor/onnx/write.ts';
import { MAX_HEAP_BYTES } from '../../tensor/wasm/memory.ts';
import { openGpuSession, runsOnGpu } from '../../tensor/webgpu/session.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';

/** A recipe cannot name `cuda`: its `onnx` takes that where it is there, agrees with the CPU and is faster. */
export type Runtime = Exclude<Recipe['runtime'], 'auto'> | 'cuda';

/** What is left of a limit for the model, after allocators' waste and the rest of the program. */
const USABLE_SHARE = 0.9;
/** For attention's scores, of which a GPU holds a whole window's. */
const SCORES_BYTES = 300e6;

/** Whether the upstream is a front end alone, as FBANK is. */
export function hasNoNetwork({ network }: Upstream): boolean {
  return network.kind === 'graph' && network.graph.outputs.every((output) => output === network.graph.input);
}

/** The most that a runtime needs, for windows of up to `samples`. */
export function memoryNeeded(upstream: Upstream, runtime: Runtime, samples = upstream.windowSamples): number {
  const { weightBytes, workingBytes } = upstream.cost(samples);
  // onnxruntime holds the weights twice while it loads them, and keeps more values alive than the core does.
  return (runtime === 'wasm' ? 1 : 2) * (weightBytes + workingBytes);
}

/** Why the upstream cannot run there, if it cannot. */
function obstacle(platform: Platform, upstream: Upstream, runtime: Runtime): string | undefined {
  if (runtime === 'wasm' && upstream.network.kind === 'onnx') return 'an ONNX file needs onnxruntime';
  const needed = memoryNeeded(upstream, runtime);
  const device = platform.memoryBytes ?? Infinity;
  if (needed > USABLE_SHARE * device)
    return `it needs about ${formatBytes(needed)} of memory, and this device has ${formatBytes(device)}`;
  // Only one copy of the weights is ever inside WebAssembly's memory, and none when they go to the GPU.
  const inWasm =
    runtime === 'wasm' || (runtime === 'onnx' && !platform.nativeOnnx) ? memoryNeeded(upstream, 'wasm') : 0;
  if (inWasm > USABLE_SHARE * MAX_HEAP_BYTES) {
    return `it needs about ${formatBytes(inWasm)} of memory, and WebAssembly can address ${formatBytes(MAX_HEAP_BYTES)}`;
  }
  return undefined;
}

/** The runtimes that `requested` allows and that can hold the upstream. The CPU reference comes first. */
export async function usableRuntimes(
  platform: Platform,
  upstream: Upstream,
  requested: Recipe['runtime'],
): Promise<Runtime[]> {
  if (hasNoNetwork(upstream)) return ['wasm'];
  const isGraph = upstream.network.kind === 'graph';
  const wanted: Runtime[] = [];
  if (requested !== 'auto') wanted.push(requested);
  else {
    if (isGraph) wanted.push('wasm');
    // In a browser the core always outruns onnxruntime's WebAssembly build, so that is not worth loading to find out.
    if (!isGraph || platform.nativeOnnx) wanted.push('onnx');
    if ((await platform.gpu.find())?.software === false || (await platform.onnx.hasGpu()))
      wanted.push('webgpu');
  }
  if (wanted.includes('onnx') && (await platform.onnx.cuda?.works())) wanted.push('cuda');
  const usable = wanted.filter((runtime) => !obstacle(platform, upstream, runtime));
  if (usable.length > 0) return usable;
  const remedy = !obstacle(platform, upstream, 'onnx')
    ? 'The onnx runtime would work.'
    : `A smaller model would work, or the command line with --runtime onnx on a machine with ${formatBytes(memoryNeeded(upstream, 'onnx') / USABLE_SHARE)} of memory.`;
  throw new InputError(
    `${upstream.card.name} cannot run on the ${wanted[0]} runtime: ${obstacle(platform, upstream, wanted[0])}. ${remedy}`,
  );
}

/** The session has a core to itself, since only dropping a core gives its memory back. */
async function onOwnCore(core: Core, opening: Promise<Session>): Promise<Session> {
  try {
    return { ...(await opening), dispose: async () => core.dispose() };
  } catch (error) {
    core.dispose();
    throw error;
  }
}

/** Undefined where onnxruntime has to stand in: it has more operations, and more than one buffer. */
async function openOnGpu(
  { gpu }: Platform,
  upstream: Upstream,
  graph: Graph,
  job: Job,
): Promise<Session | undefined> {
  if (!runsOnGpu(graph) || !(await gpu.find())) return undefined;
  const core = await Core.createOnGpu(gpu);
  const { weightBytes, workingBytes } = upstream.cost(upstream.windowSamples);
  // A group norm holds three copies there, where two are counted.
  const needed = weightBytes + workingBytes + Math.max(workingBytes / 2, SCORES_BYTES);
  if (needed <= core.capacityBytes) return onOwnCore(core, openGpuSession(core, graph, job));
  core.dispose();
  return undefined;
}

export async function openSession(
  platform: Platform,
  upstream: Upstream,
  runtime: Runtime,
  job: Job,
): Promise<Session> {
  const { network, card } = upstream;
  if (hasNoNetwork(upstream)) {
    return {
      run: async (inputs) => inputs.map((input) => card.layers.map(() => input)),
      dispose: async () => undefined,
    };
  }
  if (network.kind === 'graph' && runtime === 'wasm') {
    const core = await Core.create(platform.threads);
    return onOwnCore(core, openCoreSession(core, network.graph, job));
  }
  if (network.kind === 'graph' && runtime === 'webgpu') {
    const session = await openOnGpu(platform, upstream, network.graph, job);
    if (session) return session;
  }
  const model = await (network.kind === 'graph' ? writeOnnx(network.graph, job) : network.load(job));
  if (runtime === 'cuda') return defined(platform.onnx.cuda).open(model);
  return platform.onnx.open(model, runtime === 'webgpu' ? 'webgpu' : 'cpu');
}
