import { gzipSync } from 'node:zlib';
import * as ort from 'onnxruntime-node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { libriSpeech, whamNoise } from '../../../testing/corpora-frames.ts';
import { libri2MixTrials, sparseLibriMix, toneUtterances } from '../../../testing/corpora-trials.ts';
import { corpusFiles, pcmWav, type Corpus } from '../../../testing/corpora.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { deviations, request, run, tiny } from '../../../testing/runs.ts';
import { sum } from '../../base/collections.ts';
import { memoryFile } from '../../base/files.ts';
import { readDataset } from '../../datasets/read.ts';
import { trialSet } from '../../datasets/target-speaker/set.ts';
import { atLevelIn } from '../../heads/target-speaker/extraction.ts';
import { siSdr } from '../../metrics/signal/sdr.ts';
import { trialOptionsOf } from '../../tasks/mixing.ts';
import { enrolmentId } from '../../tasks/target-speaker.ts';
import { openUpstream } from '../../upstreams/open.ts';
import { casesOf, contradiction } from '../compare/cases.ts';
import { checkResult } from '../compare/schema.ts';
import { headAsOnnx } from '../heads/onnx.ts';
import { Predictor } from '../heads/predictor.ts';
import { loadHead } from '../heads/stored.ts';
import type { RecipeInput } from '../recipe.ts';
import { openScoredAudio } from '../scored-audio.ts';
import { withPesq } from '../sounds/pesq.ts';
import { Workbench } from '../workbench.ts';
import { likeliestClasses, turnsOfClasses } from './frame-classes.ts';
import { decodeAudio } from '../../audio/decode.ts';

const spoken = await toneUtterances();
const [min, max, sparse] = [
  libri2MixTrials(spoken, 'min'),
  libri2MixTrials(spoken, 'max'),
  sparseLibriMix(spoken),
];
const BRIEF = { steps: 1, lr: [1e-2], width: 8 };
const pathIn = (corpus: Corpus, pattern: RegExp) => Object.keys(corpus).find((path) => pattern.test(path))!;
const without = (corpus: Corpus, pattern: RegExp) =>
  Object.fromEntries(Object.entries(corpus).filter(([path]) => !pattern.test(path)));

async function setOf(corpus: Corpus, task: string, noise?: Corpus) {
  const options = { ...trialOptionsOf({ task, seed: 1 }), noise: noise && corpusFiles(noise) };
  return trialSet(await readDataset(corpusFiles(corpus)), options, {});
}

