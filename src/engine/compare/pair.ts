/** Two results on one test set: how far apart they are, and whether that is more than chance. */
import { sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { macroF1 } from '../../metrics/f1.ts';
import type { Interval } from '../../metrics/interval.ts';
import {
  differenceInterval,
  mcNemar,
  pairedSample,
  pairedSharesInterval,
  permutationTest,
} from '../../metrics/paired.ts';
import { FORMULAS } from '../../metrics/tally.ts';
import type { Measure } from '../result.ts';
import { hasTestScores, headline, modelNameOf, titleOf, type Summary } from '../summary.ts';
import type { AnyResult } from '../system-result.ts';
import { casesOf, contradiction, isBinary, matchCases, type Cases, type Counts } from './cases.ts';
import { conditionsOf, differing, valueOf } from './conditions.ts';

export interface Pair {
  a: { id: string; name: string; value: number };
  b: Pair['a'];
  measure: Measure;
  /** A's score less B's, and its 95% interval. */
  difference: number;
  interval: Interval;
  /** Two-sided. */
  p: number;
  test: 'mcnemar' | 'exact permutation' | 'permutation';
  /** What was resampled and exchanged. */
  units: { count: number; name: string; areSpeakers: boolean };
  /** Where each case is right or wrong, and all count the same. McNemar's p takes them for independent. */
  agreement?: { both: number; onlyA: number; onlyB: number; neither: number; mcNemarP: number };
  /** How the two were made differently, apart from the model. */
  differs: string[];
  /** Whether the score has a threshold, which each result then keeps in every resample. */
  keepsThresholds: boolean;
}

export function shareTestSet(a: Summary, b: Summary): boolean {
  return a.hashes.testSet === b.hashes.testSet && Object.keys(a.metrics)[0] === Object.keys(b.metrics)[0];
}

/** Both results' cases, and for each of A's its place among B's. */
export function pairCases(a: AnyResult, b: AnyResult): { first: Cases; second: Cases; places: number[] } {
  const both = `${titleOf(a)} and ${titleOf(b)}`;
  if (a.hashes.testSet !== b.hashes.testSet)
    throw new InputError(`${both} were not tested on the same data, so they cannot be paired.`);
  if (!shareTestSet(a, b)) throw new InputError(`${both} have different metrics, so they cannot be paired.`);
  const [first, second] = [a, b].map(casesOf);
  const places = matchCases(first.cases, second.cases);
  if (!places) throw new InputError(`${both} do not list the same ${first.noun[1]}.`);
  return { first, second, places };
}

/** Macro F1's tallies number the classes as they turn up, and so differently for each system. */
function withSharedColumns(first: Cases, second: Cases): Cases[] {
  const sides = [first, second];
  if (sides.some(({ counts }) => counts?.formula !== FORMULAS.macroF1)) return sides;
  const answers = sides.flatMap(({ cases, counts }) =>
    cases.map(({ expected, predicted }, at) => {
      const marks = sum(counts?.rows[at] ?? []);
      // A row adds to its class, to the class of any answer, and once more if that is right.
      return { expected: expected[0], answer: [undefined, predicted[0], expected[0]][marks - 1] };
    }),
  );
  const rows = macroF1(answers).tallies?.rows;
  const { length } = first.cases;
  return sides.map((side, at) => ({
    ...side,
    counts: rows && { formula: FORMULAS.macroF1, rows: rows.slice(at * length, (at + 1) * length) },
  }));
}

function trustedCounts(result: AnyResult, { counts, noun }: Cases): Counts {
  const refuse = (cause: string) => new InputError(`${titleOf(result)} has no paired test: ${cause}.`);
  if (!hasTestScores(result)) throw refuse('its test clips have no labels');
  if (!counts?.rows.length) throw refuse(`it does not hold each ${noun[0]}’s part in its score`);
  if (contradiction(result, counts) !== undefined) throw refuse('its predictions do not give its score');
  return counts;
}

function agreementOf(units: { a: number[]; b: number[] }[], right: number): Pair['agreement'] {
  const count = (inA: boolean, inB: boolean) =>
    units.filter(({ a, b }) => (a[0] === right) === inA && (b[0] === right) === inB).length;
  const [onlyA, onlyB] = [count(true, false), count(false, true)];
  const mcNemarP = mcNemar(onlyA, onlyB);
  return { both: count(true, true), onlyA, onlyB, neither: count(false, false), mcNemarP };
}

export async function pairResults(a: AnyResult, b: AnyResult, job: Job = {}): Promise<Pair> {
  const { first, second, places } = pairCases(a, b);
  const [ownA, ownB] = withSharedColumns(first, second);
  const [countsA, countsB] = [trustedCounts(a, ownA), trustedCounts(b, ownB)];
  if (countsA.rows[0].length !== countsB.rows[0].length)
    throw new InputError(`${titleOf(a)} and ${titleOf(b)} were counted in different ways.`);
  const bySpeaker = a.bySpeaker || b.bySpeaker;
  const units = places.map((place, at) => ({
    a: countsA.rows[at],
    b: countsB.rows[place],
    group: bySpeaker ? (first.cases[at].speaker ?? second.cases[place].speaker) : undefined,
  }));
  const sample = pairedSample(units, countsA.formula, new Random('lots'));
  const areSpeakers = sample.groups < units.length;
  const { name, unit, lowerIsBetter } = headline(a);
  const agreement =
    isBinary(countsA) && isBinary(countsB) ? agreementOf(units, lowerIsBetter ? 0 : 1) : undefined;

  // With independent cases that are right or wrong, McNemar's is the exact permutation test.
  const permuted =
    agreement && !areSpeakers ? undefined : await permutationTest(sample, new Random('permutation'), job);
  let interval = differenceInterval(sample, new Random('bootstrap'));
  if (agreement) {
    const { onlyA, onlyB } = agreement;
    const [more, fewer] = lowerIsBetter ? [onlyB, onlyA] : [onlyA, onlyB];
    const [low, high] = pairedSharesInterval(more, fewer, units.length);
    interval = [Math.min(interval[0], low), Math.max(interval[1], high)];
  }

  const [sideA, sideB] = [a, b].map((result) => ({
    id: result.id,
    name: modelNameOf(result),
    value: headline(result).value,
  }));
  const [madeA, madeB] = [a, b].map(conditionsOf);
  return {
    a: sideA,
    b: sideB,
    measure: { name, unit, lowerIsBetter },
    difference: sideA.value - sideB.value,
    interval,
    p: permuted?.p ?? agreement?.mcNemarP ?? NaN,
    test: permuted ? (permuted.exact ? 'exact permutation' : 'permutation') : 'mcnemar',
    units: {
      count: sample.groups,
      name: areSpeakers ? plural(sample.groups, 'speaker') : plural(sample.groups, ...first.noun),
      areSpeakers,
    },
    agreement,
    differs: differing(madeA, madeB).map(
      (condition) => `${condition}: ${valueOf(madeA, condition)} against ${valueOf(madeB, condition)}`,
    ),
    keepsThresholds: countsA.formula === FORMULAS.halfTotal || a.details.kind === 'search',
  };
}

/** With other names for the two, by result id. */
export function named(pair: Pair, names: ReadonlyMap<string, string>): Pair {
  const [a, b] = [pair.a, pair.b].map((side) => ({ ...side, name: names.get(side.id) ?? side.name }));
  return { ...pair, a, b };
}
