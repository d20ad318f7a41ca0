import { plural } from '../base/format.ts';
import type { Measure, Result } from '../engine/result.ts';

/** Three figures, so that 5.41% and a correlation of 0.934 keep what tells them from their neighbours. */
function figures(value: number, unit: string): string {
  const size = Math.abs(value);
  if (unit === '') return size >= 100 ? value.toFixed(0) : value.toPrecision(3);
  return value.toFixed(size >= 9.995 || size < 0.005 ? 1 : 2);
}

/** A head that has diverged is given the worst number that JSON can hold. */
export function isScore(value: number): boolean {
  return Math.abs(value) < Number.MAX_VALUE;
}

export function formatScore(value: number | null | undefined, unit = ''): string {
  if (typeof value !== 'number' || !isScore(value)) return '–';
  return `${figures(value, unit)}${unit === '%' || unit === '' ? '' : ' '}${unit}`;
}

export function formatInterval([low, high]: [number, number], unit: string): string {
  return `${formatScore(low, unit).replace(unit, '').trim()} to ${formatScore(high, unit)}`;
}

/** "1e-3", "2.5e-4". */
export function formatRate(lr: number): string {
  return Number(lr.toPrecision(3)).toExponential().replace('e+0', '');
}

export function formatShare(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}

/** "Word error rate" loses its capital. BLEU and chrF keep theirs. */
export function inSentence(name: string): string {
  return name.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase());
}

export function direction({ lowerIsBetter }: Measure): string {
  return `${lowerIsBetter ? 'lower' : 'higher'} is better`;
}

/** Points to better. */
export const arrow = (lowerIsBetter: boolean) => (lowerIsBetter ? '↓' : '↑');

/** "Word error rate (%), lower is better". */
export function axisLabel(measure: Measure): string {
  return `${measure.name}${measure.unit && ` (${measure.unit})`}, ${direction(measure)}`;
}

/** What a result's `chance` is called. */
export function chanceName({ details }: Pick<Result, 'details'>): string {
  return details.kind === 'sounds' ? 'Unprocessed input' : 'Chance';
}

export function bestScore(scores: readonly number[], { lowerIsBetter }: Measure): number {
  return (lowerIsBetter ? Math.min : Math.max)(...scores.filter(Number.isFinite));
}

/** What the test score was measured on. */
export function testedOn({ details, folds, predictions, tallies }: Result): string {
  if (details.kind === 'verification') return plural(details.trials.length, 'trial');
  if (details.kind === 'diarization') return plural(details.recordings.length, 'recording');
  if (details.kind === 'search')
    return `${plural(details.queries.length, 'query', 'queries')} in ${plural(details.documents.length, 'document')}`;
  if (folds) return `mean of ${plural(folds.length, 'fold')}`;
  // A clip that is scored apart, such as a dialect's, adds nothing to the headline's tallies.
  return plural((tallies?.rows.filter((row) => row.some(Boolean)) ?? predictions).length, 'clip');
}
