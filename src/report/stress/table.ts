/** Curves in words and cells. */
import { groupBy } from '../../base/collections.ts';
import { writeColumns } from '../../base/csv.ts';
import { formatBytes, formatCount, formatDuration, plural } from '../../base/format.ts';
import { conditionId, conditionName, inOrder, type Condition } from '../../engine/stress/conditions.ts';
import type { Curve, Point } from '../../engine/stress/curve.ts';
import type { StressPlan } from '../../engine/stress/run.ts';
import { formatInterval, formatScore } from '../format.ts';

/** Curves share a chart if they share a measure. */
export function chartsOf(curves: Curve[]): Curve[][] {
  return [...groupBy(curves, ({ measure }) => `${measure.name} ${measure.unit}`).values()];
}

export const conditionsIn = (curves: Curve[]): Condition[] => inOrder(curves.flatMap(({ points }) => points));

export function pointAt({ points }: Curve, condition: Condition): Point | undefined {
  return points.find((point) => conditionId(point) === conditionId(condition));
}

/** "a seeded sample of 200 of 2,620 clips". */
function sampleInWords({ count, total, noun }: Curve['test']): string {
  return count < total
    ? `a seeded sample of ${formatCount(count)} of ${plural(total, noun)}`
    : `all ${plural(total, noun)}`;
}

export function settingInWords({
  test,
  degradation: { noise, noiseHash, seed, overlapPercent },
}: Curve): string {
  const overlap = overlapPercent < 100 ? `; overlap in ${overlapPercent}% of a clip` : '';
  return `${test.name}, ${sampleInWords(test)}; ${noise === noiseHash ? `${noise} noise` : `noise from ${noise}`}${overlap}; seed ${seed}`;
}

export function costInWords(
  { test, conditions, passes, audioSeconds, bytes, seconds }: StressPlan,
  exported = false,
) {
  const audio = `${formatDuration(audioSeconds)} of audio`;
  const rest = exported
    ? `About ${audio}, in ${formatBytes(bytes)}.`
    : seconds === undefined
      ? `${plural(passes, 'request')}, with about ${audio}.`
      : `About ${audio}. Estimated time: ${formatDuration(seconds)}.`;
  return `${plural(conditions.length, 'condition')} on ${sampleInWords(test)}. ${rest}`;
}

/** Each subject's name, with as much more as tells it from the others. */
export function namesOf(curves: Curve[]): string[] {
  const traits = ({ test, degradation, signature, subject, id }: Curve) => [
    test.name,
    degradation.noise,
    plural(test.count, test.noun),
    `seed ${degradation.seed}`,
    `${degradation.overlapPercent}% overlap`,
    signature,
    subject.hash.slice(0, 6),
    id.slice(0, 6),
  ];
  return curves.map((curve) => {
    let alike = curves.filter(({ subject }) => subject.name === curve.subject.name);
    const telling = traits(curve).filter((trait, at) => {
      const before = alike.length;
      alike = alike.filter((other) => traits(other)[at] === trait);
      return alike.length < before;
    });
    return telling.length > 0 ? `${curve.subject.name} (${telling.join(', ')})` : curve.subject.name;
  });
}

/** What the reader of one chart must know. */
export function cautionsOf(curves: Curve[]): string[] {
  const names = namesOf(curves);
  const differ = (of: (curve: Curve) => unknown) =>
    new Set(curves.map((one) => JSON.stringify(of(one)))).size > 1;
  const differences = [
    differ(({ test }) => test.hash) && 'test set or sample',
    differ(({ degradation }) => degradation) && 'noise, overlap or seed',
    differ(({ signature }) => signature) && 'rules of scoring',
  ].filter(Boolean);
  const failed = curves.flatMap(({ points }, at) => {
    const own = points
      .filter(({ failures }) => failures)
      .map((point) => `${point.failures} under ${conditionId(point)}`);
    return own.length > 0
      ? `${names[at]} has rows with no reply or verdict, which count as wrong: ${own.join(', ')}.`
      : [];
  });
  return [
    ...(differences.length > 0
      ? [`These curves differ in their ${differences.join(', and in their ')}.`]
      : []),
    ...failed,
  ];
}

/** A row for each condition, and a column for each curve. */
export function scoreTable(curves: Curve[]): { columns: string[]; rows: string[][] } {
  const { unit } = curves[0].measure;
  const cell = (point?: Point) =>
    `${formatScore(point?.value, unit)}${point?.interval ? ` (${formatInterval(point.interval, unit)})` : ''}`;
  return {
    columns: ['Condition', ...namesOf(curves)],
    rows: conditionsIn(curves).map((condition) => [
      conditionName(condition),
      ...curves.map((curve) => cell(pointAt(curve, condition))),
    ]),
  };
}

export function curvesCsv(curves: Curve[]): string {
  const rows = curves.flatMap((curve) =>
    curve.points.map((point) => ({ ...curve, point, clean: curve.points[0].value })),
  );
  return writeColumns(rows, [
    ['curve', ({ id }) => id],
    ['subject', ({ subject }) => subject.name],
    ['test_set', ({ test }) => test.name],
    ['scored', ({ test }) => test.count],
    ['condition', ({ point }) => point.kind],
    ['level', ({ point }) => ('level' in point ? point.level : null)],
    ['metric', ({ measure }) => measure.name],
    ['value', ({ point }) => point.value],
    ['low', ({ point }) => point.interval?.[0] ?? null],
    ['high', ({ point }) => point.interval?.[1] ?? null],
    ['change', ({ point, clean }) => (point.value === null || clean === null ? null : point.value - clean)],
    ['failures', ({ point }) => point.failures ?? 0],
    ['noise', ({ degradation }) => degradation.noise],
    ['overlap_percent', ({ degradation }) => degradation.overlapPercent],
    ['seed', ({ degradation }) => degradation.seed],
    ['signature', ({ signature }) => signature],
  ]);
}