describe('trials', () => {
  test('follow the lists of the mode that the task takes', async () => {
    const { manifest, departures } = await setOf({ ...min, ...max }, 'ts-asr');
    expect([manifest.clips.length, manifest.badClips, departures]).toEqual([48, [], []]);
    const [, row] = String(max['data/wav16k/max/test/mixture2enrollment.csv']).split('\n');
    const [mixture, utterance, enrolment] = row.split(',');
    const trial = manifest.clips.find(({ id }) => id === `${mixture}_s1`)!;
    expect(trial.sources![0].path).toBe(`Libri2Mix/wav16k/max/test/s1/${mixture}.wav`);
    expect(trial.enrolments!.map(({ id }) => id)).toEqual([`Libri2Mix/wav16k/max/test/${enrolment}`]);
    expect(trial.labels.get('transcription')).toBe(spoken.find(({ id }) => id === utterance)!.text);
    expect((await setOf(max, 'tse')).departures).toEqual([expect.stringContaining('in "min" mode')]);
  });

  test('come from the mixture lists where the audio is not in LibriMix’s folders', async () => {
    const moved = Object.entries(min).map(([path, content]) => [
      path.replace('/mix_clean/', '/both/'),
      path.includes('/metadata/') ? String(content).replaceAll('/mix_clean/', '/both/') : content,
    ]);
    const { manifest } = await setOf(without(Object.fromEntries(moved), /trans\.txt/), 'tse');
    expect([manifest.clips.length, manifest.badClips]).toEqual([48, []]);
  });

  test.each([
    ['tse', libriSpeech(), undefined],
    ['pse', libriSpeech(), whamNoise()],
    ['tse', without(min, /mixture2/), undefined],
    ['pvad', without(sparse, /mixture2/), undefined],
  ])(
    'that we draw keep speakers apart, and never enrol with what was mixed (%s, %#)',
    async (task, corpus, noise) => {
      const { clips } = (await setOf(corpus, task, noise)).manifest;
      const splitOf = new Map(clips.map(({ speaker, split }) => [speaker, split]));
      const said = new Map(clips.map(({ sources, utterances }) => [sources![0].path, utterances![0].id]));
      expect(new Set(splitOf.values()).size).toBe(3);
      for (const { speaker, split, enrolments, utterances } of clips) {
        expect(split).toBe(splitOf.get(speaker));
        expect(enrolments!.length).toBeGreaterThan(0);
        for (const { id } of enrolments!) {
          const utterance = said.get(id) ?? id;
          expect(utterance).toMatch(new RegExp(`(^|/)${speaker}-`));
          expect(utterance).not.toBe(utterances![0].id);
        }
      }
    },
  );

  test('name each faulty row and unpaired file', async () => {
    const list = 'data/wav16k/min/dev/mixture2enrollment.csv';
    const [header, ...rows] = String(min[list])
      .trim()
      .split('\n')
      .map((row) => row.split(','));
    rows[0][0] = '1-2-3_4-5-6';
    rows[1][1] = '9-9-9';
    rows[2][2] = 's1/absent.wav';
    rows[4] = [...rows[4].slice(0, 2), `s1/${rows[4][0]}.wav`];
    rows[6] = [...rows[6].slice(0, 2), `s2/${rows[6][0]}.wav`];
    const rest = without(min, new RegExp(pathIn(min, /test\/s2/)));
    const { manifest } = await setOf({ ...rest, [list]: [header, ...rows].join('\n') }, 'tse');
    expect(manifest.badClips.map(({ reason }) => reason).join('\n')).toMatch(
      /no partner.*row 2: the mixture .*row 3: "9-9-9" is no source.*row 4: the enrolment s1\/absent.*row 6: its enrolment is the utterance that was mixed.*row 8: .* is of speaker/s,
    );
  });

  test('say what a dataset lacks', async () => {
    await expect(setOf(without(max, /trans\.txt/), 'ts-asr')).rejects.toThrow('.trans.txt files');
    await expect(run(min, { task: 'pvad' })).rejects.toThrow('does not say who speaks when');
    await expect(setOf(without(sparse, /2_0\.4\/metadata/), 'pvad')).rejects.toThrow(
      /sparse_2_0.4.*no metadata.json/,
    );
    await expect(setOf({ ...sparse, 'metadata/dev/metadata.json': '[{"s1": 1}]' }, 'pvad')).rejects.toThrow(
      '[0].mixture_name',
    );
  });
});

/** A run, whose first test trial then goes through `predict` and through the exported head. */
async function tried(corpus: Corpus, choices: Partial<RecipeInput>, inputs = {}, upstream = tiny) {
  const platform = testPlatform();
  const given = { ...(await request(corpus, { ...BRIEF, ...choices }, upstream)), ...inputs };
  const result: any = await new Workbench(platform).run(given);
  checkResult(JSON.parse(JSON.stringify(result)));
  const head = (await loadHead(platform.store, result))!;
  const predictor = new Predictor(platform, head, upstream.forPooling ?? upstream);
  onTestFinished(() => predictor.dispose());
  const audio = await openScoredAudio(platform.store, result, given);
  const [{ id }] = result.predictions;
  const [mixture, enrolment] = await Promise.all(
    [id, enrolmentId(id)].map(async (name) => ({ name, samples: await audio.load(name) })),
  );
  await expect(predictor.predict([mixture])).rejects.toThrow('needs an enrolment');
  const [reading]: any[] = await predictor.predict([{ ...mixture, enrolment }]);

  const statesOf = async (clip: typeof mixture) => {
    const layers = await predictor.hiddenStates(clip);
    return new ort.Tensor(Float32Array.from(layers.flatMap(({ data }) => [...data])), [
      layers.length,
      layers[0].frames,
      layers[0].width,
    ]);
  };
  const session = await ort.InferenceSession.create((await headAsOnnx(head)).bytes, { intraOpNumThreads: 1 });
  const feeds = {
    hidden_states: await statesOf(mixture),
    enrolment_states: await statesOf(enrolment),
    ...(reading.kind === 'sound' && { mixture: new ort.Tensor(mixture.samples) }),
  };
  const [{ data, dims }]: any[] = Object.values(await session.run(feeds));
  await session.release();
  return { result, reading, mixture, exported: { data, frames: dims[0], width: dims[1] } };
}

