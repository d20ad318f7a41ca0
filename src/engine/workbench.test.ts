import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  classFolders,
  fluentSpeechCommands,
  iemocap,
  speechCommands,
  toneWav,
  voxCeleb1,
  type Corpus,
} from '../../testing/corpora.ts';
import { MemoryStore } from '../../testing/memory-store.ts';
import { testPlatform } from '../../testing/platform.ts';
import { deviations, fbank, request, run, scores, tiny } from '../../testing/runs.ts';
import { sum } from '../base/collections.ts';
import { nodeThreadHost } from '../cli/threads.ts';
import { getRecord } from '../store/pieces.ts';
import { StorageFull } from '../store/store.ts';
import { BadClips } from './bad-clips.ts';
import { deleteResult, loadResult } from './results.ts';
import { Workbench } from './workbench.ts';

/** The folder per class, with its split given by folders. */
function splitFolders(): Corpus {
  const split = (take: number) => (take < 12 ? 'train' : take < 16 ? 'dev' : 'test');
  return Object.fromEntries(
    Object.entries(classFolders()).map(([path, bytes]) => [
      `${split(Number(/\d+/.exec(path)))}/${path}`,
      bytes,
    ]),
  );
}

afterEach(() => void vi.restoreAllMocks());

describe('the official layouts', () => {
  test.each(['quick', 'official'] as const)(
    'KS (%s) learns twelve classes, silence and unknown among them',
    async (preset) => {
      const result = await run(speechCommands(), { task: 'ks', preset, steps: 300 });
      expect(result.slots[0].classes).toHaveLength(12);
      expect(result.data.clips).toEqual({ train: 50, dev: 26, test: 24 });
      const rare = result.predictions.filter(({ expected }) => expected[0].startsWith('_'));
      expect(rare.map(({ predicted }) => predicted[0]).sort()).toEqual([
        '_silence_',
        '_silence_',
        '_unknown_',
        '_unknown_',
      ]);
      expect(result.metrics.accuracy.value).toBeGreaterThan(90);
      expect(result.chance).toBeCloseTo(100 / 12);
      expect(deviations(result).includes('drawn once')).toBe(preset === 'quick');
      expect(deviations(result)).toContain('51,094 / 6,804 / 3,081');
    },
  );

  test('SID follows its split file, and only `official` redraws the crop of a long clip', async () => {
    const frontEnd = vi.spyOn(fbank.forPooling!, 'frontEnd');
    const crops = () =>
      new Set(
        frontEnd.mock.calls
          .filter(([samples]) => samples.length === 128_000)
          .map(([samples]) => samples.byteOffset),
      );
    const result = await run(voxCeleb1(), { task: 'sid', steps: 40 });
    expect([result.data.clips, result.metrics.accuracy.value, crops().size]).toEqual([
      { train: 24, dev: 8, test: 12 },
      100,
      1,
    ]);
    frontEnd.mockClear();
    await run(voxCeleb1(), { task: 'sid', steps: 6, preset: 'official' });
    expect(crops().size).toBe((6 * 32) / 24);
  });

  test('ER is the mean of five folds, each with its own sweep and head', async () => {
    const platform = testPlatform();
    const result = await run(iemocap(), { task: 'er' }, { platform });
    expect(result.folds!.map(({ fold }) => fold)).toEqual([1, 2, 3, 4, 5]);
    expect(result.metrics.accuracy.value).toBeCloseTo(sum(result.folds!.map(({ score }) => score)) / 5);
    expect(result.sweep.filter(({ chosen }) => chosen)).toHaveLength(5);
    expect(new Set(result.predictions.map(({ id }) => id)).size).toBe(50);
    expect(result).toMatchObject({ bySpeaker: true, intervalMethod: expect.stringContaining('10 speakers') });
    expect((await platform.store.keys('heads')).filter((key) => key.endsWith('/index'))).toHaveLength(5);
  });

  test('IC counts a clip only when all three slots are right', async () => {
    const early = await run(fluentSpeechCommands(), { task: 'ic', steps: 4, lr: [1e-3] });
    const right = early.predictions.filter(({ expected, predicted }) => expected.join() === predicted.join());
    expect(early.metrics.accuracy.value).toBeCloseTo((100 * right.length) / 24);
    expect(early.metrics.accuracy.value).toBeLessThan(60);
    const trained = await run(fluentSpeechCommands(), { task: 'ic' });
    expect([trained.slots.map(({ name }) => name), trained.metrics.accuracy.value]).toEqual([
      ['action', 'object', 'location'],
      100,
    ]);
  });
});

