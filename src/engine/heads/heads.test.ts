import fc from 'fast-check';
import * as ort from 'onnxruntime-node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { conversations, libriSpeech, snips, voxCeleb1Trials } from '../../../testing/corpora-frames.ts';
import { spokenTable, tinySpeech } from '../../../testing/corpora-xtreme.ts';
import { asvspoof2019 } from '../../../testing/corpora-spoof.ts';
import * as corpora from '../../../testing/corpora.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { fbank, request, tiny } from '../../../testing/runs.ts';
import { chunks } from '../../base/collections.ts';
import { memoryFile } from '../../base/files.ts';
import { readDataset } from '../../datasets/read.ts';
import { eer } from '../../metrics/eer.ts';
import { turnsFrom } from '../../metrics/turns.ts';
import type { Frames } from '../../tensor/frames.ts';
import { readSafetensors } from '../../tensor/safetensors.ts';
import { Alphabet } from '../../text/alphabet.ts';
import { decodeLetters } from '../../text/letters.ts';
import { decodePhones } from '../../text/phones.ts';
import { decodeSlots } from '../../text/slots.ts';
import { greedyPath } from '../../text/transcriber.ts';
import type { RecipeInput } from '../recipe.ts';
import { noteScoredAudio, openScoredAudio } from '../scored-audio.ts';
import { Workbench } from '../workbench.ts';
import { pooledFeaturesFile } from './features.ts';
import { headAsOnnx } from './onnx.ts';
import { Predictor, type NamedClip } from './predictor.ts';
import { compareVoices, voiceThreshold } from './reading.ts';
import { aboutOf, headFiles, loadHead, onlyFold, readHeadFiles } from './stored.ts';

async function trained(corpus: corpora.Corpus, choices: Partial<RecipeInput>, upstream = tiny) {
  const platform = testPlatform();
  const given = await request(corpus, { steps: 3, lr: [1e-3], probeLayers: false, ...choices }, upstream);
  const result: any = await new Workbench(platform).run(given);
  const head: any = await loadHead(platform.store, result);
  const predictor = new Predictor(platform, head, upstream);
  onTestFinished(() => predictor.dispose());
  const audio = await openScoredAudio(platform.store, result, given);
  const clipsOf = (ids: string[]) =>
    Promise.all(ids.map(async (name) => ({ name, samples: await audio.load(name) })));

  /** The exported head's outputs in onnxruntime. */
  async function exported(clip: NamedClip, fold?: number): Promise<Frames[]> {
    const { bytes, outputs } = await headAsOnnx(onlyFold(head, fold));
    const session = await ort.InferenceSession.create(bytes, { intraOpNumThreads: 1 });
    const states = await predictor.hiddenStates(clip);
    const values = Float32Array.from(states.flatMap(({ data }) => [...data]));
    const shape = [states.length, states[0].frames, states[0].width];
    const all: any = await session.run({ hidden_states: new ort.Tensor(values, shape) });
    await session.release();
    return outputs.map(({ name }) => ({
      data: all[name].data,
      frames: all[name].dims[0],
      width: all[name].dims[1],
    }));
  }
  const predict = (clips: NamedClip[], fold?: number): Promise<any[]> => predictor.predict(clips, {}, fold);
  return { platform, given, result, head, clipsOf, predict, exported };
}

const idsOf = (items: { id: string }[]) => items.map(({ id }) => id);
const near = (values: ArrayLike<number>, digits = 4) =>
  Array.from(values, (value) => expect.closeTo(value, digits));
const best = ({ slots }: any) => slots.map(({ classes }: any) => classes[0].name);

/** In the order of the head's outputs. */
const probabilities = ({ slots }: any, own: any[]) =>
  own.map(({ classes }, at) =>
    near(classes.map((name: string) => slots[at].classes.find((one: any) => one.name === name).probability)),
  );

