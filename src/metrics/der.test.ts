import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import generated from '../../fixtures/metrics/text-scores.json';
import fixture from '../../fixtures/metrics/scores.json';
import { DATA, dataPath } from '../../testing/paths.ts';
import { range, sum } from '../base/collections.ts';
import { parseRttm } from '../datasets/rttm.ts';
import { bestAssignment } from './assignment.ts';
import { derTallies, diarizationErrors } from './der.ts';
import { tallyScore } from './tally.ts';
import { activityOf, turnsFrom } from './turns.ts';

const turnsOf = (rows: any[][]) => rows.map(([speaker, start, end]) => ({ speaker, start, end }));
const KINDS = ['speech', 'missed', 'falseAlarm', 'confusion'] as const;

test.each(fixture.diarizations)('errors are md-eval’s (%#)', ({ reference, hypothesis, errors }) => {
  const found = diarizationErrors(turnsOf(reference), turnsOf(hypothesis));
  for (const kind of KINDS) expect(found[kind]).toBeCloseTo(errors[kind], 6);
});

test.skipIf(!DATA)('real outputs on AMI have md-eval’s errors, and the published DER', () => {
  const [reference, hypothesis] = ['ref_rttm_test', 'rttm_test_vb'].map((name) =>
    parseRttm(name, readFileSync(dataPath('system-outputs/diarization', name), 'utf8')),
  );
  const all = [...reference].map(([id, turns]) => diarizationErrors(turns, hypothesis.get(id)!));
  const [speech, ...errors] = KINDS.map((kind) => sum(all.map((one) => one[kind])));
  expect([speech, ...errors].map((seconds) => seconds.toFixed(2))).toEqual([
    '33952.95',
    '3341.52',
    '700.03',
    '3257.83',
  ]);
  expect((100 * sum(errors)) / speech).toBeCloseTo(21.5, 2);
});

test('speakers are mapped for the most overlap in all, which the largest overlap first would miss', () => {
  const reference = turnsOf([
    ['a', 0, 9],
    ['b', 9, 13],
  ]);
  const hypothesis = turnsOf([
    ['x', 0, 5],
    ['y', 5, 9],
    ['x', 9, 13],
    ['z', 20, 21],
  ]);
  const mapping = new Map([
    ['x', 'b'],
    ['y', 'a'],
  ]);
  expect(diarizationErrors(reference, hypothesis)).toEqual({
    speech: 13,
    missed: 0,
    falseAlarm: 1,
    confusion: 5,
    mapping,
  });
});

test('silence on either side is all missed, or all false alarm', () => {
  const turns = turnsOf([
    ['a', 1, 3],
    ['b', 2, 3],
  ]);
  expect(diarizationErrors(turns, [])).toMatchObject({ speech: 3, missed: 3, falseAlarm: 0, confusion: 0 });
  expect(diarizationErrors([], turns)).toMatchObject({ speech: 0, missed: 0, falseAlarm: 3, confusion: 0 });
});

test('no assignment gains more', () => {
  const most = ([row, ...rest]: number[][], free: number[]): number =>
    row
      ? Math.max(
          most(rest, free),
          ...free.map(
            (at) =>
              row[at] +
              most(
                rest,
                free.filter((other) => other !== at),
              ),
          ),
        )
      : 0;
  const row = fc.array(fc.nat(9), { minLength: 5, maxLength: 5 });
  const property = fc.property(fc.array(row, { maxLength: 5 }), fc.nat(5), (rows, columns) => {
    const gains = rows.map((all) => all.slice(0, columns));
    const pairs = bestAssignment(gains);
    for (const side of [0, 1]) expect(new Set(pairs.map((pair) => pair[side])).size).toBe(pairs.length);
    expect(sum(pairs.map(([i, j]) => gains[i][j]))).toBe(most(gains, range(columns)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(fixture.decoded)(
  'turns at $threshold, median $medianWidth, $frameSeconds s are s3prl’s',
  ({ turns, ...rule }) => {
    const data = Float32Array.from(fixture.probabilities);
    expect(turnsFrom({ data, frames: data.length / 2, width: 2 }, rule)).toEqual(turnsOf(turns));
  },
);

test.each(fixture.labels)(
  'labels every $frameSeconds s are s3prl’s',
  ({ turns, frames, frameSeconds, runs }) => {
    const expected = range(frames).flatMap((frame) =>
      runs.map((track) => Number(track.some(([first, end]) => first <= frame && frame < end))),
    );
    expect([...activityOf(turnsOf(turns), frames, frameSeconds, 2)]).toEqual(expected);
    expect(() => activityOf(turnsOf(turns), frames, frameSeconds, 1)).toThrow('2 speakers');
  },
);

test('collars, regions and skipped overlap equal md-eval’s', () => {
  for (const { reference, hypothesis, collar, skipOverlap, regions, errors } of generated.diarizations) {
    const options = { collar, skipOverlap, regions: regions.map(([start, end]) => ({ start, end })) };
    const own: any = diarizationErrors(turnsOf(reference), turnsOf(hypothesis), options);
    for (const [name, seconds] of Object.entries(errors)) expect(own[name]).toBeCloseTo(seconds, 5);
  }
});

test('the mean counts each recording with speech once', () => {
  const turn = (end: number) => [{ speaker: 'a', start: 0, end }];
  const recordings = [
    diarizationErrors(turn(9), turn(9)),
    diarizationErrors(turn(1), []),
    diarizationErrors([], turn(1)),
  ];
  expect([tallyScore(derTallies(recordings)), tallyScore(derTallies(recordings, 'mean'))]).toEqual([20, 50]);
});
