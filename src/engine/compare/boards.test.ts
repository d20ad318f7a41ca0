import { expect, test } from 'vitest';
import { answered, classified } from '../../../testing/comparison.ts';
import { resultsLike } from '../../../testing/result.ts';
import { parseResult } from '../results.ts';
import { boardsOf, type Board } from './boards.ts';
import { checkpointSeries, stepIn } from './series.ts';
import { widthChecks } from './widths.ts';

const ranks = ({ entries }: Board) => entries.map(({ rank, name, score }) => `${rank} ${name} ${score}`);

test('seeds give a mean and a sample deviation, and equal scores share a rank', () => {
  const [board, ...rest] = boardsOf([
    ...[2, 4, 6].map((wrong, seed) => classified('x', { wrong, seed })),
    classified('y', { wrong: 4 }),
    classified('z', { wrong: 8, runtime: 'onnx', probeLayers: false }),
  ]);
  expect(rest).toEqual([]);
  expect(ranks(board)).toEqual(['1 x 90', '1 y 90', '3 z 80']);
  expect(board.entries[0]).toMatchObject({ spread: { mean: 90, deviation: 5 }, interval: undefined });
});

test('other data or another protocol is another table, which says what differs', () => {
  const other = classified('y', { wrong: 1 });
  const boards = boardsOf([
    classified('x', { wrong: 1 }),
    classified('y', { wrong: 1, steps: 50 }),
    classified('y', { wrong: 1, width: 16 }),
    classified('y', { wrong: 1, clips: 80 }),
    { ...other, hashes: { ...other.hashes, data: 'relabelled' } },
    { ...other, id: 'later', recipe: { ...other.recipe, adapter: 'lora' } as never },
  ]);
  expect(boards.map(({ entries }) => entries.length)).toEqual([1, 1, 1, 1, 1, 1]);
  expect(new Set(boards.map(({ differs }) => String(differs))).size).toBe(6);
  expect(boards.flatMap(({ differs }) => differs)).toEqual(
    expect.arrayContaining([
      'Steps: 50',
      'Steps: default',
      'Head width: 16',
      'Head width: 256',
      'adapter: lora',
    ]),
  );

  const tallies = { formula: 'ratio' as const, rows: [[1, 2]] };
  const [a, b, c] = ['a', 'b', 'c'].map((name) => answered(name, 'wer', [['x y', 'x']], tallies));
  expect(boardsOf([a, b, { ...c, signature: 'whisper' }]).map(({ differs }) => differs)).toEqual([
    ['Scoring: plain'],
    ['Scoring: whisper'],
  ]);
});

test('where a seed draws the split, ranks use only the seeds that every model has', () => {
  const [board, apart] = boardsOf([
    classified('x', { wrong: 8, seed: 1, drawn: true }),
    classified('x', { wrong: 0, seed: 2, drawn: true }),
    classified('y', { wrong: 6, seed: 1, drawn: true }),
    classified('z', { wrong: 0, seed: 3, drawn: true }),
  ]);
  expect(ranks(board)).toEqual(['1 y 85', '2 x 80']);
  expect(board.entries[1].spread?.mean).toBe(90);
  expect(board.notes.join()).toMatch(/also draws the test data.*seed 1\./);
  expect([ranks(apart), apart.differs]).toEqual([['1 z 100'], [expect.stringMatching(/^Test set/)]]);
});

test('seeds whose splits leave out different numbers of clips are still averaged', () => {
  const boards = boardsOf([
    classified('x', { wrong: 4, seed: 1, drawn: true }),
    classified('x', { wrong: 0, seed: 2, drawn: true, clips: 36 }),
    classified('x', { wrong: 0, seed: 3, drawn: true, clips: 32, data: 'others' }),
  ]);
  expect(boards.map(ranks)).toEqual([['1 x 95'], ['1 x 100']]);
});

