/** Codec results as tables and curves, for a page or a terminal. */
import { groupBy } from '../../base/collections.ts';
import { formatCount } from '../../base/format.ts';
import { familyOf } from '../../engine/codec/bit-rate.ts';
import type { Application, CodecResult } from '../../engine/codec/details.ts';
import type { Measure } from '../../engine/result.ts';
import type { Point, Series } from '../widgets/chart.ts';
import { arrow, formatInterval, formatScore } from '../format.ts';
import type { Grid } from '../scoring/format.ts';

const WORST_FILES = 10;

export const formatKbps = (kbps: number) => String(Number(kbps.toPrecision(3)));
const heading = ({ name, lowerIsBetter }: Measure) =>
  `${name.replace(' distance', '')} ${arrow(lowerIsBetter)}`;

/** The results on each set of originals, by family and then by rising bit rate. */
export function byData(results: readonly CodecResult[]): CodecResult[][] {
  const kbpsOf = ({ details }: CodecResult) => details.bitRate?.kbps ?? Number.MAX_VALUE;
  return Array.from(groupBy(results, ({ hashes }) => hashes.testSet).values(), (same) =>
    [...familiesOf(same).values()].flatMap((family) => family.toSorted((a, b) => kbpsOf(a) - kbpsOf(b))),
  );
}

const familiesOf = (results: readonly CodecResult[]) =>
  groupBy(results, ({ system }) => familyOf(system.name));

function measuresOf(results: readonly CodecResult[]): [id: string, measure: Measure][] {
  return [...new Map(results.flatMap(({ metrics }) => Object.entries(metrics)))];
}

export function codecGrid(results: readonly CodecResult[]): Grid {
  const measures = measuresOf(results);
  return {
    columns: ['Codec', 'kbit/s', ...measures.map(([, measure]) => heading(measure))],
    rows: results.map(({ system, metrics, details: { bitRate } }) => ({
      cells: [
        system.name,
        bitRate ? formatKbps(bitRate.kbps) : '–',
        ...measures.map(([id, { unit }]) => formatScore(metrics[id]?.value, unit)),
      ],
    })),
  };
}

export function setGrid(result: CodecResult): Grid {
  const measures = measuresOf([result]);
  return {
    columns: ['Set', 'Files', ...measures.map(([, measure]) => heading(measure))],
    rows: result.details.sets.map(({ name, files, scores }) => ({
      cells: [name, formatCount(files), ...measures.map(([id, { unit }]) => formatScore(scores[id], unit))],
    })),
  };
}

/** By the first metric. */
export function worstGrid(result: CodecResult): Grid {
  const { predictions, details } = result;
  const measures = measuresOf([result]);
  const first = (row: number) => details.values[measures[0][0]]?.[row] ?? 0;
  const worst = [...predictions.keys()].sort((a, b) => first(b) - first(a)).slice(0, WORST_FILES);
  return {
    columns: ['File', ...measures.map(([, measure]) => heading(measure))],
    rows: worst.map((row) => ({
      cells: [
        predictions[row].id,
        ...measures.map(([id, { unit }]) => formatScore(details.values[id]?.[row], unit)),
      ],
    })),
  };
}

/** One for each recogniser or head. */
export function applicationGrids(results: readonly CodecResult[]): (Grid & { caption: string })[] {
  return results[0].details.applications.map(({ task, by, on, measure, original }, at) => {
    const { unit } = measure;
    const cellsOf = ({ value, interval }: Application['original']) => [
      formatScore(value, unit),
      interval ? formatInterval(interval, unit) : '–',
    ];
    const rows = results.flatMap(({ system, details }) =>
      details.applications.slice(at, at + 1).map(({ resynthesised, change }) => {
        const size = formatScore(Math.abs(change), unit).replace('%', ' points');
        return {
          cells: [
            system.name,
            ...cellsOf(resynthesised),
            change ? `${change < 0 ? '−' : '+'}${size}` : 'none',
          ],
        };
      }),
    );
    return {
      caption: `${task}, by ${by} (${on})`,
      columns: ['Audio', heading(measure), '95% interval', 'Change'],
      rows: [{ cells: ['Original', ...cellsOf(original), '–'], marked: true }, ...rows],
    };
  });
}

/** Each score against the bit rate, with a line for each family. A score needs two codecs with a bit rate. */
export function curvesOf(results: readonly CodecResult[]): { measure: Measure; series: Series[] }[] {
  const rated = results.filter(({ details }) => details.bitRate);
  if (rated.length < 2) return [];
  const curve = (measure: Measure, scoreOf: (result: CodecResult) => Application['original'] | undefined) => {
    const pointOf = (result: CodecResult): Point[] => {
      const [score, x] = [scoreOf(result), result.details.bitRate?.kbps];
      return score && x ? [{ x, y: score.value, interval: score.interval, name: result.system.name }] : [];
    };
    return {
      measure,
      series: Array.from(familiesOf(rated), ([name, own]) => ({ name, points: own.flatMap(pointOf) })),
    };
  };
  return [
    ...measuresOf(rated).map(([id, measure]) => curve(measure, ({ metrics }) => metrics[id])),
    ...rated[0].details.applications.map(({ task, measure }, at) =>
      curve(
        { ...measure, name: `${task}: ${measure.name}` },
        ({ details }) => details.applications[at]?.resynthesised,
      ),
    ),
  ].filter(({ series }) => series.flatMap(({ points }) => points).length > 1);
}

/** Each once, with the codecs that it concerns unless that is all of them. */
export function notesOf(results: readonly CodecResult[]): string[] {
  const all = results.flatMap(({ notes, system }) => notes.map((note) => ({ note, name: system.name })));
  return Array.from(
    groupBy(all, ({ note }) => note),
    ([note, same]) =>
      same.length < results.length ? `${same.map(({ name }) => name).join(', ')}. ${note}` : note,
  );
}
