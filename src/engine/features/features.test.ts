import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { toneWav } from '../../../testing/corpora.ts';
import { folderFiles } from '../../../testing/files.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { range, sum } from '../../base/collections.ts';
import { memoryFile } from '../../base/files.ts';
import { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import type { OnnxHost } from '../../tensor/onnx/model.ts';
import { openUpstream } from '../../upstreams/open.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { FeatureTable } from '../pooled/feature-table.ts';
import { disagreement, loadUpstream, rememberedChoice } from './choose-runtime.ts';
import { hiddenStates } from './hidden-states.ts';
import { FeatureCache } from './cache.ts';
import { MEANS } from './mean.ts';
import { Survey } from './survey.ts';
import { parseRecipe } from '../recipe.ts';
import { usableRuntimes } from './runtimes.ts';
import { cutIntoWindows, framesKept } from './windows.ts';

const tiny = await openUpstream(await folderFiles(fixturePath('upstreams/hf-wav2vec2/bare')));
const excerptOf = (id: string, seconds: number) => ({
  id,
  clip: { id, audio: memoryFile(id, toneWav(id, [3], seconds)), labels: new Map() },
});

async function filledCache(
  upstream: Upstream,
  excerpts: ReturnType<typeof excerptOf>[],
  platform = testPlatform(),
) {
  const survey = new Survey(platform.store, upstream, { gainDb: 0 });
  await survey.read(
    excerpts.map(({ clip }) => clip),
    {},
  );
  const recipe = parseRecipe({ upstream: 'u', data: 'd', task: 'classify', runtime: 'wasm' });
  const cache = new FeatureCache(platform, upstream, MEANS, survey, recipe, {});
  await cache.fill(excerpts);
  return cache;
}

test('frames are counted as Python rounds', () => {
  expect([100, 479, 480, 800, 801].map((samples) => framesKept(samples, 320))).toEqual([1, 1, 2, 2, 3]);
});

test('windows cover the clip, start on frames, and are neither too long nor short', () => {
  const upstream = { ...tiny, windowSamples: 6400 };
  fc.assert(
    fc.property(fc.integer({ min: 6401, max: 60_000 }), (length) => {
      const windows = cutIntoWindows(upstream, new Float32Array(length));
      expect([sum(windows.map((window) => window.length)), windows.length]).toEqual([
        length,
        Math.ceil(length / 6400),
      ]);
      for (const window of windows) {
        expect((window.byteOffset / 4) % tiny.card.stride).toBe(0);
        expect(window.length).toBeGreaterThan(2800);
        expect(window.length).toBeLessThanOrEqual(6400);
      }
    }),
  );
});

test('pooled features are the mean of the frames, over all of a long clip’s windows', async () => {
  const upstream = { ...tiny, windowSamples: 16_000 };
  const excerpt = excerptOf('long.wav', 2.5);
  const features = await filledCache(upstream, [excerptOf('neighbour.wav', 0.3), excerpt]);
  const states = await hiddenStates(testPlatform(), upstream, excerpt.clip.audio, 'onnx', {});
  const means = states.flatMap(({ data, frames, width }) =>
    range(width).map((i) => sum(range(frames).map((frame) => data[frame * width + i])) / frames),
  );
  expectClose((await features.read([excerpt], new Stage({}, '', 1, 'steps')))[0], means);
});

test('a table too small for all excerpts still gives each its own features, even after the cache is cleared', async () => {
  const platform = testPlatform();
  const excerpts = range(12).map((index) => excerptOf(`${index}.wav`, 0.1));
  const features = await filledCache(tiny, excerpts, platform);
  const stage = new Stage({}, '', 1, 'steps');
  const expected = await features.read(excerpts, stage);
  await platform.store.delete('features', (await platform.store.keys('features')).slice(6));
  const core = await Core.create();
  const table = core.within(new Scope(core), () => new FeatureTable(core, features, 5, platform));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(11), { maxLength: 5 }), async (wanted) => {
      const rows = await table.hold(
        wanted.map((index) => excerpts[index]),
        stage,
      );
      const { columns } = table.tensor;
      wanted.forEach((index, at) =>
        expectClose(table.tensor.view(rows[at] * columns, 1, columns).read(), expected[index], 0),
      );
    }),
  );
});

test('a run whose features are all stored writes nothing, and asks for its clips’ facts together', async () => {
  const platform = testPlatform();
  const excerpts = range(12).map((index) => excerptOf(`${index}.wav`, 0.1));
  await filledCache(tiny, excerpts, platform);
  const [get, put] = [vi.spyOn(platform.store, 'get'), vi.spyOn(platform.store, 'put')];
  await filledCache(tiny, excerpts, platform);
  expect(put).not.toHaveBeenCalled();
  expect(get.mock.calls.filter(([shelf]) => shelf === 'audio').map(([, keys]) => keys.length)).toEqual([12]);
});

