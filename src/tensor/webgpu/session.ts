/** Runs a network on a core on the GPU. */
import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import type { Job } from '../../base/job.ts';
import { columnsOf, tapeLayer } from '../autograd/graph-ops.ts';
import { Tape } from '../autograd/tape.ts';
import { firstRows } from '../core/clips.ts';
import { isDepthwise } from '../core/conv.ts';
import { Scope, type Core } from '../core/core.ts';
import { prepareLayer, type Layer } from '../core/layers.ts';
import { loadNodes, runLayers, tidied } from '../core/session.ts';
import type { Frames, Session } from '../frames.ts';
import { lastReaders } from '../graph/count.ts';
import { nodesInOrder, paramsOf, type Graph, type Node } from '../graph/node.ts';
import { DeviceLost } from './host.ts';

/** Whether all its operations have WGSL. */
export function runsOnGpu(graph: Graph): boolean {
  return nodesInOrder(graph).every((node) => node.op === 'input' || tapeLayer(node));
}

/** Where the kernels of inference have no WGSL, those of training stand in. */
function layerOf(core: Core, node: Exclude<Node, { op: 'input' }>, values: Float32Array[]): Layer {
  if (node.op === 'conv' ? !isDepthwise(node) : node.op !== 'attention' && node.op !== 'groupNorm')
    return prepareLayer(core, node, values);
  const weights = paramsOf(node).map((param, index) => core.from(values[index], columnsOf(param)));
  const layer = defined(tapeLayer(node));
  return (inputs, lengths) => layer(new Tape(), inputs, weights, lengths);
}

function explain(error: unknown): never {
  if (!(error instanceof DeviceLost)) throw error;
  throw new InputError(`Run again, or choose another runtime. ${error.message}`);
}

export async function openGpuSession(core: Core, graph: Graph, job: Job = {}): Promise<Session> {
  const weights = new Scope(core);
  const layers = await loadNodes(core, weights, graph, job, (node, values) =>
    tidied(core, layerOf(core, node, values)),
  );
  const readers = lastReaders(graph);
  async function lend(inputs: Frames[]): Promise<Frames[][]> {
    if (inputs.length === 0) return [];
    const fetched = core.tidy(() =>
      runLayers(core, graph, layers, readers, inputs).map(async ({ tensor, lengths }) => {
        const [data, first, width] = [await tensor.fetch(), firstRows(lengths), tensor.columns];
        const own = (clip: number) => data.subarray(first[clip] * width, first[clip + 1] * width);
        return lengths.map((frames, clip) => ({ data: own(clip), frames, width }));
      }),
    );
    const outputs = await Promise.all(fetched).catch(explain);
    return inputs.map((_, clip) => outputs.map((clips) => clips[clip]));
  }
  const apart = (output: Frames) =>
    output.data.byteLength < output.data.buffer.byteLength
      ? { ...output, data: output.data.slice() }
      : output;
  return {
    lend,
    run: async (inputs) => (await lend(inputs)).map((outputs) => outputs.map(apart)),
    dispose: async () => weights.dispose(),
  };
}
