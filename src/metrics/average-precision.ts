/** Average precision as scikit-learn has it: each threshold's precision, weighted by the recall that it adds. */
import { mean, range, sum } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { eachOnce, largeBootstrap, type Interval } from './interval.ts';

/** The scores of what should be found, and of all else. */
export interface Ranked {
  positives: Float32Array;
  negatives: Float32Array;
}

const BINS = 128;

/** In percent, from counts of positives and negatives for each score, the highest first. NaN without a positive. */
export function precisionOfCounts(counts: Iterable<readonly [number, number]>): number {
  let [found, taken, total] = [0, 0, 0];
  for (const [positives, negatives] of counts) {
    found += positives;
    taken += positives + negatives;
    if (positives > 0) total += (positives * found) / taken;
  }
  return (100 * total) / found;
}

function sorted(units: readonly Ranked[], side: keyof Ranked): Float32Array {
  const all = new Float32Array(sum(units.map((unit) => unit[side].length)));
  units.reduce((at, unit) => (all.set(unit[side], at), at + unit[side].length), 0);
  return all.sort();
}

/** Of all the units' scores together. NaN if a score is. */
export function averagePrecision(units: readonly Ranked[]): number {
  const [positives, negatives] = [sorted(units, 'positives'), sorted(units, 'negatives')];
  if ([positives, negatives].some((scores) => Number.isNaN(scores.at(-1)))) return NaN;
  function* counts() {
    for (let [p, n] = [positives.length, negatives.length]; p > 0;) {
      const [score, firstP, firstN] = [positives[p - 1], p, n];
      while (p > 0 && positives[p - 1] === score) p--;
      while (n > 0 && negatives[n - 1] >= score) n--;
      yield [firstP - p, firstN - n] as const;
    }
  }
  return precisionOfCounts(counts());
}

/** How many of the falling `edges` lie above a score. */
function binOf(edges: readonly number[], score: number): number {
  let bin = 0;
  for (let step = BINS / 2; step >= 1; step /= 2) if (edges[bin + step - 1] > score) bin += step;
  return bin;
}

/**
 * The plain mean of the sets' average precisions, and its interval. Units that share a group are drawn together. A
 * resample takes scores in bins of equal recall, so it costs the same for any number; the bins' small bias is taken out.
 */
export function meanAveragePrecision(
  sets: readonly (readonly (Ranked & { group?: string })[])[],
  random: Random,
): { value: number; interval: Interval } {
  const value = mean(sets.map(averagePrecision));
  const groups = sets.flat().map(({ group }) => group);
  const interval = largeBootstrap(groups.length, random, groups, (lotOf, lots) => {
    let row = 0;
    const histograms = sets.map((units) => {
      const positives = sorted(units, 'positives');
      const edges = range(BINS).map(
        (bin) => positives[Math.floor((1 - (bin + 1) / BINS) * positives.length)],
      );
      const counts = new Float64Array(lots * 2 * BINS);
      for (const unit of units) {
        const first = lotOf[row++] * 2 * BINS;
        for (const score of unit.positives) counts[first + 2 * binOf(edges, score)]++;
        for (const score of unit.negatives)
          if (score >= positives[0]) counts[first + 2 * binOf(edges, score) + 1]++;
      }
      return counts;
    });
    const binned = (draws: Int32Array) => {
      const each = histograms.map((counts) => {
        const totals = new Float64Array(2 * BINS);
        draws.forEach((times, lot) => {
          if (times > 0) for (let i = 0; i < 2 * BINS; i++) totals[i] += times * counts[lot * 2 * BINS + i];
        });
        return precisionOfCounts(range(BINS).map((bin) => [totals[2 * bin], totals[2 * bin + 1]] as const));
      });
      return mean(each);
    };
    const bias = binned(eachOnce(lots)) - value;
    return (draws) => Math.min(100, binned(draws) - bias);
  });
  return { value, interval };
}
