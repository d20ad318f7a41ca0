/** Whether two systems that were scored on the same units differ by more than the choice of units explains. */
import { range } from '../base/collections.ts';
import { Stage, type Job } from '../base/job.ts';
import type { Random } from '../base/random.ts';
import {
  bootstrap,
  columnsByLot,
  dealLots,
  eachOnce,
  weightedSum,
  weightedSums,
  Z_95,
  type Interval,
} from './interval.ts';
import type { Formula } from './tally.ts';

export interface PairedUnit {
  a: readonly number[];
  b: readonly number[];
  /** Units of one group are resampled and exchanged together. */
  group?: string;
}

/** Each system's tallies as columns, with a row for each lot: a group, or several where there are very many. */
export interface PairedSample {
  a: Float64Array[];
  b: Float64Array[];
  lots: number;
  groups: number;
  formula: Formula;
}

export const PERMUTATIONS = 9999;
/** Up to this many lots that differ, every way to exchange them is tried. */
const MOST_ENUMERATED = 16;
/** Past this many groups, they are dealt into lots. The test keeps its level, and the interval's width moves by 1%. */
const MOST_LOTS = 4096;

export function pairedSample(units: readonly PairedUnit[], formula: Formula, random: Random): PairedSample {
  const { lotOf, lots, groups } = dealLots(
    units.length,
    units.map(({ group }) => group),
    MOST_LOTS,
    random,
  );
  const columnsOf = (side: 'a' | 'b') =>
    columnsByLot(
      units.map((unit) => unit[side]),
      lotOf,
      lots,
    );
  return { a: columnsOf('a'), b: columnsOf('b'), lots, groups, formula };
}

/** The 95% percentile bootstrap interval of A's score less B's. Both are scored on each resample. */
export function differenceInterval({ a, b, lots, formula }: PairedSample, random: Random): Interval {
  const difference = (counts: Int32Array) =>
    formula(weightedSums(a, counts)) - formula(weightedSums(b, counts));
  return bootstrap(new Array<object>(lots).fill({}), difference, random);
}

/** Two-sided: how often exchanging the two systems' outputs, group by group, gives a difference at least as large. */
export async function permutationTest(
  { a, b, lots, formula }: PairedSample,
  random: Random,
  job: Job = {},
): Promise<{ p: number; exact: boolean }> {
  const [sumsA, sumsB] = [a, b].map((columns) => weightedSums(columns, eachOnce(lots)));
  // Exchanging a lot on which the two agree changes nothing.
  const differing = range(lots).filter((row) => a.some((column, at) => column[row] !== b[at][row]));
  const gaps = a.map((column, at) => {
    const gap = Float64Array.from(differing, (row) => b[at][row] - column[row]);
    return gap.some(Boolean) ? gap : new Float64Array();
  });
  const exchanged = new Int32Array(differing.length);
  const distance = () => {
    const moved = gaps.map((gap) => weightedSum(gap, exchanged));
    const scoreA = formula(sumsA.map((total, at) => total + moved[at]));
    return Math.abs(scoreA - formula(sumsB.map((total, at) => total - moved[at])));
  };
  // Less a margin for rounding, so that a tie counts.
  const observed = distance() - 1e-10 * (Math.abs(formula(sumsA)) + Math.abs(formula(sumsB)));

  const exact = differing.length <= MOST_ENUMERATED;
  const rounds = exact ? 2 ** differing.length : PERMUTATIONS;
  const stage = new Stage(job, 'Testing the difference', rounds, 'steps');
  let extreme = 0;
  for (let round = 0; round < rounds; round++) {
    for (let at = 0, bits = round; at < exchanged.length; at++) {
      if (!exact && (at & 31) === 0) bits = (random.next() * 2 ** 32) | 0;
      exchanged[at] = (bits >>> (at & 31)) & 1;
    }
    if (!(distance() < observed)) extreme++;
    if (round % 256 === 255) await stage.advance(256);
  }
  return { p: exact ? extreme / rounds : (extreme + 1) / (rounds + 1), exact };
}

/** McNemar's exact two-sided test, from the counts of units that only one of the two has right. */
export function mcNemar(onlyA: number, onlyB: number): number {
  const [count, fewer] = [onlyA + onlyB, Math.min(onlyA, onlyB)];
  // The binomial's terms would underflow, so the tail is kept as a multiple of its last term.
  let logLast = -count * Math.LN2;
  let multiple = 1;
  for (let k = 1; k <= fewer; k++) {
    const growth = (count - k + 1) / k;
    logLast += Math.log(growth);
    multiple = 1 + multiple / growth;
  }
  return Math.min(1, 2 * multiple * Math.exp(logLast));
}

/** Bonett and Price's 95% interval for a difference of paired shares, in percent. It never collapses to a point. */
export function pairedSharesInterval(onlyA: number, onlyB: number, count: number): Interval {
  const [shareA, shareB] = [onlyA, onlyB].map((only) => (only + 1) / (count + 2));
  const centre = shareA - shareB;
  const reach = Z_95 * Math.sqrt((shareA + shareB - centre ** 2) / (count + 2));
  return [100 * Math.max(-1, centre - reach), 100 * Math.min(1, centre + reach)];
}
