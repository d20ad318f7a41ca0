import { mean, range } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { atLeastWilson } from './accuracy.ts';
import type { ScoredTrial } from './eer.ts';
import { type Interval, largeBootstrap, weightedSum } from './interval.ts';
import type { Tallies } from './tally.ts';

// Here `same` marks the trials to accept: bona fide speech, or the target speaker.

/** `accept` is the scores that mean bona fide. Lower ones are negated before they come here. */
export const asvspoofEerSignature = (accept: string) => `point:nearest|accept:${accept}|rules:asvspoof-2019`;

/** A trial's tally: missed, to accept, falsely accepted, to reject. */
function tallyOf(same: boolean, rejected: boolean): number[] {
  return same ? [Number(rejected), 1, 0, 0] : [0, 0, Number(!rejected), 1];
}

/** Lowest score first. Among equal scores ASVspoof rejects the trials to accept first. */
function ranked(trials: readonly ScoredTrial[]) {
  const scores = Float64Array.from(trials, ({ score }) => score);
  const order = range(trials.length).sort(
    (a, b) => scores[a] - scores[b] || Number(trials[b].same) - Number(trials[a].same),
  );
  return { order, same: Uint8Array.from(order, (at) => Number(trials[at].same)) };
}

/** From a cut with these sums, moves to the first cut at which the two rates are nearest. Trials below a cut are rejected. */
function nearestCut(same: Uint8Array, weightOf: (rank: number) => number, cut: number, sums: number[]) {
  const [, targets, , others] = sums;
  let [misses, , alarms] = sums;
  const gap = () => misses / targets - alarms / others;
  const move = (rank: number, by: number) => {
    if (same[rank]) misses += by * weightOf(rank);
    else alarms -= by * weightOf(rank);
  };
  while (gap() >= 0) move(--cut, -1);
  let gapBefore = gap();
  for (; gap() < 0; move(cut++, 1)) gapBefore = gap();
  if (-gapBefore <= gap()) move(--cut, -1);
  return { cut, value: 50 * (misses / targets + alarms / others) };
}

function equalPoint(same: Uint8Array) {
  const targets = same.reduce((total, flag) => total + flag, 0);
  return nearestCut(same, () => 1, 0, [0, targets, same.length - targets, same.length - targets]);
}

/**
 * The EER in percent as ASVspoof computes it: the mean of the two rates where they are nearest, with no
 * interpolation. NaN unless there are trials of both kinds. The tallies hold that threshold still.
 */
export function asvspoofEer(trials: readonly ScoredTrial[]): {
  value: number;
  threshold: number;
  tallies: Tallies;
} {
  const { order, same } = ranked(trials);
  const { cut, value } = equalPoint(same);
  const rows = new Array<number[]>(trials.length).fill([]);
  order.forEach((at, rank) => (rows[at] = tallyOf(trials[at].same, rank < cut)));
  const threshold = trials[order[Math.max(0, cut - 1)]]?.score ?? NaN;
  return { value, threshold, tallies: { formula: 'halfTotal', rows } };
}

/**
 * Of the mean of some sets' rates. Each resample finds its own thresholds, starting from the whole sample's. Trials of
 * one group are drawn together. Never narrower than Wilson's interval.
 */
export function meanEerInterval(
  sets: readonly (readonly (ScoredTrial & { group?: string })[])[],
  random: Random,
): Interval {
  const sorted = sets.map((trials) => {
    const { order, same } = ranked(trials);
    return { same, groups: order.map((at) => trials[at].group), ...equalPoint(same) };
  });
  const groups = sorted.flatMap((set) => set.groups);
  const interval = largeBootstrap(
    groups.length,
    random,
    groups.some(Boolean) ? groups : undefined,
    (all, lots) => {
      let end = 0;
      const statistics = sorted.map(({ same, cut }) => {
        const lotOf = all.subarray(end, (end += same.length));
        const columns = range(4).map(() => new Float64Array(lots));
        same.forEach((flag, rank) =>
          tallyOf(flag > 0, rank < cut).forEach((count, column) => (columns[column][lotOf[rank]] += count)),
        );
        return (counts: Int32Array) => {
          const sums = columns.map((column) => weightedSum(column, counts));
          return nearestCut(same, (rank) => counts[lotOf[rank]], cut, sums).value;
        };
      });
      return (counts) => mean(statistics.map((statistic) => statistic(counts)).filter(Number.isFinite));
    },
  );
  return atLeastWilson(interval, mean(sorted.map(({ value }) => value)), groups.length);
}

export function asvspoofEerInterval(trials: readonly ScoredTrial[], random: Random): Interval {
  return meanEerInterval([trials], random);
}
