import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  conversations,
  kaldi,
  libri2Mix,
  libriSpeech,
  quesst14,
  snips,
  voxCeleb1Trials,
  whamNoise,
} from '../../testing/corpora-frames.ts';
import { corpusFiles, toneWav, type Corpus } from '../../testing/corpora.ts';
import { gpuHost, hasWebGpu } from '../../testing/gpu.ts';
import { MemoryStore } from '../../testing/memory-store.ts';
import { testPlatform } from '../../testing/platform.ts';
import { deviations, request, run, scores, tiny } from '../../testing/runs.ts';
import { memoryFile } from '../base/files.ts';
import type { Job } from '../base/job.ts';
import { nodeThreadHost } from '../cli/threads.ts';
import { getRecord } from '../store/pieces.ts';
import { Core } from '../tensor/core/core.ts';
import { DeviceLost, GpuFull } from '../tensor/webgpu/host.ts';
import type { Details, Result } from './result.ts';
import { Workbench } from './workbench.ts';

const libri = libriSpeech();
const detailsOf = <Kind extends Details['kind']>(result: Result, kind: Kind) => {
  expect(result.details.kind).toBe(kind);
  return result.details as Extract<Details, { kind: Kind }>;
};
const rewrite = (corpus: Corpus, pattern: RegExp, change: (text: string) => string) =>
  Object.fromEntries(
    Object.entries(corpus).map(([path, content]) => [
      path,
      pattern.test(path) ? change(String(content)) : content,
    ]),
  );

afterEach(() => void vi.restoreAllMocks());

describe('each task learns from its official layout', () => {
  test('PR, and as well from a Kaldi folder', async () => {
    for (const corpus of [libri, kaldi()]) {
      const result = await run(corpus, { task: 'pr', lr: [1e-2], width: 32, steps: 150 });
      expect(result.metrics.per.interval![1]).toBeLessThan(30);
      expect(result.predictions[0].expected[0]).toMatch(/^[A-Z] (AE1|EH1|IH1) /);
    }
  });

  test('ASR, where a language model mends an undertrained head’s spelling', async () => {
    const words = 'BAD BED BIT MAP MEN NET PAN PET PIN SAD SET SIT TAB TEN DIM'.split(' ');
    const arpa = `\\data\\\nngram 1=${words.length + 2}\n\n\\1-grams:\n-99\t<s>\n${['</s>', ...words].map((word) => `-1.2\t${word}\n`).join('')}\n\\end\\\n`;
    const languageModel = memoryFile('words.arpa.gz', gzipSync(arpa));
    const result = await run(
      libri,
      { task: 'asr', lr: [1e-2], width: 32, steps: 300, languageModel: 'words.arpa.gz' },
      { inputs: { languageModel } },
    );
    expect(Object.keys(result.metrics)).toEqual(['wer', 'cer', 'wer_lm']);
    expect(result.metrics.cer.value).toBeLessThan(75);
    expect(result.metrics.wer_lm.value).toBeLessThanOrEqual(result.metrics.wer.value);
    expect(words).toEqual(
      expect.arrayContaining(detailsOf(result, 'transcripts').withLanguageModel!.join(' ').match(/\S+/g)!),
    );
  });

  test('SF', async () => {
    const result = await run(snips(), { task: 'sf', lr: [1e-2], width: 32, steps: 500 });
    expect(result.metrics.slot_type_f1.value).toBeGreaterThan(50);
    expect(result.predictions[0].expected[0]).toMatch(/B-(thing|person) [A-Z]+ E-\1/);
  });

  test('ASV, which chooses on test only under `official`', async () => {
    const quick = await run(voxCeleb1Trials(), { task: 'asv', lr: [3e-3], steps: 60 });
    expect([
      quick.metrics.eer.value < 25,
      detailsOf(quick, 'verification').trials.length,
      quick.data.clips.dev > 0,
    ]).toEqual([true, 66, true]);
    const official = await run(voxCeleb1Trials(), { task: 'asv', lr: [3e-3], steps: 4, preset: 'official' });
    expect([official.data.clips, official.sweep[0].dev]).toEqual([
      { train: 32, dev: 0, test: 12 },
      official.metrics.eer.value,
    ]);
    expect(official.notes.join()).toContain('test trials chose');
  });

  test('SD, and it stores its probabilities', async () => {
    const platform = testPlatform();
    const result = await run(libri2Mix(), { task: 'sd', lr: [1e-2], steps: 150 }, { platform });
    expect(result.metrics.der.value).toBeLessThan(25);
    const { recordings } = detailsOf(result, 'diarization');
    const outputs = await getRecord(platform.store, 'heads', `${result.id}/outputs`);
    expect([recordings.length, outputs!.tensors[0].shape]).toEqual([
      12,
      [Math.floor(100 * recordings[0].seconds + 1e-6), 2],
    ]);
  });

  test('QbE, which chooses its layer on dev', async () => {
    const result = await run(quesst14(), { task: 'qbe' }, { upstream: tiny });
    const { layer, devLayerScores, queries } = detailsOf(result, 'search');
    expect([devLayerScores[layer], result.layerScores[layer], queries.length]).toEqual([
      Math.max(...devLayerScores),
      result.metrics.mtwv.value,
      6,
    ]);
    // A fifth of the documents hold a query.
    expect((await run(quesst14(), { task: 'qbe' })).metrics.map.interval![0]).toBeGreaterThan(25);
  });
});

