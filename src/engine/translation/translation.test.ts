import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, test } from 'vitest';
import { type Corpus } from '../../../testing/corpora.ts';
import { covostCorpus, preparedCovost } from '../../../testing/corpora-voice.ts';
import { spokenTable, tinySpeech, type Spoken } from '../../../testing/corpora-xtreme.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { deviations, fbank, request, run } from '../../../testing/runs.ts';
import { loadAudio } from '../../audio/decode.ts';
import { range } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { END } from '../../heads/decoder/network.ts';
import { plainTallies, tallyScore } from '../../metrics/tally.ts';
import { suggestTask } from '../../tasks/suggest.ts';
import { casesOf, contradiction } from '../compare/cases.ts';
import { headAsOnnx } from '../heads/onnx.ts';
import { Predictor } from '../heads/predictor.ts';
import { aboutOf, loadHead } from '../heads/stored.ts';
import { prepare } from '../prepare.ts';
import { rescoringOf } from '../stress/rescore.ts';
import { withinBudget } from '../training/sampler.ts';
import { tokeniserFor } from './references.ts';
import { breakdownsOf, talliesOf } from './scores.ts';

const silent = (rows: Spoken[]) => rows.map((row) => ({ ...row, audio: () => Uint8Array.of(1) }));
const prepared = async (corpus: Corpus, choices: any) =>
  (await prepare(await request(corpus, choices), {})).method;

test('covost2 runs from its layout, and its head answers the same in predict, stress tests and ONNX', async () => {
  const [platform, corpus] = [testPlatform(), covostCorpus(tinySpeech(['fr', 'tr'], 12))];
  const choices = { task: 'covost2', steps: 40, lr: [2e-2], options: { beam: '3' } };
  const result: any = await run(corpus, choices, { platform });
  const { curve } = result.sweep[0];
  expect(curve.at(-1).loss).toBeLessThan(0.8 * curve[0].loss);
  expect(result.breakdowns.map(({ rows }: any) => rows.map(({ name }: any) => name).sort())).toEqual([
    ['High resource', 'Low resource'],
    ['fr', 'tr'],
  ]);
  expect(deviations(result)).toMatch(/lacks 19 of the 21.*frozen/s);
  expect(contradiction(result, casesOf(result).counts!)).toBeUndefined();

  const { manifest } = await request(corpus, choices);
  expect(suggestTask(manifest).id).toBe('covost2');
  const tested = manifest.clips.filter(({ split }) => split === 'test');
  const clips = await Promise.all(
    tested.map(async ({ id, audio }) => ({ name: id, samples: await loadAudio(audio) })),
  );
  const head: any = await loadHead(platform.store, result);
  const predictor = new Predictor(platform, head, fbank);
  const readings: any[] = await predictor.predict(clips);
  const [states] = await predictor.hiddenStates(clips[0]);
  await predictor.dispose();
  expect(readings.map(({ text }) => [text])).toEqual(
    result.predictions.map(({ predicted }: any) => predicted),
  );

  const perfect = new Map(result.predictions.map(({ id, expected }: any) => [id, expected[0]]));
  const answerFor = (id: string) => (id.startsWith('fr') ? perfect.get(id) : 'x');
  const scoring = { answerFor, pick: (all: any) => all, groupOf: () => undefined, random: new Random() };
  expect(rescoringOf(result).score(scoring).value).toBeCloseTo(50);

  const ids = [...readings[0].text].map((letter) => aboutOf<any>(head).tokens.indexOf(letter));
  const session = await InferenceSession.create((await headAsOnnx(head)).bytes);
  const { log_probabilities: scores } = await session.run({
    hidden_states: new Tensor(states.data, [1, states.frames, states.width]),
    tokens: new Tensor(BigInt64Array.from([END, ...ids], BigInt)),
  });
  const total = [...ids, END].reduce(
    (soFar, id, at) => soFar + Number(scores.data[at * scores.dims[1] + id]),
    0,
  );
  expect(Math.exp(total / (ids.length + 1))).toBeCloseTo(readings[0].confidence, 3);
});

test('st runs under the official preset, with batches by frames', async () => {
  const choices = {
    task: 'st',
    preset: 'official',
    steps: 1,
    width: 8,
    lr: undefined,
    options: { beam: '2' },
  } as const;
  const result = await run(preparedCovost(tinySpeech(['en'], 4)), choices);
  expect(result.task.protocol).toMatch(/8 batches of up to 10,000 frames\. BLEU on dev.*400 characters/);
  expect(deviations(result)).toMatch(/have 2 \/ 1 \/ 1 clips.*beam was 2/s);
  const batches = range(3).map(withinBudget([10, 3, 4, 5, 2, 20], 12, 'seed'));
  expect([...batches, withinBudget([10, 3, 4, 5, 2, 20], 12, 'seed')(3)].sort()).toEqual([
    [0],
    [1, 4],
    [3, 2],
    [5],
  ]);
});

