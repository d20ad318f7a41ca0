import { groupBy, sum } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import type { Prediction } from '../../engine/result.ts';

/** What became of one class's test clips. */
export interface ConfusionRow {
  expected: string;
  clips: number;
  correct: number;
  /** By predicted class. Sparse, since there may be thousands of classes. */
  counts: Map<string, number>;
}

/** One row for each of `classes`, then for any other class that the predictions expect. */
export function confusionRows(predictions: readonly Prediction[], slot: number, classes: readonly string[]) {
  const groups = groupBy(predictions, (prediction) => prediction.expected[slot]);
  return [...new Set([...classes, ...groups.keys()])].map((expected): ConfusionRow => {
    const answers = groupBy(groups.get(expected) ?? [], (prediction) => prediction.predicted[slot]);
    const counts = new Map([...answers].map(([predicted, clips]) => [predicted, clips.length]));
    return { expected, clips: sum(counts.values()), correct: counts.get(expected) ?? 0, counts };
  });
}

/** Every kind of mistake, commonest first. */
export function mistakes(rows: readonly ConfusionRow[]) {
  return rows
    .flatMap(({ expected, clips, counts }) =>
      [...counts].map(([predicted, count]) => ({ expected, predicted, count, clips })),
    )
    .filter(({ expected, predicted }) => expected !== predicted)
    .sort((a, b) => b.count - a.count || compareText(a.expected, b.expected));
}

/** The classes with a mistake, from the smallest share right. */
export function hardestClasses(rows: readonly ConfusionRow[]): ConfusionRow[] {
  return rows
    .filter((row) => row.correct < row.clips)
    .sort((a, b) => a.correct / a.clips - b.correct / b.clips || b.clips - a.clips);
}
