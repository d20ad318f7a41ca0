import { expect, test } from 'vitest';
import { answered, classified } from '../../../testing/comparison.ts';
import {
  conversations,
  libriSpeech,
  quesst14,
  snips,
  voxCeleb1Trials,
} from '../../../testing/corpora-frames.ts';
import { iemocap } from '../../../testing/corpora.ts';
import { run, tiny } from '../../../testing/runs.ts';
import { range } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { eer } from '../../metrics/eer.ts';
import { macroF1 } from '../../metrics/f1.ts';
import { bootstrap } from '../../metrics/interval.ts';
import { mcNemar } from '../../metrics/paired.ts';
import { scoreRows } from '../scoring/score-rows.ts';
import { ErrorList } from './errors.ts';
import { pairResults } from './pair.ts';
import { checkResult } from './schema.ts';

test('independent clips get McNemar’s test, in whatever order they are listed', async () => {
  const a = classified('x', { wrong: 2 });
  const b = classified('y', { wrong: (clip) => clip >= 1 && clip < 11 });
  const pair = await pairResults(a, { ...b, predictions: b.predictions.toReversed() });
  expect(pair).toMatchObject({ difference: 20, test: 'mcnemar', p: mcNemar(9, 1), differs: [] });
  expect(pair.agreement).toMatchObject({ both: 29, onlyA: 9, onlyB: 1, neither: 1 });
  const turned = await pairResults(b, a);
  expect([turned.p, -turned.interval[1]]).toEqual([pair.p, expect.closeTo(pair.interval[0])]);
});

test('errors that all fall on one new speaker are no evidence', async () => {
  const [a, b] = [0, 10].map((wrong) => classified(`m${wrong}`, { wrong, speakers: 4 }));
  const pair = await pairResults(a, b);
  expect(pair).toMatchObject({ p: 1, test: 'exact permutation', units: { name: '4 speakers' } });
  expect(pair.agreement?.mcNemarP).toBeLessThan(0.01);
});

test('equal answers still leave an interval, and other differences are named', async () => {
  const pair = await pairResults(classified('x', { wrong: 3 }), classified('y', { wrong: 3, width: 8 }));
  expect(pair).toMatchObject({ p: 1, differs: ['Head width: 256 against 8'] });
  expect(pair.interval[1]).toBeGreaterThan(5);
});

test('it refuses another test set, and predictions that do not give the score', async () => {
  const a = classified('x', { wrong: 3 });
  await expect(pairResults(a, classified('y', { wrong: 3, data: 'other' }))).rejects.toThrow('same data');
  const edited = classified('y', { wrong: 9 }, { metrics: a.metrics });
  await expect(pairResults(a, edited)).rejects.toThrow('do not give its score');
});

test.each([
  ['er', iemocap, 'clips'],
  ['pr', libriSpeech, 'clips'],
  ['sf', snips, 'clips'],
  ['asv', voxCeleb1Trials, 'trials'],
  ['sd', conversations, 'recordings'],
  ['qbe', quesst14, 'queries'],
])('real results of %s pass the import check, pair and list their errors', async (task, corpus, noun) => {
  const choices = { task, steps: 4, width: 8, lr: [1e-2], probeLayers: false };
  const results = [await run(corpus(), choices), await run(corpus(), choices, { upstream: tiny })];
  const [a, b] = results.map((result) => checkResult(JSON.parse(JSON.stringify(result))));
  const { difference, interval, p, units } = await pairResults(a, b);
  expect(interval[0]).toBeLessThanOrEqual(difference + 1e-4);
  expect(interval[1]).toBeGreaterThanOrEqual(difference - 1e-4);
  expect(p > 0 && p <= 1).toBe(true);
  expect(a.intervalMethod.includes(units.name) || !a.intervalMethod.includes('speakers')).toBe(true);
  const list = new ErrorList(a, b);
  expect([list.kind.noun[1], list.page({ show: 'all' }).rows.length > 0]).toEqual([noun, true]);
});

test('keeping each threshold gives the interval of finding the EER anew in each resample', async () => {
  const random = new Random(3);
  const noise = () => random.next() + random.next() + random.next();
  const base = range(600).map((at) => ({
    first: `a${at}`,
    second: `b${at}`,
    same: at % 2 === 0,
    luck: noise(),
  }));
  const sides = [1.6, 1.3].map((gap) =>
    base.map((one) => ({ ...one, score: gap * +one.same + one.luck + noise() })),
  );
  const [a, b] = sides.map((trials, at) => {
    const metrics = { eer: { name: 'EER', unit: '%', lowerIsBetter: true, value: eer(trials) } };
    return classified(`m${at}`, { wrong: 0 }, { metrics, details: { kind: 'verification', trials } });
  });
  const sorted = sides.map((trials) => [...trials.entries()].sort(([, x], [, y]) => y.score - x.score));
  const [low, high] = bootstrap(
    base,
    (counts) => {
      const [x, y] = sorted.map((side) => {
        const drawn = [];
        for (const [at, trial] of side) for (let copy = 0; copy < counts[at]; copy++) drawn.push(trial);
        return eer(drawn);
      });
      return x - y;
    },
    random,
  );
  const { interval } = await pairResults(a, b);
  expect(Math.abs(interval[0] - low) + Math.abs(interval[1] - high)).toBeLessThan(0.25 * (high - low));
});