describe('a run', () => {
  test('has a weight and a score for each layer, chooses on dev, and is stored with its head', async () => {
    const platform = testPlatform();
    const result = await run(classFolders(), {}, { upstream: tiny, platform });
    const layers = tiny.card.layers.length;
    expect([result.layerWeights.length, result.layerScores.length]).toEqual([layers, layers]);
    expect(sum(result.layerWeights)).toBeCloseTo(1);
    const chosen = result.sweep.find((one) => one.chosen)!;
    expect([chosen.dev, chosen.test]).toEqual([
      Math.max(...result.sweep.map(({ dev }) => dev)),
      result.metrics.accuracy.value,
    ]);
    expect(await loadResult(platform.store, result.id)).toEqual(result);
    const head = await getRecord(platform.store, 'heads', `${result.id}/head-1`);
    expect(head!.tensors.projectorWeight.shape).toEqual([16, tiny.card.width]);
    await deleteResult(platform.store, result.id);
    for (const shelf of ['results', 'summaries', 'heads', 'training'] as const)
      expect(await platform.store.keys(shelf)).toEqual([]);
  });

  test('gives the same result from the cache and on more threads, and another with another seed', async () => {
    const store = new MemoryStore();
    const first = await run(classFolders(), {}, { upstream: tiny, platform: testPlatform({ store }) });
    const second = await run(
      classFolders(),
      {},
      { upstream: tiny, platform: testPlatform({ store, threads: nodeThreadHost(3) }) },
    );
    expect([
      first.execution.extractedClips,
      second.execution.extractedClips,
      second.execution.cachedClips,
    ]).toEqual([60, 0, 60]);
    expect(scores(second)).toEqual(scores(first));
    const other = await run(
      classFolders(),
      { seed: 1 },
      { upstream: tiny, platform: testPlatform({ store }) },
    );
    expect([other.id === first.id, other.execution.extractedClips]).toEqual([false, 0]);
  });

  test('stops early under `quick`, unless the steps are fixed', async () => {
    const [free, fixed] = [
      await run(classFolders(), { steps: undefined }),
      await run(classFolders(), { steps: 2000 }),
    ];
    expect([free, fixed].map(({ sweep }) => sweep[0].curve.at(-1)!.step)).toEqual([900, 2000]);
  });

  test('trains on nested shares, and the largest gives the result', async () => {
    const result = await run(splitFolders(), { shares: [0.5, 0.25] });
    expect(result.shareCurve.map(({ share, trainClips }) => [share, trainClips])).toEqual([
      [0.25, 9],
      [0.5, 18],
    ]);
    expect([result.metrics.accuracy, result.execution.extractedClips]).toEqual([
      result.shareCurve[1].score,
      18 + 24,
    ]);
    expect(deviations(result)).toContain('50% of the training clips');
  });

  test('keeps finished features when the store fills, and gives some up for a result and its head', async () => {
    const store = new MemoryStore(50_000);
    const platform = testPlatform({ store });
    await expect(run(classFolders(), {}, { platform })).rejects.toThrow(StorageFull);
    store.quotaBytes = Infinity;
    const whole = await run(classFolders(), {}, { platform });
    expect(whole.execution.cachedClips).toBeGreaterThan(19);

    store.quotaBytes = store.usedBytes;
    const second = await run(classFolders(), { lr: [1e-2] }, { platform });
    for (const { id } of [whole, second]) {
      expect(await loadResult(store, id)).toBeDefined();
      expect(await getRecord(store, 'heads', `${id}/head-1`)).toBeDefined();
    }
    expect((await store.keys('features')).length).toBeLessThan(60);
  });

  test('is planned before it starts, and the plan knows what is cached', async () => {
    const platform = testPlatform();
    const [workbench, job] = [new Workbench(platform), await request(classFolders(), {}, tiny)];
    const before = await workbench.plan(job);
    const result = await workbench.run(job);
    expect(before).toMatchObject({
      clips: result.data.clips,
      slots: result.slots,
      deviations: result.deviations,
      cachedShare: 0,
    });
    expect(before.audioSeconds).toBeCloseTo(result.data.audioSeconds);
    const stored = await platform.store.get('features', await platform.store.keys('features'));
    expect(before.storageBytes / sum(stored.map((bytes) => bytes!.length))).toBeCloseTo(1.1, 0);
    expect((await workbench.plan(job)).cachedShare).toBe(1);
  });
});

