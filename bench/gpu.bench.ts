import { expect, test } from '@playwright/test';
import { SAMPLE_RATE } from '../src/audio/decode.ts';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { nodeGpuHost } from '../src/cli/gpu.ts';
import { nodeOnnxHost } from '../src/cli/onnx-host.ts';
import { nodeThreadHost } from '../src/cli/threads.ts';
import { openSession } from '../src/engine/features/runtimes.ts';
import { createCore } from '../src/engine/frames/device.ts';
import { testPlatform } from '../testing/platform.ts';
import { BASE, baseModel, learner, LESSONS } from './gpu-work.ts';
import { median, printRatio } from './measure.ts';
import { python } from './settings.ts';

/** Calls that are not timed, as they compile; and then those that are. */
const [WARM_UP, CPU_CALLS, GPU_CALLS] = [2, 3, 21];
/** Each is one batch of the extraction. */
const BATCHES = [
  { clips: 8, samples: SAMPLE_RATE },
  { clips: 1, samples: 12 * SAMPLE_RATE },
];

const threads = nodeThreadHost();
const platform = testPlatform({ threads, gpu: nodeGpuHost(), onnx: nodeOnnxHost(threads.threads) });

test.beforeEach(async () => {
  const gpu = await platform.gpu.find();
  test.skip(!gpu || gpu.software, 'It needs a real GPU.');
  console.log(`${gpu?.name}; ${threads.threads} threads on the CPU`);
});

/** The median time, and what the calls of the warm-up gave. */
async function timed<T>(device: string, call: () => Promise<T>) {
  const [first, seconds]: [T[], number[]] = [[], []];
  while (first.length < WARM_UP) first.push(await call());
  while (seconds.length < (device === 'webgpu' ? GPU_CALLS : CPU_CALLS)) {
    const start = performance.now();
    await call();
    seconds.push((performance.now() - start) / 1000);
  }
  return { first, seconds: median(seconds) };
}

const inPyTorch = (work: object[]): number[] =>
  JSON.parse(python('bench/peers/gpu.py', JSON.stringify(work), JSON.stringify(BASE), WARM_UP, GPU_CALLS));

test('training steps on a GPU', async () => {
  const theirs = inPyTorch(LESSONS);
  for (const [index, lesson] of LESSONS.entries()) {
    const sides = [];
    for (const device of ['wasm', 'webgpu'] as const) {
      const core = await createCore(platform, { device });
      sides.push(await timed(device, await learner(core, lesson)));
      core.dispose();
    }
    const [cpu, gpu] = sides;
    const what = `${lesson.head}, ${lesson.width} wide, ${lesson.clips} × ${lesson.frames} frames`;
    printRatio(what, gpu.seconds, 'WASM', cpu.seconds);
    printRatio(what, gpu.seconds, 'PyTorch on CUDA', theirs[index]);
    cpu.first.forEach((loss, step) => expect(gpu.first[step] / loss, 'the losses agree').toBeCloseTo(1, 3));
  }
});

test('extraction with a Base model on a GPU', async () => {
  const [upstream, random, theirs] = [await baseModel(), new Random(), inPyTorch(BATCHES)];
  const inputs = BATCHES.map(({ clips, samples }) =>
    range(clips).flatMap(() => upstream.frontEnd(random.uniform(samples, 1))),
  );
  // Without a GPU of its own, the engine falls back on onnxruntime's.
  const routes = [
    [platform, 'wasm'],
    [platform, 'onnx'],
    [testPlatform({ onnx: platform.onnx }), 'webgpu'],
    [platform, 'webgpu'],
  ] as const;
  const sides = [];
  for (const [host, runtime] of routes) {
    const session = await openSession(host, upstream, runtime, {});
    const times = [];
    for (const batch of inputs) times.push(await timed(runtime, () => session.run(batch)));
    await session.dispose();
    sides.push(times);
  }
  for (const [index, { clips, samples }] of BATCHES.entries()) {
    const [wasm, onnx, onnxOnGpu, gpu] = sides.map((times) => times[index]);
    const what = `${clips} × ${samples / SAMPLE_RATE} s`;
    printRatio(what, gpu.seconds, 'WASM', wasm.seconds);
    printRatio(what, gpu.seconds, 'onnxruntime on the CPU', onnx.seconds);
    printRatio(what, gpu.seconds, 'onnxruntime on WebGPU', onnxOnGpu.seconds);
    printRatio(what, gpu.seconds, 'PyTorch on CUDA', theirs[index]);
    const [actual, expected] = [gpu, wasm].map(
      ({ first }) => first[0][clips - 1][BASE.num_hidden_layers].data,
    );
    const worst = actual.reduce((most, value, i) => Math.max(most, Math.abs(value - expected[i])), 0);
    expect(worst, 'the last layers agree').toBeLessThan(1e-3);
  }
});
