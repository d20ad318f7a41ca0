import { chunks, mean } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { bleuScore } from './bleu.ts';
import { chrfScore } from './chrf.ts';
import { macroF1Score } from './f1.ts';
import { columnsByLot, largeBootstrap, weightedSums, type Interval } from './interval.ts';

/** A score, from the sums of some rows' counts. */
export type Formula = (sums: readonly number[]) => number;

/** A score as a function of counts that add up over rows. That is all that resampling and paired tests need. */
const formulas = {
  /** In percent: errors over words, or right answers over rows. */
  ratio: ([part, whole]) => (100 * part) / whole,
  /** A total over a count, in the total's unit. */
  mean: ([total, count]) => total / count,
  /** In percent, the mean of two ratios: misses and false alarms at one threshold. */
  halfTotal: ([misses, targets, alarms, others]) => 50 * (misses / targets + alarms / others),
  bleu: (sums) => bleuScore(sums, 'exp'),
  bleuFloor: (sums) => bleuScore(sums, 'floor'),
  bleuAddK: (sums) => bleuScore(sums, 'add-k'),
  bleuUnsmoothed: (sums) => bleuScore(sums, 'none'),
  /** chrF and chrF++. */
  chrf: chrfScore,
  macroF1: macroF1Score,
} satisfies Record<string, Formula>;

export const FORMULAS: Record<keyof typeof formulas, Formula> = formulas;

export const MOST_STRATA = 500;

export interface Tallies {
  formula: keyof typeof FORMULAS;
  /** One for each of a result's predictions, in their order. */
  rows: number[][];
  /** Each row's stratum, such as its language, counted from 0. Each is then scored alone, and they count the same. */
  strata?: number[];
}

/** Each stratum has columns of its own. One that a resample misses is left out of the mean. */
function layoutOf({ formula, rows, strata }: Tallies) {
  const own = rows[0].length;
  const width = own * (1 + (strata?.reduce((most, stratum) => Math.max(most, stratum), 0) ?? 0));
  const overStrata: Formula = (sums) => {
    const present = chunks(sums, own).filter((some) => some.some(Boolean));
    return mean(present.map((some) => FORMULAS[formula](some)));
  };
  return {
    width,
    firstOf: (row: number) => own * (strata?.[row] ?? 0),
    scoreOf: strata ? overStrata : FORMULAS[formula],
  };
}

/** As a formula of the plain sums of some rows, strata or not. */
export function plainTallies(tallies: Tallies): { formula: Formula; rows: number[][] } {
  if (!tallies.strata || tallies.rows.length === 0)
    return { formula: FORMULAS[tallies.formula], rows: tallies.rows };
  const { width, firstOf, scoreOf } = layoutOf(tallies);
  const zeros = new Array<number>(width).fill(0);
  return {
    formula: scoreOf,
    rows: tallies.rows.map((row, at) => zeros.toSpliced(firstOf(at), row.length, ...row)),
  };
}

/** The score of all rows together. */
export function tallyScore(tallies: Tallies): number {
  if (tallies.rows.length === 0) return NaN;
  const { width, firstOf, scoreOf } = layoutOf(tallies);
  const sums = new Array<number>(width).fill(0);
  tallies.rows.forEach((row, at) => {
    for (let column = 0, first = firstOf(at); column < row.length; column++)
      sums[first + column] += row[column];
  });
  return scoreOf(sums);
}

/** The score's 95% bootstrap interval. Rows that share one of `groups`, such as a speaker, are drawn together. */
export function tallyInterval(
  tallies: Tallies,
  random: Random,
  groups?: readonly (string | undefined)[],
): Interval {
  const { rows } = tallies;
  if (rows.length === 0) return [NaN, NaN];
  const { width, firstOf, scoreOf } = layoutOf(tallies);
  return largeBootstrap(rows.length, random, groups, (lotOf, lots) => {
    const columns = columnsByLot(rows, lotOf, lots, width, firstOf);
    return (counts) => scoreOf(weightedSums(columns, counts));
  });
}
