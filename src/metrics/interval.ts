import type { Random } from '../base/random.ts';

export const RESAMPLES = 2000;
/** The normal deviate that leaves 2.5% above it. */
export const Z_95 = 1.959964;

export type Interval = [low: number, high: number];

/** A statistic of a resample, from how often each unit was drawn. NaN where that resample has none. */
export type Statistic = (counts: Int32Array) => number;

/** Every unit once: the sample itself. */
export function eachOnce(units: number): Int32Array {
  return new Int32Array(units).fill(1);
}

/** A unit without a group is its own. So is each unit of an only group, which would give a point. */
function numberGroups(units: readonly { group?: string }[]): [groupOf: Int32Array, groups: number] {
  const numbers = new Map<string | number, number>();
  const groupOf = Int32Array.from(units, ({ group }, index) => {
    const number = numbers.get(group ?? index) ?? numbers.size;
    numbers.set(group ?? index, number);
    return number;
  });
  return numbers.size > 1 ? [groupOf, numbers.size] : [groupOf.map((_, index) => index), units.length];
}

/** The 95% percentile bootstrap interval of any statistic. Units of one group are drawn together. */
export function bootstrap<Unit extends object>(
  units: readonly (Unit & { group?: string })[],
  statistic: Statistic,
  random: Random,
): Interval {
  const [groupOf, groups] = numberGroups(units);
  const draws = new Int32Array(groups);
  const counts = new Int32Array(units.length);
  const resample = () => {
    random.countDraws(draws);
    if (groups === units.length) return statistic(draws);
    for (let unit = 0; unit < counts.length; unit++) counts[unit] = draws[groupOf[unit]];
    return statistic(counts);
  };
  const values = Float64Array.from({ length: RESAMPLES }, resample).filter(Number.isFinite).sort();
  if (values.length === 0) return [NaN, NaN];
  return [values[Math.floor(0.025 * values.length)], values[Math.ceil(0.975 * values.length) - 1]];
}

/** Each row's lot: its group or, past `most` groups, one that the group is dealt to at random. */
export function dealLots(
  rows: number,
  groups: readonly (string | undefined)[] | undefined,
  most: number,
  random: Random,
): { lotOf: Int32Array; lots: number; groups: number } {
  const [groupOf, count] = groups
    ? numberGroups(groups.map((group) => ({ group })))
    : [new Int32Array(rows).map((_, row) => row), rows];
  const lots = Math.min(count, most);
  const dealt = new Int32Array(count).map((_, group) => (count > lots ? random.below(lots) : group));
  return { lotOf: groupOf.map((group) => dealt[group]), lots, groups: count };
}

/** For each of `width` columns, its sum in each lot. A row's counts go to the columns from `firstOf` it. */
export function columnsByLot(
  rows: readonly (readonly number[])[],
  lotOf: Int32Array,
  lots: number,
  width = rows[0].length,
  firstOf: (row: number) => number = () => 0,
): Float64Array[] {
  const columns = Array.from({ length: width }, () => new Float64Array(lots));
  rows.forEach((row, at) => {
    for (let column = 0, first = firstOf(at); column < row.length; column++)
      columns[first + column][lotOf[at]] += row[column];
  });
  return columns;
}

const MOST_LOTS = 1024;

/**
 * A bootstrap whose resamples cost the same for any number of rows. Past 1,024 rows or groups, they are dealt at
 * random into that many lots, and lots are drawn. A sum varies as much either way, and the interval's width moves
 * by about 2%. `statisticOf` gets each row's lot, and gives the statistic of the lots' counts.
 */
export function largeBootstrap(
  rows: number,
  random: Random,
  groups: readonly (string | undefined)[] | undefined,
  statisticOf: (lotOf: Int32Array, lots: number) => Statistic,
): Interval {
  const { lotOf, lots } = dealLots(rows, groups, MOST_LOTS, random);
  return bootstrap(new Array<object>(lots).fill({}), statisticOf(lotOf, lots), random);
}

export function weightedSum(values: Float64Array, counts: Int32Array): number {
  let total = 0;
  for (let unit = 0; unit < values.length; unit++) total += counts[unit] * values[unit];
  return total;
}

/** Each column's {@link weightedSum}. Two sums at once take little longer than one, which waits on its own additions. */
export function weightedSums(columns: readonly Float64Array[], counts: Int32Array): number[] {
  const sums: number[] = [];
  for (let at = 0; at + 1 < columns.length; at += 2) {
    const first = columns[at], second = columns[at + 1]; // prettier-ignore
    let one = 0, other = 0; // prettier-ignore
    for (let unit = 0; unit < counts.length; unit++) {
      const count = counts[unit];
      one += count * first[unit];
      other += count * second[unit];
    }
    sums.push(one, other);
  }
  if (columns.length % 2 === 1) sums.push(weightedSum(columns[columns.length - 1], counts));
  return sums;
}

/** The interval of sum(part) / sum(whole), in percent. */
export function ratioInterval(
  units: readonly { part: number; whole: number; group?: string }[],
  random: Random,
): Interval {
  const parts = Float64Array.from(units, (unit) => unit.part);
  const wholes = Float64Array.from(units, (unit) => unit.whole);
  return bootstrap(
    units,
    (counts) => 100 * (weightedSum(parts, counts) / weightedSum(wholes, counts)),
    random,
  );
}
