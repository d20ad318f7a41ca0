/** Holds every interpreter of a graph to PyTorch's results. */
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { gpuHost, hasRealGpu, hasWebGpu } from '../../../testing/gpu.ts';
import { OP_CASES } from '../../../testing/op-cases.ts';
import { nodeOnnxHost } from '../../cli/onnx-host.ts';
import { Core } from '../core/core.ts';
import { openCoreSession } from '../core/session.ts';
import type { Session } from '../frames.ts';
import { writeOnnx } from '../onnx/write.ts';
import { openGpuSession, runsOnGpu } from '../webgpu/session.ts';
import { countCost } from './count.ts';
import type { Graph } from './node.ts';
import { activate, add, input } from './ops.ts';

const core = await Core.create();
const gpu = hasWebGpu ? await Core.createOnGpu(gpuHost) : undefined;
afterAll(() => [core, gpu].forEach((one) => one?.dispose()));

// A software GPU is slow, so it gets the network with the most kinds of operation.
const GPU_CASES = OP_CASES.filter(({ name, graph }) =>
  hasRealGpu ? runsOnGpu(graph) : name === 'conv stack',
);

const INTERPRETERS: Record<string, (graph: Graph) => Promise<Session>> = {
  onnxruntime: async (graph) => nodeOnnxHost(1).open(await writeOnnx(graph), 'cpu'),
  core: (graph) => openCoreSession(core, graph),
  ...(gpu && { WebGPU: (graph) => openGpuSession(gpu, graph) }),
};

describe.each(Object.keys(INTERPRETERS))('%s', (interpreter) => {
  async function open(graph: Graph) {
    const session = await INTERPRETERS[interpreter](graph);
    onTestFinished(() => session.dispose());
    return session;
  }

  test.each(interpreter === 'WebGPU' ? GPU_CASES : OP_CASES)('$name', async ({ graph, clips, outputs }) => {
    const session = await open(graph);
    const together = await session.run(clips);
    expect(together).toHaveLength(clips.length);
    for (const [index, clip] of clips.entries()) {
      const [alone] = await session.run([clip]);
      for (const [output] of [together[index], alone]) {
        expectClose(output.data, outputs[index], 3e-5, `${clip.frames} frames`);
        expect(output.width).toBe(graph.outputs[0].width);
        expect([output.frames]).toEqual(countCost(graph, clip.frames).outputFrames);
      }
    }
  });

  test('outputs may be the input, be repeated, and be read by later nodes', async () => {
    const x = input(2);
    const positive = activate(x, 'relu');
    const session = await open({ input: x, outputs: [x, positive, add(positive, positive), positive] });
    const clip = { data: Float32Array.of(-1, 2, 3, -4), frames: 2, width: 2 };
    const [outputs] = await session.run([clip]);
    expect(outputs.map(({ data }) => [...data])).toEqual([
      [-1, 2, 3, -4],
      [0, 2, 3, 0],
      [0, 4, 6, 0],
      [0, 2, 3, 0],
    ]);
    expect([...clip.data]).toEqual([-1, 2, 3, -4]);
  });
});
