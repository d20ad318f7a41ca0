import { mean, sum } from '../base/collections.ts';

/** The deviation is the sample's. */
export interface Spread {
  mean: number;
  deviation: number;
}

/** Of several values. */
export function spreadOf(values: readonly number[]): Spread | undefined {
  if (values.length < 2) return undefined;
  const centre = mean(values);
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return { mean: centre, deviation: Math.sqrt(squares / (values.length - 1)) };
}