describe('from the official layout to a result, a prediction and ONNX', { timeout: 60_000 }, () => {
  test('tse, with learned filters and enrolments drawn at each use', async () => {
    const { result, reading, mixture, exported } = await tried(min, { task: 'tse', preset: 'official' });
    expect(Object.keys(result.metrics)).toEqual(['si_sdri', 'si_sdr', 'stoi', 'stoi_improvement']);
    expect(result.data.clips).toEqual({ train: 24, dev: 12, test: 12 });
    expect(deviations(result)).not.toMatch(/Fourier|not Libri2Mix|not the official/);
    expect(result.details.examples[0].sounds.map(({ label }: any) => label)).toEqual([
      'Mixture',
      'Enrolment',
      'Output',
      'Reference',
    ]);
    for (const weights of Object.values<number[]>(result.speakerLayerWeights)) {
      expect(weights).toHaveLength(result.layerWeights.length);
      expect(sum(weights)).toBeCloseTo(1, 6);
    }
    const source = `Libri2Mix/wav16k/min/test/s1/${mixture.name.replace(/_s1$/, '')}.wav`;
    const reference = await decodeAudio(min[source] as Uint8Array<ArrayBuffer>, source);
    expect(siSdr(reference, reading.sounds[0])).toBeCloseTo(result.details.scores.si_sdr[0], 2);
    expectClose(atLevelIn(mixture.samples, exported.data), reading.sounds[0], 2e-3);
  });

  test('tse on FBANK, whose head keeps the scaling that it trained with', async () => {
    const few = libri2MixTrials(
      spoken.filter(({ id }) => !id.endsWith('1') && !/^(10|14)-/.test(id)),
      'min',
    );
    const { result, reading, mixture, exported } = await tried(
      few,
      { task: 'tse' },
      {},
      await openUpstream('fbank'),
    );
    expect(deviations(result)).toContain('standardised over a sample');
    const source = `Libri2Mix/wav16k/min/test/s1/${mixture.name.replace(/_s1$/, '')}.wav`;
    const reference = await decodeAudio(few[source] as Uint8Array<ArrayBuffer>, source);
    expect(siSdr(reference, reading.sounds[0])).toBeCloseTo(result.details.scores.si_sdr[0], 3);
    expectClose(atLevelIn(mixture.samples, exported.data), reading.sounds[0], 2e-3);
  });

  test('pse is the plain mean of its four sets, PESQ too', async () => {
    const list = 'sparse_2_0.2/mixture2enrollment.csv';
    const lists = Object.keys(sparse).filter((path) => path.endsWith('.csv'));
    const cut = (path: string) => [
      path,
      String(sparse[path])
        .split('\n')
        .slice(0, path === list ? 2 : 4)
        .join('\n'),
    ];
    const uneven = { ...sparse, ...Object.fromEntries(lists.map(cut)) };
    const result: any = await run(uneven, { ...BRIEF, task: 'pse' });
    const [{ rows }] = result.breakdowns;
    expect(rows.map(({ name, clips }: any) => `${name} ${clips}`)).toEqual([
      '0% 3',
      '20% 1',
      '40% 3',
      '60% 3',
    ]);
    for (const id of ['si_sdri', 'stoi'])
      expect(result.metrics[id].value).toBeCloseTo(sum(rows.map(({ scores }: any) => scores[id])) / 4, 9);
    expect(contradiction(result, casesOf(result).counts!)).toBeUndefined();
    const lines = result.predictions.map(
      ({ id, predicted }: any) => `${predicted[0]},${id.startsWith('test_20') ? 4 : 2}`,
    );
    expect(
      (await withPesq(result, memoryFile('pesq.csv', ['file,pesq', ...lines].join('\n')))).metrics.pesq.value,
    ).toBeCloseTo(2.5, 9);
  });

  test('pvad, with each layer probed', async () => {
    const { result, reading, exported } = await tried(without(sparse, /2_0\.[46]/), {
      task: 'pvad',
      probeLayers: true,
    });
    expect(result.metrics.map.value).toBeCloseTo(
      sum(result.breakdowns[0].rows.map(({ scores }: any) => scores.map)) / 2,
      9,
    );
    expect(deviations(result)).toContain('not the protocol’s four');
    expect(result.layerScores).toHaveLength(result.layerWeights.length);
    expect(reading.turns).toEqual(result.details.trials[0].hypothesis);
    expect(turnsOfClasses(likeliestClasses(exported), tiny.card.stride / 16000)).toEqual(reading.turns);
    expect(casesOf(result).cases).toHaveLength(24);
  });

  test('ts-asr, with a language model, extracts each mixture once', async () => {
    const arpa = '\\data\\\nngram 1=3\n\n\\1-grams:\n-99\t<s>\n-1\t</s>\n-1\tBAD\n\n\\end\\\n';
    const languageModel = memoryFile('words.arpa.gz', gzipSync(arpa));
    const { result, reading, exported } = await tried(
      max,
      { task: 'ts-asr', languageModel: 'words.arpa.gz' },
      { languageModel },
    );
    expect(Object.keys(result.metrics)).toEqual(['wer', 'cer', 'wer_lm']);
    expect(reading.text).toBe(result.predictions[0].predicted[0]);
    expect(sum(exported.data.slice(0, exported.width).map(Math.exp))).toBeCloseTo(1, 4);
    const { clips } = (await setOf(max, 'ts-asr')).manifest;
    const { cachedClips, extractedClips } = result.execution;
    expect(cachedClips + extractedClips).toBe(
      24 + new Set(clips.map(({ enrolments }) => enrolments![0])).size,
    );
  });
});