test('a result that gives its facts only in sentences shares a table with later ones', () => {
  const [first, second] = [1, 2].map((seed) => classified('x', { wrong: 4 * seed, seed, drawn: true }));
  const early = parseResult({
    ...first,
    bySpeaker: undefined,
    headWidth: undefined,
    intervalMethod: 'Resamples of the 4 speakers that were scored.',
    data: { ...first.data, drawnFrom: undefined, splitRule: 'One is made with seed 1.' },
    deviations: [{ description: 'The head has width 64, not 256.', matters: true }],
  });
  expect(early).toMatchObject({ bySpeaker: true, headWidth: 64 });
  expect(boardsOf([early, { ...second, headWidth: 64 }]).map(ranks)).toEqual([['1 x 85']]);
});

test('a repeated run is no second seed, and checkpoints with one name stay apart', () => {
  const first = classified('model.pt', { wrong: 4, upstream: 'a/model.pt' });
  const again = {
    ...classified('model.pt', { wrong: 0, upstream: 'a/model.pt' }),
    id: 'b',
    importedFrom: 'f',
  };
  const [board] = boardsOf([again, first, classified('model.pt', { wrong: 8, upstream: 'b/model.pt' })]);
  expect(ranks(board)).toEqual(['1 a/model.pt 90', '2 b/model.pt 80']);
  expect(board.notes.join()).toContain('Left out: 1 run');
});

test('published figures are ranked only with results that follow their protocol', () => {
  const official = resultsLike('HuBERT Base').find(({ task }) => task.id === 'pr')!;
  const [ranked] = boardsOf([official]);
  expect(ranked.entries[0]).toMatchObject({ name: 'WavLM Large', source: 'published', rank: 1 });
  expect(ranked.entries.filter(({ score }) => score === 5.41).map(({ rank }) => rank)).toEqual([6, 6]);
  const [beside] = boardsOf([{ ...official, deviations: [{ description: 'Less data.', matters: true }] }]);
  expect(beside.entries).toHaveLength(1);
  expect(beside.unranked.map(({ rank }) => rank)).toEqual(Array(19).fill(undefined));
});

test('a second head size says which models change places', () => {
  const runs = (width: number | undefined, ...wrong: number[]) =>
    wrong.map((count, at) => classified('xyz'[at], { wrong: count, width }));
  const boards = boardsOf([
    ...runs(undefined, 1, 2, 3),
    ...runs(16, 2, 9, 5),
    ...runs(64, 1, 1),
    ...runs(8, 1),
  ]);
  const checks = widthChecks(
    boards.find(({ width }) => width === 256)!,
    boards,
  );
  expect(checks.map(({ width, reversed }) => [width, reversed])).toEqual([
    [16, [['y', 'z']]],
    [64, []],
  ]);
});

test.each([
  ['checkpoint-4000', 4000, ''],
  ['runs/big/checkpoint_12_40000.pt', 40_000, 'runs/big'],
  ['w2v2-epoch=3-step=400-loss=0.23.ckpt', 400, 'w2v2'],
  ['hubert_2.5k_steps', 2500, 'hubert'],
  ['hubert_400k.pt', 400_000, 'hubert'],
  ['exp/checkpoint-300/model.safetensors', 300, 'exp'],
  ['states-200000.ckpt', 200_000, 'states'],
  ['wav2vec2-base-960h', undefined, undefined],
  ['wav2vec 2.0', undefined, undefined],
  ['deep3-v2', undefined, undefined],
])('the step in %s', (name, step, run) => {
  expect([stepIn(name)?.step, stepIn(name)?.run]).toEqual([step, run]);
});

test('checkpoints are in the order of their steps, or else of their names', () => {
  const linesOf = (...names: string[]) =>
    checkpointSeries(boardsOf(names.map((name, wrong) => classified(name, { wrong })))[0].entries).lines.map(
      ({ points }) => points.map(({ entry }) => entry.name).join(),
    );
  expect(linesOf('a-1k', 'a-900', 'b-5', 'fbank')).toEqual(['a-900,a-1k', 'b-5']);
  expect(linesOf('v10', 'v9', 'base')).toEqual(['base,v9,v10']);
});