describe('a stored head repeats its result, and so does its ONNX', () => {
  test.each([
    ['ic', corpora.fluentSpeechCommands, tiny],
    ['ks', corpora.speechCommands, fbank],
  ])('classes: %s', async (task, corpus, upstream) => {
    const { result, clipsOf, predict, exported } = await trained(
      corpus(),
      { task, steps: 30, lr: [1e-2] },
      upstream,
    );
    const clips = await clipsOf(idsOf(result.predictions));
    const readings = await predict(clips);
    expect(new Set(readings.map(best).map(String)).size).toBeGreaterThan(1);
    expect(readings.map(best)).toEqual(result.predictions.map(({ predicted }: any) => predicted));
    expect((await exported(clips[0])).map(({ data }) => [...data])).toEqual(
      probabilities(readings[0], result.slots),
    );
  });

  test('folds, each alone and all together', async () => {
    const { result, head, clipsOf, predict, exported } = await trained(
      corpora.iemocap(),
      { task: 'er' },
      fbank,
    );
    for (const { id, fold, predicted } of result.predictions)
      expect((await predict(await clipsOf([id]), fold)).map(best)).toEqual([predicted]);
    const [clip] = await clipsOf([result.predictions[0].id]);
    for (const fold of [2, undefined]) {
      const [reading] = await predict([clip], fold);
      expect([[...(await exported(clip, fold))[0].data]]).toEqual(probabilities(reading, result.slots));
    }
    await expect(predict([clip], 6)).rejects.toThrow('its folds are 1, 2, 3, 4, 5');

    const files = [];
    for await (const { name, bytes } of headFiles(head)) files.push(memoryFile(name, bytes));
    expect(await readHeadFiles(result, files)).toEqual(head);
    await expect(readHeadFiles(result, files.slice(1))).rejects.toThrow('also needs head-1.safetensors');
    await expect(readHeadFiles({ ...result, id: 'other' }, files)).rejects.toThrow('of another result');
  });

  test.each([
    ['ml-joint', { encoder: 'transformer' }],
    ['fleurs-asr', { encoder: 'conformer' }],
    ['fleurs-asr', { encoder: 'e-branchformer' }],
    ['ood-asr', {}],
  ])('characters: %s with %o', async (task, options) => {
    const corpus = spokenTable(tinySpeech(['en'], 4));
    const { result, head, clipsOf, predict, exported } = await trained(
      corpus,
      { task, options, width: 32 },
      fbank,
    );
    const [clip] = await clipsOf(idsOf(result.predictions));
    const [[{ text, pieces }], [logProbs]] = [await predict([clip]), await exported(clip)];
    const spelt = new Alphabet(aboutOf<any>(head).tokens).spell(greedyPath(logProbs));
    expect(text).toBe(spelt.trim().replace(/ +/g, ' '));
    expect(text.replace(/\[en\] ?| /g, '')).toBe(result.predictions[0].predicted[0].replaceAll(' ', ''));
    // Each piece's confidence is one of the probabilities that the core gave.
    expect(pieces.length).toBeGreaterThan(0);
    for (const { confidence } of pieces)
      expect(Math.min(...logProbs.data.map((value) => Math.abs(value - Math.log(confidence))))).toBeLessThan(
        1e-5,
      );
  });

  test('a number', async () => {
    const clips = corpora.classFolders(8);
    const rows = Object.keys(clips).map((path, at) => `${path},${1000 + 7 * at}`);
    const corpus = { ...clips, 'metadata.csv': ['file_name,rating', ...rows].join('\n') };
    const { result, clipsOf, predict, exported } = await trained(corpus, { task: 'regress' });
    const tested = await clipsOf(idsOf(result.predictions));
    const values = (await predict(tested)).map(({ value }) => value);
    expect(values).toEqual(
      near(
        result.predictions.map(({ predicted }: any) => Number(predicted[0])),
        3,
      ),
    );
    expect([...(await exported(tested[0]))[0].data]).toEqual(near([values[0]], 2));
  });

  const libri = libriSpeech();
  test.each([
    ['pr', () => libri, decodePhones],
    ['asr', () => libri, decodeLetters],
    ['sf', snips, decodeSlots],
  ])('transcripts: %s', async (task, corpus, decode) => {
    const { result, head, clipsOf, predict, exported } = await trained(
      corpus(),
      { task, steps: 1, width: 32 },
      fbank,
    );
    const clips = await clipsOf(idsOf(result.predictions));
    const readings = await predict(clips);
    expect(readings.map(({ text }) => [text])).toEqual(
      result.predictions.map(({ predicted }: any) => predicted),
    );
    const at = readings.findIndex(({ text }) => text.length > 3);
    const { text, pieces } = readings[at];
    const [logProbs] = await exported(clips[at]);
    expect(decode((aboutOf(head) as any).tokens, greedyPath(logProbs))).toBe(text);
    const peaks = chunks([...logProbs.data], logProbs.width).map((row) => Math.exp(Math.max(...row)));
    for (const { start, end, confidence } of pieces)
      expect(peaks.slice(Math.round(100 * start), Math.round(100 * end))).toContainEqual(
        expect.closeTo(confidence, 5),
      );
    const words = text.replace(/[BE]-(thing|person)/g, ' ').match(/\S+/g) ?? [];
    expect(pieces.map((piece: any) => piece.text).join('')).toBe(words.join(''));
    await expect(predict([{ name: 'long.wav', samples: new Float32Array(121 * 16000) }])).rejects.toThrow(
      'long.wav: it lasts 121 s',
    );
  });

  test('verification, also of a clip that is shorter than the network’s reach', async () => {
    const { result, clipsOf, predict, exported } = await trained(voxCeleb1Trials(), { task: 'asv' }, fbank);
    const { trials } = result.details;
    const clips = await clipsOf([...new Set<string>(trials.flatMap((one: any) => [one.first, one.second]))]);
    clips.push({ name: 'short', samples: clips[0].samples.slice(2000, 2300) });
    const voices = new Map((await predict(clips)).map(({ embedding }, at) => [clips[at].name, embedding]));
    const scores = trials.map(
      (one: any) => compareVoices(voices.get(one.first), voices.get(one.second), 0).score,
    );
    expect(scores).toEqual(
      near(
        trials.map(({ score }: any) => score),
        6,
      ),
    );
    for (const clip of [clips[0], clips.at(-1)!])
      expect([...(await exported(clip))[0].data]).toEqual(near(voices.get(clip.name)));
  });

  test('diarization, also of a recording of several chunks', async () => {
    const corpus = conversations();
    corpus['audio/long.wav'] = corpora.toneWav('long', [2, 9], 40.01);
    corpus['test.rttm'] += 'SPEAKER long 1 1.00 30.00 <NA> <NA> 11 <NA> <NA>\n';
    const { result, clipsOf, predict, exported } = await trained(
      corpus,
      { task: 'sd', steps: 10, lr: [1e-2] },
      fbank,
    );
    const { recordings, threshold, medianWidth } = result.details;
    const clips = await clipsOf(idsOf(recordings));
    const readings = await predict(clips);
    const times = (turns: any[]) => turns.map(({ start, end }) => [start, end].join()).sort();
    expect(readings.map(({ turns }) => times(turns))).toEqual(
      recordings.map((one: any) => times(one.hypothesis)),
    );
    expect(Math.max(...readings.flatMap(({ turns }) => turns.map(({ end }: any) => end)))).toBeGreaterThan(
      20,
    );
    // The last frames, which the upstream does not give, are the predictor's own.
    const starts = (turns: any[]) => turns.map(({ start }) => start).sort();
    const turns = turnsFrom((await exported(clips.at(-1)!))[0], {
      threshold,
      medianWidth,
      frameSeconds: 0.01,
    });
    expect(starts(turns)).toEqual(starts(readings.at(-1).turns));
  });
});

