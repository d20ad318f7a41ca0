/** How the clips of a map are told apart by one column. */
import { groupBy, range } from '../../../base/collections.ts';
import { naturalOrder } from '../../../base/files.ts';
import type { Geometry } from '../../../engine/layers/geometry.ts';
import { extent, seriesStyle } from '../../../report/widgets/chart.ts';

export interface Mark {
  colour: string;
  /** A path within a circle of radius 1.4. */
  shape: string;
  hollow: boolean;
}

export interface Colouring {
  values: (string | null)[];
  marks: Mark[];
  /** In the order that people sort them. */
  legend: { value: string; mark: Mark }[];
  /** Set for a column of numbers, whose legend is only its two ends. */
  isScale: boolean;
}

const CIRCLE = 'M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0';
const SHAPES = [CIRCLE, 'M-.9-.9H.9V.9H-.9Z', 'M0-1.3 1.2.9H-1.2Z', 'M0-1.3 1.3 0 0 1.3-1.3 0Z'];
const COLOURS = 6;
/** A column of numbers with no more values than this is one of classes, such as digits. */
const MOST_NUMBERED_CLASSES = 12;
const UNLABELLED: Mark = { colour: 'var(--line-strong)', shape: CIRCLE, hollow: true };

function markOf(index: number): Mark {
  const round = Math.floor(index / COLOURS);
  const shape = SHAPES[(round + Math.floor(round / SHAPES.length)) % SHAPES.length];
  return { colour: seriesStyle(index).colour, shape, hollow: round % 2 === 1 };
}

const scaleMark = (share: number): Mark => ({
  colour: `color-mix(in oklab, var(--series-2) ${(100 * share).toFixed(0)}%, var(--series-5))`,
  shape: CIRCLE,
  hollow: false,
});

export function colouringOf({ clips, columns }: Geometry, column: string): Colouring {
  const values = clips.map(({ labels }) => labels[columns.indexOf(column)] ?? null);
  const distinct = [...new Set(values)].filter((value) => value !== null).sort(naturalOrder);
  const numberOf = (value: string) => Number(value.replace(',', '.'));
  const isScale = distinct.length > MOST_NUMBERED_CLASSES && distinct.map(numberOf).every(Number.isFinite);
  const [low, high] = extent(distinct.map(numberOf));
  const marks = new Map<string | null, Mark>(
    distinct.map((value, index) => [
      value,
      isScale ? scaleMark((numberOf(value) - low) / (high - low) || 0) : markOf(index),
    ]),
  );
  const ends = [low, high].map((end, share) => ({ value: String(end), mark: scaleMark(share) }));
  return {
    values,
    marks: values.map((value) => marks.get(value) ?? UNLABELLED),
    legend: isScale ? ends : distinct.map((value, index) => ({ value, mark: markOf(index) })),
    isScale,
  };
}

/** For each layer, the percentage of clips whose nearest neighbour has the same value; and what chance would give. */
export function agreement({ layers }: Geometry, { values }: Colouring): { layers: number[]; chance: number } {
  const labelled = range(values.length).filter((clip) => values[clip] !== null);
  const percentOf = (count: number) => (100 * count) / labelled.length;
  const pairs = [...groupBy(labelled, (clip) => values[clip]).values()].reduce(
    (total, { length }) => total + length * (length - 1),
    0,
  );
  return {
    layers: layers.map(({ nearest }) =>
      percentOf(labelled.filter((clip) => values[nearest[clip]] === values[clip]).length),
    ),
    chance: percentOf(pairs / (values.length - 1)),
  };
}