describe('the user’s own data', () => {
  test('words that the lexicon lacks are listed with the clips that they cost', async () => {
    const corpus = rewrite(libri, /\/10-100\.trans/, (text) => text.replaceAll('\n', ' ZZYZXQ\n'));
    const result = await run(corpus, { task: 'pr', steps: 1 });
    expect([
      detailsOf(result, 'transcripts').missingWords,
      result.data.excluded.length,
      result.data.clips.train,
    ]).toEqual([[{ word: 'ZZYZXQ', clips: 4 }], 4, 44]);
  });

  test('speakers are mixed with noise for SD, and RTTM folders are taken as they are', async () => {
    const mixed = await run(
      libri,
      { task: 'sd', steps: 1, noise: 'wham' },
      { inputs: { noise: corpusFiles(whamNoise()) } },
    );
    for (const { reference } of detailsOf(mixed, 'diarization').recordings)
      expect(new Set(reference.map(({ speaker }) => speaker)).size).toBe(2);
    expect((await run(conversations(), { task: 'sd', steps: 1 })).data.clips).toEqual({
      train: 48,
      dev: 8,
      test: 12,
    });
  });

  test('a recording longer than a chunk is labelled and scored to its end', async () => {
    const corpus: Corpus = {};
    for (const split of ['train', 'dev', 'test']) {
      corpus[`${split}/${split}.wav`] = toneWav(split, [3], 45);
      corpus[`${split}/${split}.rttm`] = `SPEAKER ${split} 1 0 45 <NA> <NA> ${split}-voice <NA> <NA>\n`;
    }
    const result = await run(corpus, { task: 'sd', lr: [1e-1], steps: 10, width: 4 });
    expect(detailsOf(result, 'diarization').recordings[0].hypothesis.at(-1)!.end).toBe(45);
    expect(result.metrics.der.value).toBeLessThan(2);
  });

  test('a clip far shorter than the x-vector’s context is padded, not lost', async () => {
    const corpus = voxCeleb1Trials();
    const path = Object.keys(corpus).find((name) => name.startsWith('test/wav'))!;
    const result = await run({ ...corpus, [path]: toneWav(path, [2], 0.01) }, { task: 'asv', steps: 1 });
    expect(
      detailsOf(result, 'verification').trials.filter(({ score }) => Number.isFinite(score)),
    ).toHaveLength(66);
  });

  test('a test split with no transcripts gets them', async () => {
    const paths = Object.keys(libri).filter((path) => path.endsWith('.flac'));
    const rows = paths.map(
      (path) => `${path},${/train|dev|test/.exec(path)},${path.includes('test') ? '' : 'BAD MAP'}`,
    );
    const corpus = {
      ...Object.fromEntries(paths.map((path) => [path, libri[path]])),
      'metadata.csv': ['file_name,split,transcription', ...rows].join('\n'),
    };
    const result = await run(corpus, { task: 'asr', steps: 1 });
    expect([Object.keys(result.metrics), result.predictions.map(({ expected }) => expected.length)]).toEqual([
      ['dev_wer', 'dev_cer'],
      new Array(12).fill(0),
    ]);
  });

  test.each([
    [{ task: 'sf' }, 'sf needs "transcription" and "slots"'],
    [{ task: 'pr', label: 'speaker' }, 'pr takes no label'],
    [{ task: 'pr', noise: 'wham' }, 'noise: pr does not use one'],
    [{ task: 'pr', trainOn: 'webgpu' as const }, 'no WebGPU device'],
    [{ task: 'asr', width: 4096 }, 'Use a smaller width'],
  ])('%o is refused', async (choices, message) => {
    await expect(run(libri, choices)).rejects.toThrow(message);
  });
});