describe('references', () => {
  const odd = ['„Ja,“ sagte er …', 'REMOVE', '', 'a '.repeat(21)];
  const rows = silent(tinySpeech(['en'], 16)).map((row, at) => ({
    ...row,
    translation: odd[at] ?? row.translation,
  }));

  test('of CoVoST 2 are filtered and normalised for st alone', async () => {
    const st = await prepared(covostCorpus(rows, 'de'), { task: 'st' });
    expect(st.design.leftOut.map(({ reason }) => reason).join(' ')).toMatch(
      /_2.*REMOVE.*_3.*empty.*_4.*5 times/,
    );
    expect(st.answerOf(st.manifest.clips[0])).toContain('"Ja", sagte er ...');
    const xtreme = await prepared(covostCorpus(rows, 'de'), { task: 'covost2' });
    expect(xtreme.design.leftOut).toHaveLength(1);
    expect(xtreme.answerOf(xtreme.manifest.clips[0])).toContain(odd[0]);
  });

  test('of a table are never dropped unasked, and no translation is in two splits', async () => {
    const { design } = await prepared(spokenTable(rows), { task: 'st' });
    expect([design.leftOut, design.badClips.map(({ reason }) => reason)]).toEqual([
      [],
      ['en/3.wav: it has no translation.'],
    ]);
    const twice = silent(tinySpeech(['en', 'fr'], 16)).map((row, at) => ({ ...row, id: `${at}` }));
    const [{ train, test }] = (await prepared(spokenTable(twice, false), { task: 'st' })).design.parts;
    const texts = (part: typeof train) => part.map(({ clip }) => clip.labels.get('translation'));
    expect(texts(test).filter((text) => texts(train).includes(text))).toEqual([]);
  });

  test.each([
    [{ beam: '0' }, 'options.beam: must be a whole number from 1 to 100'],
    [{ target: 'ca' }, 'no translations into ca. Set the option "target" to one of de.'],
  ])('%o is refused', (options, message) =>
    expect(prepared(covostCorpus(rows, 'de'), { task: 'st', options })).rejects.toThrow(message),
  );

  test('into another language are counted', async () => {
    const corpus = spokenTable(tinySpeech(['en'], 8));
    const list = Object.keys(corpus).find((path) => /\.[ct]sv$/.test(path))!;
    const cells = ['target_language', 'ca'];
    const lines = String(corpus[list]).trimEnd().split('\n');
    const separator = list.endsWith('.csv') ? ',' : '\t';
    corpus[list] = lines.map((line, at) => line + separator + (cells[at] ?? 'de')).join('\n');
    const result = await run(corpus, { task: 'st', steps: 1, width: 8, lr: [1e-3] });
    expect(deviations(result)).toContain('writes de alone, which left out 1 clip');
  });

  test('choose their tokeniser', () =>
    expect(
      ['Guten Tag', 'مرحبا', '你好，世界', '今日は晴れです', 'สวัสดี'].map((text) => tokeniserFor([text])),
    ).toEqual(['13a', '13a', 'zh', 'char', 'char']));
});

test('each source language counts the same, whatever its size', () => {
  const reference = 'The door is open.';
  const clips = ['fr', 'fr', 'fr', 'cy'].map((language) => ({
    language,
    reference,
    hypothesis: language === 'fr' ? reference : 'The door is shut.',
  }));
  const [bleu, chrf] = (['bleu', 'chrf'] as const).map((id) =>
    talliesOf(id, clips, { tokeniser: '13a', byLanguage: true }),
  );
  // Precisions of 4/5, 2/4, 1/3 and a smoothed 1/4.
  const welsh = 100 * (1 / 30) ** 0.25;
  expect(tallyScore(bleu)).toBeCloseTo((100 + welsh) / 2);
  expect(plainTallies(bleu).formula(plainTallies(bleu).rows[3])).toBeCloseTo(welsh);
  expect(breakdownsOf(clips, { bleu, chrf }, true)[1].rows[0]).toMatchObject({
    name: 'cy',
    group: 'Low resource',
    scores: { bleu: expect.closeTo(welsh) },
  });
});
