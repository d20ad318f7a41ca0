import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { classFolders } from '../../../testing/corpora.ts';
import { asvspoof2019, tinyTrials } from '../../../testing/corpora-spoof.ts';
import { MemoryStore } from '../../../testing/memory-store.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { request, scores, tiny } from '../../../testing/runs.ts';
import { range, sum } from '../../base/collections.ts';
import type { InputFile } from '../../base/files.ts';
import { StorageFull } from '../../store/store.ts';
import type { OnnxModel } from '../../tensor/onnx/model.ts';
import { BadClips } from '../bad-clips.ts';
import type { RunRequest } from '../method.ts';
import type { Platform } from '../platform.ts';
import { Workbench } from '../workbench.ts';
import { Dealer } from './dealer.ts';
import { Extractor, sharedRuntime } from './extractor.ts';

async function extractAll(platform: Platform, own: RunRequest, count = 3) {
  const shards = [];
  for (const index of range(count))
    shards.push(await new Extractor(platform, { index: index + 1, count }).extract(own, {}));
  return shards;
}

test('shards differ by no more than a file or a small stretch, and a file keeps its shard', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1, maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 1, max: 12 }), (all, count) => {
      const files = all.map((size, at) => ({ path: `${at}.wav`, size }) as InputFile);
      const dealer = new Dealer(count);
      const shards = dealer.deal(files);
      const loads = range(count).map((shard) => sum(all.filter((_, at) => shards[at] === shard + 1)));
      expect(sum(loads)).toBe(sum(all));
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(
        Math.max(...all, sum(all) / count / 8),
      );
      expect(dealer.deal(files.slice(1).reverse())).toEqual(shards.slice(1).reverse());
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('a shard reads little but its own clips, does no work twice, and changes no result', async () => {
  const own = await request(classFolders(22), { steps: 10 }, tiny);
  const read = new Set<InputFile>();
  for (const { audio } of own.manifest.clips) {
    const { read: real } = audio;
    audio.read = (...span) => (read.add(audio), real(...span));
  }
  const platform = testPlatform();
  const { length } = own.manifest.clips;
  const { extracted } = await new Extractor(platform, { index: 2, count: 4 }).extract(own, {});
  expect(Math.abs(extracted - length / 4)).toBeLessThanOrEqual(length / 32);
  expect(read.size).toBeLessThanOrEqual(extracted + 24);

  const shards = await extractAll(platform, own, 4);
  expect(shards[1]).toMatchObject({ extracted: 0, cached: extracted });
  expect(sum(shards.map((shard) => shard.extracted + shard.cached))).toBe(length);
  const result = await new Workbench(platform).run(own);
  expect(result.execution.extractedClips).toBe(0);
  expect(scores(result)).toEqual(scores(await new Workbench(testPlatform()).run(own)));
});

test('what is not stored is counted, and a full store is an error', async () => {
  const official = await request(asvspoof2019(tinyTrials('few', ['train', 'dev', 'test'], 2)), {
    task: 'spoof',
    preset: 'official',
  });
  const train = official.manifest.clips.filter(({ split }) => split === 'train');
  expect(sum((await extractAll(testPlatform(), official, 2)).map(({ redrawn }) => redrawn))).toBe(
    train.length,
  );

  const frames = await request(classFolders(6), { task: 'qbe' });
  const roomy = new MemoryStore();
  const clips = sum((await extractAll(testPlatform({ store: roomy }), frames)).map((one) => one.extracted));
  // A run would take half of the room by default.
  const tight = testPlatform({ store: new MemoryStore(roomy.usedBytes) });
  expect(sum((await extractAll(tight, frames)).map((one) => one.extracted))).toBe(clips);

  const small = testPlatform({ store: new MemoryStore(roomy.usedBytes / 2) });
  const budgetGb = roomy.usedBytes / 4e9;
  const shards = await extractAll(small, { ...frames, recipe: { ...frames.recipe, budgetGb } });
  const overBudget = sum(shards.map((one) => one.overBudget));
  expect(overBudget).toBeGreaterThan(clips / 2);
  expect(overBudget + sum(shards.map((one) => one.extracted))).toBe(clips);
  await expect(extractAll(small, frames)).rejects.toThrow(StorageFull);
});

test('a bad clip stops its own shard alone, unless it may be skipped', async () => {
  const corpus = classFolders(4);
  corpus[Object.keys(corpus)[0]] = 'not audio';
  const own = await request(corpus, {});
  const outcomes = await Promise.allSettled(
    [1, 2, 3].map((index) => new Extractor(testPlatform(), { index, count: 3 }).extract(own, {})),
  );
  expect(outcomes.flatMap((one) => (one.status === 'rejected' ? one.reason : []))).toEqual([
    expect.any(BadClips),
  ]);
  const shards = await extractAll(testPlatform(), { ...own, recipe: { ...own.recipe, skipBadClips: true } });
  expect(sum(shards.map(({ extracted }) => extracted))).toBe(own.manifest.clips.length - 1);
});

test('auto rests on the size of the whole job, and onnx takes a CUDA that agrees', async () => {
  const own = await request(classFolders(4), {}, tiny);
  const { onnx } = testPlatform();
  const plan = await new Workbench(testPlatform()).plan(own);
  expect(await sharedRuntime(testPlatform(), own, plan)).toBe('wasm');
  expect(await sharedRuntime(testPlatform(), own, { ...plan, featureMacs: 1e12 })).toBe('onnx');

  /** onnxruntime's CPU stands in for CUDA, beside a slowed one. */
  async function runtimesWith(offset: number) {
    const openOn = (device: string) => async (model: OnnxModel) => {
      const session = await onnx.open(model, 'cpu');
      const run: typeof session.run = async (inputs) => {
        const outputs = await session.run(inputs);
        if (device === 'cuda') outputs[0][0].data[0] += offset;
        else lateMs += 1e6;
        return outputs;
      };
      return { run, dispose: () => session.dispose() };
    };
    const platform = testPlatform({
      onnx: { ...onnx, open: openOn('cpu'), cuda: { works: async () => true, open: openOn('cuda') } },
    });
    return (await extractAll(platform, { ...own, recipe: { ...own.recipe, runtime: 'onnx' } }, 1))[0]
      .runtimes;
  }
  let lateMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => ++lateMs);
  onTestFinished(() => clock.mockRestore());
  expect([await runtimesWith(0), await runtimesWith(1)]).toEqual([['cuda'], ['onnx']]);
});