test('at the threshold, the two error rates are the EER to within one trial', () => {
  const scores = fc.uniqueArray(fc.integer({ min: -1000, max: 1000 }), { minLength: 4, maxLength: 60 });
  fc.assert(
    fc.property(scores, (all) => {
      const trials = all.map((score, at) => ({ first: 'a', second: 'b', score, same: at % 2 === 0 }));
      const threshold = voiceThreshold({ details: { kind: 'verification', trials } })!;
      for (const kind of [true, false]) {
        const own = trials.filter(({ same }) => same === kind);
        const wrong = own.filter(({ score }) => score >= threshold !== kind).length;
        expect(Math.abs(wrong - (eer(trials) / 100) * own.length)).toBeLessThanOrEqual(1 + 1e-9);
      }
    }),
    { seed: 1 },
  );
});

test('pooled features come with their labels, and other models and other audio are refused', async () => {
  const corpus = corpora.classFolders(8);
  const { platform, given, result, head, clipsOf } = await trained(corpus, {});
  const pieces = [];
  for await (const piece of (await pooledFeaturesFile(platform, result, given)).pieces) pieces.push(piece);
  const { tensors, metadata } = await readSafetensors(memoryFile('f', Buffer.concat(pieces)));
  const [ids, labels, splits] = ['ids', 'labels', 'splits'].map((key) => JSON.parse(metadata[key]));
  expect(ids.toSorted()).toEqual(Object.keys(corpus).sort());
  expect(Object.values(labels)).toEqual([ids.map((id: string) => id.split('/')[0])]);
  expect(ids.filter((_: string, at: number) => splits[at] === 'test').sort()).toEqual(
    idsOf(result.predictions).sort(),
  );
  const predictor = new Predictor(platform, head, tiny);
  const last = (await predictor.hiddenStates((await clipsOf([ids.at(-1)]))[0])).at(-1)!;
  await predictor.dispose();
  const mean = last.data.filter((_, at) => (at + 1) % last.width === 0).reduce((a, b) => a + b) / last.frames;
  expect((await tensors.get('features')!.load()).at(-1)).toBeCloseTo(mean, 5);

  expect(() => new Predictor(platform, head, fbank)).toThrow('not the model of this result');
  const open = async (files: corpora.Corpus) =>
    openScoredAudio(platform.store, result, { manifest: await readDataset(corpora.corpusFiles(files)) });
  await noteScoredAudio(platform.store, result, given.manifest);
  const [first, second] = idsOf(result.predictions);
  const changed = await open({ ...corpus, [first]: corpus[second] });
  await expect(changed.load(first)).rejects.toThrow('not the clip that was scored');
  expect(await changed.load(second)).toHaveLength(6400);
  await expect(open(corpora.below('other', corpus))).rejects.toThrow('not this result’s dataset');
});

test('a spoof detector gives its result’s scores, as ONNX too', async () => {
  const { result, clipsOf, predict, exported } = await trained(asvspoof2019(), { task: 'spoof' }, fbank);
  const clips = await clipsOf(idsOf(result.predictions));
  const scores = result.predictions.map(({ predicted }: any) => Number(predicted[0]));
  expect((await predict(clips)).map(({ score }) => score)).toEqual(near(scores));
  expect([...(await exported(clips[0]))[0].data]).toEqual(near([scores[0]], 3));
});