describe('the user’s own questions', () => {
  /** Pitch from 0 to 11, in a unit that is far from the head's own scale. */
  function rated(spell = (note: number) => String(1000 + 50 * note), hide = false): Corpus {
    const corpus: Corpus = {};
    const rows = Array.from({ length: 96 }, (_, take) => {
      const [note, split] = [
        take % 12,
        ['train', 'train', 'train', 'train', 'train', 'train', 'dev', 'test'][Math.floor(take / 12)],
      ];
      corpus[`${take}.wav`] = toneWav(`rated ${take}`, [note]);
      return `${take}.wav;${split};${hide && split === 'test' ? '' : spell(note)}`;
    });
    return { ...corpus, 'metadata.csv': ['file_name;split;pitch', ...rows].join('\n') };
  }

  test('`regress` predicts a number in its own unit, whichever decimal sign it has', async () => {
    const result = await run(
      rated((note) => `${1000 + 50 * note}.5`),
      { task: 'regress', steps: 300 },
    );
    expect(Object.keys(result.metrics)).toEqual(['rmse', 'mae', 'pearson', 'spearman']);
    expect(result.chance).toBeCloseTo(50 * Math.sqrt(143 / 12), 3);
    expect(result.metrics.rmse.interval![1]).toBeLessThan(result.chance! / 3);
    expect(result.predictions.map(({ expected }) => Number(expected[0])).sort()).toEqual(
      Array.from({ length: 12 }, (_, note) => 1000.5 + 50 * note),
    );
    expect(
      (
        await run(
          rated((note) => `${1000 + 50 * note},5`),
          { task: 'regress', steps: 300 },
        )
      ).metrics,
    ).toEqual(result.metrics);
    await expect(
      run(
        rated((note) => `1,${100 + note}`),
        { task: 'regress' },
      ),
    ).rejects.toThrow('could be thousands or decimals');
  });

  test.each(['classify', 'regress'])(
    '%s on a test split with no labels gives the same predictions, and marks its scores as dev’s',
    async (task) => {
      const [open, hidden] = [
        await run(rated(), { task, label: 'pitch' }),
        await run(rated(undefined, true), { task, label: 'pitch' }),
      ];
      expect(hidden.predictions).toEqual(open.predictions.map((one) => ({ ...one, expected: [] })));
      expect(Object.keys(hidden.metrics)).toEqual(Object.keys(open.metrics).map((id) => `dev_${id}`));
      expect(Object.values(hidden.metrics)[0].value).toBeCloseTo(
        open.sweep.find(({ chosen }) => chosen)!.dev,
      );
    },
  );
});

describe('bad input', () => {
  test('every unusable clip is named before the long work, and skipping them is recorded', async () => {
    const platform = testPlatform();
    const corpus = {
      ...splitFolders(),
      'train/low/empty.wav': '',
      'dev/low/junk.wav': 'not sound at all',
      'test/low/short.wav': toneWav('s', [2], 0.01),
    };
    const error: BadClips = await run(corpus, {}, { platform }).catch((caught) => caught);
    expect(error).toBeInstanceOf(BadClips);
    expect(error.clips.map(({ id }) => id).sort()).toEqual([
      'dev/low/junk.wav',
      'test/low/short.wav',
      'train/low/empty.wav',
    ]);
    expect(error.message).toContain('test/low/short.wav: it is too short: 10 ms');
    const result = await run(corpus, { skipBadClips: true }, { platform });
    expect([result.data.excluded, result.execution.extractedClips]).toEqual([error.clips, 60]);
    expect(deviations(result)).toContain('3 clips that could not be used');
  });

  test('a class absent from train is named before anything is extracted', async () => {
    const platform = testPlatform();
    const corpus = { ...splitFolders(), 'test/shrill/0.wav': toneWav('shrill', [15]) };
    await expect(run(corpus, {}, { platform })).rejects.toThrow('"shrill" is in test but absent from train');
    expect(await platform.store.keys('features')).toEqual([]);
  });

  test('test audio that is also in train, even under another header, is not trained on', async () => {
    const corpus = splitFolders();
    const copy = Buffer.concat([corpus['test/low/17.wav'] as Uint8Array, Buffer.from('JUNK\0\0\0\0')]);
    copy.writeUInt32LE(copy.length - 8, 4);
    const result = await run({ ...corpus, 'train/low/copy.wav': copy });
    expect(result.data.excluded).toEqual([
      { id: 'train/low/copy.wav', reason: expect.stringContaining('same audio as test/low/17.wav') },
    ]);
    expect(result.sweep).toEqual((await run(corpus)).sweep);
  });

  test.each([
    [{ task: 'sing' }, 'There is no task "sing"'],
    [{ task: 'ic' }, 'ic predicts action, object, location'],
    [{ lr: [-1] }, 'lr:'],
    [{ sead: 1 }, 'sead'],
  ])('%o is refused', async (choices, message) => {
    await expect(run(classFolders(), choices)).rejects.toThrow(message);
  });
});