describe('auto', () => {
  const work = { firstClips: [new Random(1).uniform(8000, 0.5)], clipCount: 1e9 };

  /**
   * A browser whose GPU is onnxruntime on the CPU, taking `gpuMs` on a clock that otherwise ticks once a look. It compiles
   * for a second when it meets a new size of batch.
   */
  function browser(gpuMs: number, spoil: (data: Float32Array) => void = () => undefined) {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
    const { onnx: real } = testPlatform();
    const open = vi.fn<OnnxHost['open']>(async (model) => {
      const session = await real.open(model, 'cpu');
      const compiled = new Set<number>();
      const run: typeof session.run = async (inputs) => {
        if (!compiled.has(inputs.length)) now += 1000;
        compiled.add(inputs.length);
        const outputs = await session.run(inputs);
        spoil(outputs[0][1].data);
        now += gpuMs;
        return outputs;
      };
      return { run, dispose: () => session.dispose() };
    });
    return { open, platform: testPlatform({ nativeOnnx: false, onnx: { hasGpu: async () => true, open } }) };
  }

  test.each([
    ['a faster GPU that agrees', -90, undefined, 'webgpu', 'webgpu took'],
    ['the CPU over a slower GPU', 500, undefined, 'wasm', 'webgpu took'],
    [
      'the CPU over a GPU with one wrong value',
      -90,
      (data: Float32Array) => (data[5] += 0.1),
      'wasm',
      'webgpu disagreed',
    ],
    [
      'the CPU over a GPU that gives NaN',
      -90,
      (data: Float32Array) => (data[5] = NaN),
      'wasm',
      'webgpu disagreed',
    ],
    ['the CPU over a GPU that fails', -90, () => expect.fail('device lost'), 'wasm', 'device lost'],
  ])('takes %s', async (_, gpuMs, spoil, runtime, reason) => {
    const loaded = await loadUpstream(browser(gpuMs, spoil).platform, tiny, 'auto', work, {});
    expect(loaded).toMatchObject({ runtime, reason: expect.stringContaining(reason) });
    expect(await loaded.session.run(tiny.frontEnd(work.firstClips[0]))).toHaveLength(1);
  });

  test('does not hold the compiling of shaders against a GPU', async () => {
    const firstClips = [...work.firstClips, ...work.firstClips];
    const { runtime } = await loadUpstream(browser(-90).platform, tiny, 'auto', { ...work, firstClips }, {});
    expect(runtime).toBe('webgpu');
  });

  test('allows a large value its rounding, and a small one no more for that', () => {
    const layer = (large: number, small: number) => ({
      data: Float32Array.from({ length: 10_000 }, (_, at) => [large, small][at] ?? 0),
      frames: 100,
      width: 100,
    });
    // The RMS is 1.
    expect(disagreement(layer(100.01, 0), layer(100, 0))).toBeCloseTo(1e-4, 5);
    expect(disagreement(layer(100, 0.01), layer(100, 0))).toBeCloseTo(1e-2, 5);
    expect(disagreement(layer(0, 0), layer(0, 0))).toBe(0);
  });

  test('remembers its choice on a device', async () => {
    const { open, platform } = browser(500);
    for (const deviceName of ['one', 'one', 'two'])
      await loadUpstream({ ...platform, deviceName }, tiny, 'auto', work, {});
    expect(open).toHaveBeenCalledTimes(2);
  });

  test('does not take one GPU’s trial for another’s', async () => {
    const { platform } = browser(500);
    const adapter = {} as GPUAdapter;
    const on = (name: string) => ({
      ...platform,
      gpu: { find: async () => ({ adapter, name, software: false }) },
    });
    await loadUpstream(on('one'), tiny, 'auto', work, {});
    expect(await rememberedChoice(on('one'), tiny, ['wasm', 'webgpu'])).toBeDefined();
    expect(await rememberedChoice(on('two'), tiny, ['wasm', 'webgpu'])).toBeUndefined();
  });
});

test('a model that is too large is refused before loading, with what would work', async () => {
  const huge: Upstream = { ...tiny, cost: () => ({ macs: 1, weightBytes: 8.6e9, workingBytes: 0.4e9 }) };
  await expect(usableRuntimes(testPlatform({ nativeOnnx: false }), huge, 'auto')).rejects.toThrow(
    /9\.0 GB.*4\.3 GB.*command line.*20 GB/,
  );
  await expect(usableRuntimes(testPlatform(), huge, 'wasm')).rejects.toThrow('The onnx runtime would work');
  await expect(usableRuntimes(testPlatform({ memoryBytes: 8e9 }), huge, 'onnx')).rejects.toThrow(
    'this device has 8.0 GB',
  );
  expect(await usableRuntimes(testPlatform(), huge, 'auto')).toEqual(['onnx']);
});
