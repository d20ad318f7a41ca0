import { groupBy, sum } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { ratioInterval, Z_95, type Interval } from './interval.ts';

export interface Outcome {
  right: boolean;
  /** How much this clip counts towards the score. */
  weight: number;
  speaker?: string;
}

/** In percent. */
export function accuracy(outcomes: readonly Outcome[]): number {
  return (
    (100 * sum(outcomes.map(({ right, weight }) => (right ? weight : 0)))) /
    sum(outcomes.map(({ weight }) => weight))
  );
}

/** Wilson's 95% interval for a share of `count` trials. */
export function wilsonInterval(share: number, count: number): Interval {
  const pull = Z_95 ** 2 / count;
  const centre = share + pull / 2;
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4);
  return [Math.max(0, (centre - reach) / (1 + pull)), Math.min(1, (centre + reach) / (1 + pull))];
}

/** A bootstrap collapses to a point when all is right or there is one speaker, so it is widened to Wilson's. */
export function atLeastWilson([low, high]: Interval, percent: number, count: number): Interval {
  const [wilsonLow, wilsonHigh] = wilsonInterval(percent / 100, count);
  return [Math.min(low, 100 * wilsonLow), Math.max(high, 100 * wilsonHigh)];
}

/** A 95% bootstrap interval in percent, resampling speakers or clips. */
export function accuracyInterval(outcomes: readonly Outcome[], bySpeaker: boolean, random: Random): Interval {
  const groups = bySpeaker
    ? [...groupBy(outcomes, (outcome) => outcome.speaker).values()]
    : outcomes.map((one) => [one]);
  const units = groups.map((group) => {
    const whole = sum(group.map(({ weight }) => weight));
    return { part: (accuracy(group) / 100) * whole, whole };
  });
  return atLeastWilson(ratioInterval(units, random), accuracy(outcomes), outcomes.length);
}