describe('training on frames', () => {
  const choices = { task: 'asr', steps: 12, width: 8, probeLayers: true };
  const withoutRecipe = (result: Result) => ({ ...scores(result), recipe: undefined });
  const undisturbed = run(libri, choices, { upstream: tiny });

  test('`quick` scales the head, drops losing rates and records both', async () => {
    const plan = await new Workbench(testPlatform()).plan(
      await request(libri, { task: 'asr', width: undefined }),
    );
    expect(plan.deviations.map(({ description }) => description)).toContain(
      'The head has width 64, not 1024.',
    );
    const result = await run(libri, { task: 'pr', steps: undefined, lr: [1e-2, 1e-5, 1e-6], width: 8 });
    const ends = result.sweep.map(({ curve }) => curve.at(-1)!.step);
    expect([
      ends[0] > 500,
      ...ends.slice(1).sort(),
      result.sweep.map((one) => one.test !== undefined),
    ]).toEqual([true, 250, 500, [true, false, false]]);
    expect(deviations(result)).toContain('with early stopping');
  });

  test('a probe sees its layer alone', async () => {
    const { layerScores, layerWeights } = await run(libri, { task: 'pr', steps: 20 }, { upstream: tiny });
    expect([new Set(layerScores).size > 1, layerScores.length]).toEqual([true, layerWeights.length]);
  });

  test.each([0, 0.0001, 1])(
    'gives the same result with a budget of %s GB, and keeps within it',
    async (budgetGb) => {
      const store = new MemoryStore();
      const result = await run(
        libri,
        { ...choices, budgetGb },
        { upstream: tiny, platform: testPlatform({ store, threads: nodeThreadHost(2) }) },
      );
      expect(withoutRecipe(result)).toEqual(withoutRecipe(await undisturbed));
      const stored = (await store.keys('features')).length;
      expect(budgetGb === 0.0001 ? stored > 0 && stored < 68 : stored === 68 * budgetGb).toBe(true);
    },
  );

  test('gives the same result after being paused again and again, within steps and evaluations', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 101));
    const platform = testPlatform();
    for (let pauses = 0; ; pauses++) {
      const controller = new AbortController();
      let reports = 0;
      const job: Job = {
        signal: controller.signal,
        onProgress: ({ stage }) =>
          stage === 'Training heads' && ++reports > 30 + 7 * pauses && controller.abort(),
      };
      const result = await run(libri, choices, { upstream: tiny, platform, job }).catch(
        (error) => void expect(error.name).toBe('AbortError'),
      );
      if (!result) continue;
      expect(pauses).toBeGreaterThan(2);
      return expect(scores(result)).toEqual(scores(await undisturbed));
    }
  });

  test('carries on from its saved state when the device is lost', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 500));
    let calls = 0;
    vi.spyOn(Core.prototype, 'finished').mockImplementation(async () => {
      if (++calls === 40) throw new DeviceLost('unplugged');
    });
    expect(scores(await run(libri, choices, { upstream: tiny }))).toEqual(scores(await undisturbed));
    expect(calls).toBeLessThan(12 * (2 + tiny.card.layers.length) + 20);
  });

  test('carries on on the CPU when a GPU that `auto` chose is too small, and not when it was asked for', async () => {
    const { sweep } = await undisturbed;
    // The clock slows down, so the second device of the trial seems the faster.
    let [looks, calls] = [0, 0];
    vi.spyOn(performance, 'now').mockImplementation(() => Math.sqrt(++looks));
    vi.spyOn(Core, 'createOnGpu').mockImplementation(() => Core.create());
    vi.spyOn(Core.prototype, 'finished').mockImplementation(async () => {
      if (++calls === 20) throw new GpuFull('no room');
    });
    const gpu = { find: async () => ({ name: 'small', software: false }) as any };
    const on = (trainOn: 'auto' | 'webgpu') =>
      run(libri, { ...choices, trainOn }, { upstream: tiny, platform: testPlatform({ gpu }) });
    await expect(on('webgpu')).rejects.toThrow('no room');
    calls = 0;
    const result = await on('auto');
    expect(result.execution.trainingChoice).toBe('wasm, as the GPU ran out of memory.');
    expect(result.sweep).toEqual(sweep);
  });

  test.skipIf(!hasWebGpu)('follows the CPU on WebGPU, and `auto` compares the two', async () => {
    const short = { task: 'sd', steps: 3, width: 8, lr: [1e-3] };
    const losses = ({ sweep }: Result) => sweep[0].curve.map(({ loss }) => loss!.toFixed(4));
    const gpu = { find: async () => ({ ...(await gpuHost.find())!, software: false }) };
    const [cpu, asked, auto] = [
      await run(libri2Mix(), short),
      await run(libri2Mix(), { ...short, trainOn: 'webgpu' }, { platform: testPlatform({ gpu }) }),
      await run(libri2Mix(), short, { platform: testPlatform({ gpu }) }),
    ];
    expect([losses(asked), asked.execution.trainingChoice]).toEqual([losses(cpu), 'webgpu was asked for.']);
    expect(auto.execution.trainingChoice).toContain('they agreed');
  });
});