describe('a run', () => {
  const source = pathIn(min, /test\/s1/);
  const wav = (samples: number, level: number) => pcmWav(samples, (i) => level * Math.sin(i));

  test.each([
    [/its reference .* has 100,000 samples/, wav(100_000, 0.1)],
    [/its (reference|enrolment) .* is silent/, wav(((min[source] as Uint8Array).length - 44) / 2, 0)],
    [new RegExp(source), 'not audio'],
  ])('names a bad source: %s', (cause, content) =>
    expect(run({ ...min, [source]: content }, { ...BRIEF, task: 'tse' })).rejects.toThrow(cause),
  );

  test('leaves out a training trial whose enrolment is held-out audio, and hashes enrolments', async () => {
    const enrolmentIn = (subset: string) =>
      `Libri2Mix/wav16k/max/${subset}/${String(max[`data/wav16k/max/${subset}/mixture2enrollment.csv`]).split('\n')[1].split(',')[2]}`;
    const leaky = { ...max, [enrolmentIn('test')]: max[enrolmentIn('train-100')] };
    const [clean, leaked] = [
      await run(max, { ...BRIEF, task: 'ts-asr' }),
      await run(leaky, { ...BRIEF, task: 'ts-asr' }),
    ];
    expect(clean.data.excluded).toEqual([]);
    expect(leaked.data.excluded[0].reason).toMatch(
      /its enrolment .* is the same audio as .* in test, so it was left out of train/,
    );
    expect(leaked.hashes.testSet).not.toBe(clean.hashes.testSet);
  });
});
