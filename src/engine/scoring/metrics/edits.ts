/** What the error rates have in common. */
import { plural } from '../../../base/format.ts';
import { align, type EditCounts } from '../../../metrics/edits.ts';
import type { Metric } from '../../result.ts';
import type { Findings, ShownRow } from '../details.ts';
import type { ScoredRow } from '../scorer.ts';

const MOST_STEPS = 400;
const STEPS_BEFORE_AN_ERROR = 20;

export function errorRate(name: string, { errors, length }: EditCounts): Metric {
  return { name, unit: '%', lowerIsBetter: true, value: (100 * errors) / length };
}

/** Without those whose reference has no such tokens. */
export function definedRates(rates: Record<string, Metric>): Record<string, Metric> {
  return Object.fromEntries(
    Object.entries(rates).filter(([, { value }], at) => at === 0 || Number.isFinite(value)),
  );
}

export function editParts({ substitutions, deletions, insertions, length }: EditCounts): Findings {
  const parts = Object.entries({
    Substitutions: substitutions,
    Deletions: deletions,
    Insertions: insertions,
  });
  return { parts: parts.map(([name, amount]) => ({ name, amount, points: (100 * amount) / length })) };
}

export const errorCount = ({ tally }: ScoredRow) => tally[0];

function editVerdict({ tally: [errors, length] }: ScoredRow, token: string): string {
  return `${plural(errors, 'error')} in ${plural(length, token)}`;
}

/** Of a long row, the stretch from just before its first error. */
export function showEdits(
  row: ScoredRow,
  split: (text: string) => string[],
  token: string,
): Omit<ShownRow, 'id'> {
  const steps = align(split(row.expected), split(row.predicted));
  const verdict = editVerdict(row, token);
  if (steps.length <= MOST_STEPS) return { verdict, steps };
  const start = Math.max(0, steps.findIndex(({ kind }) => kind !== 'hit') - STEPS_BEFORE_AN_ERROR);
  return {
    verdict: `${verdict}, shown from ${token} ${start + 1}`,
    steps: steps.slice(start, start + MOST_STEPS),
  };
}