test('numbers are paired on their RMS error, and listed by how far off they are', async () => {
  const [a, b] = [1, 2].map((scale) => {
    const predictions = range(9).map((at) => ({
      id: `${at}`,
      expected: ['0'],
      predicted: [`${scale * at}`],
    }));
    const rmse = { name: 'RMS error', unit: '', lowerIsBetter: true, value: scale * Math.sqrt(204 / 9) };
    return classified(
      `m${scale}`,
      { wrong: 0 },
      { predictions, metrics: { rmse }, details: { kind: 'numbers' } },
    );
  });
  expect((await pairResults(a, b)).p).toBe(2 / 2 ** 8);
  expect(new ErrorList(b).page({})).toMatchObject({
    show: 'all',
    rows: { 0: { own: { id: '8', score: 16 } } },
  });
});

test('macro F1 is paired class by class, though each system numbers the classes its own way', async () => {
  const expected = [...'aabbccabc'];
  const systemOf = (given: string, order: number[]) => {
    const rows = order.map((at) => [expected[at], given[at]]);
    const { tallies } = macroF1(rows.map(([one, answer]) => ({ expected: one, answer })));
    const result = answered(given, 'macro_f1', rows, tallies!);
    result.predictions.forEach((prediction, at) => (prediction.id = `r${order[at]}`));
    return result;
  };
  const score = (given: string[]) =>
    macroF1(given.map((answer, at) => ({ expected: expected[at], answer }))).value;
  const [x, y] = ['aabbccabb', 'cabcbabbb'];
  const gaps = range(512).map((bits) => {
    const mixed = (flip: number) => range(9).map((at) => (((bits >> at) & 1) ^ flip ? y : x)[at]);
    return Math.abs(score(mixed(0)) - score(mixed(1)));
  });
  const { p } = await pairResults(systemOf(x, range(9)), systemOf(y, range(9).reverse()));
  expect(p).toBe(gaps.filter((gap) => gap >= gaps[0] - 1e-9).length / 512);
});

test('errors filter by class, speaker and text, and show where two results disagree', () => {
  const a = classified('x', { wrong: 60, clips: 200, speakers: 4 });
  const b = classified('y', { wrong: (clip) => clip >= 50 && clip < 64, clips: 200, speakers: 4 });
  const alone = new ErrorList(a);
  expect(alone.page({ page: 99 })).toMatchObject({ show: 'wrong', page: 3, pages: 3, rows: { length: 10 } });
  expect(alone.choices().speakers[0]).toEqual({ name: 's0', selected: 50, cases: 50 });
  const idsOf = (list: ErrorList, filter: object) => list.page(filter).rows.map(({ own }) => own.id);
  expect(idsOf(alone, { label: 'a', speaker: 's1' })).toEqual(['52.wav', '56.wav']);
  expect(idsOf(alone, { text: '199.WAV', show: 'right' })).toEqual(['199.wav']);
  const counts = Object.fromEntries(new ErrorList(a, b).page({}).counts);
  expect(counts).toEqual({ disagree: 54, worse: 50, better: 4, both: 10, all: 200 });
});

test('a kind that nothing knows is listed from its predictions and tallies', () => {
  const rows = [
    ['a b', 'a b'],
    ['', 'noise'],
    ['c d e', 'x'],
  ];
  const counted = [
    [0, 2],
    [1, 0],
    [3, 3],
  ];
  const result = answered('x', 'wer', rows, { formula: 'ratio', rows: counted });
  const list = new ErrorList(result);
  expect([list.kind.tokens, list.page({}).rows.map(({ own }) => own.id)]).toEqual(['words', ['r2', 'r1']]);
  expect(new ErrorList({ ...result, tallies: undefined }).page({}).rows).toHaveLength(2);
});

test.each([
  ['wer', ['a b', 'c d e', 'f'], ['a x', 'c d e', 'f'], ['a b', 'c', 'f'], 2],
  ['eer', ['spoof', 'spoof', 'bonafide', 'bonafide'], ['1', '2', '3', '4'], ['0', '7', '6', '9'], 2],
])('the desk’s results for %s pass the import check and pair', async (metric, references, x, y, apart) => {
  const ids = references.map((_, row) => `r${row}`);
  const scored = [x, y].map((predictions) =>
    scoreRows({
      name: String(predictions),
      data: 'd',
      settings: { metric },
      rows: { ids, references, predictions },
      explain: true,
    }),
  );
  const [a, b] = (await Promise.all(scored)).map((result) => checkResult(JSON.parse(JSON.stringify(result))));
  expect((await pairResults(a, b)).difference).toBeLessThan(0);
  expect(new ErrorList(a, b).page({}).rows).toHaveLength(apart);
});

test('the desk’s results are paired by speaker where their intervals are', async () => {
  const [ids, speakers] = [[...'abcdef'], [...'xxxyyy']];
  const scored = ['a', 'b'].map((word) =>
    scoreRows({
      name: word,
      data: 'd',
      settings: { metric: 'wer' },
      rows: { ids, speakers, references: ids.map(() => 'a'), predictions: ids.map(() => word) },
    }),
  );
  const [a, b] = await Promise.all(scored);
  expect(await pairResults(a, b)).toMatchObject({ units: { name: '2 speakers' }, p: 0.5 });
});
