/** Models across tables: an axis for each task and dataset. */
import { groupBy } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { measureOf, type Board } from '../../engine/compare/boards.ts';
import { isOwn, type Entry } from '../../engine/compare/entries.ts';
import { seriesStyle } from '../widgets/chart.ts';
import { formatScore } from '../format.ts';
import {
  dot,
  fitted,
  label,
  legend,
  line,
  path,
  STRONG,
  widthOfText,
  type Figure,
  type Shape,
} from './figure.ts';

export const MOST_ON_RADAR = 6;
const [LEAST_AXES, MOST_AXES] = [3, 12];
/** Where each axis has its table's worst score, as a share of the radius. */
const INNER = 0.3;
const LABEL_HEIGHT = 52;

/** A system's hash may cover its answers, so across test sets it goes by its name. */
const identityOf = (entry: Entry) => (isOwn(entry) && entry.path === undefined ? entry.name : entry.key);

/** Of tables with one title, the one with the most results. */
const axesOf = (boards: readonly Board[]) =>
  [...groupBy(boards, ({ title }) => title).values()].map(([first]) => first);

export interface Contender {
  identity: string;
  name: string;
}

/** The models that are in several tables: one's own first, and then those in the most. */
export function contendersOf(boards: readonly Board[]): Contender[] {
  const entries = axesOf(boards).flatMap((board) => board.entries);
  return [...groupBy(entries, identityOf)]
    .filter(([, own]) => own.length > 1)
    .sort(([, a], [, b]) => Number(isOwn(b[0])) - Number(isOwn(a[0])) || b.length - a.length)
    .map(([identity, [first]]) => ({
      identity,
      name: isOwn(first) ? first.name : `${first.name} (published)`,
    }));
}

export function radarFigure(boards: readonly Board[], shown: Contender[], width: number): Figure | undefined {
  const entryIn = ({ entries }: Board, { identity }: Contender) =>
    entries.find((entry) => identityOf(entry) === identity);
  const tested = axesOf(boards).filter((board) => shown.some((one) => entryIn(board, one)));
  if (tested.length < LEAST_AXES) return undefined;
  const axes = tested.slice(0, MOST_AXES);
  const radius = Math.min(150, 0.22 * width);
  const [middle, centre] = [width / 2, LABEL_HEIGHT + radius + 4];
  const angleOf = (axis: number) => (2 * Math.PI * axis) / axes.length;
  const pointAt = (axis: number, share: number): [number, number] => [
    middle + share * radius * Math.sin(angleOf(axis)),
    centre - share * radius * Math.cos(angleOf(axis)),
  ];
  const endsOf = ({ entries }: Board) => [entries[entries.length - 1].score, entries[0].score];
  const ring = (share: number) => axes.map((_, axis) => pointAt(axis, share));

  const names = axes.flatMap((board, axis) => {
    const [x, y] = pointAt(axis, 1 + 10 / radius);
    const anchor = Math.abs(x - middle) < 1 ? 'middle' : x > middle ? 'start' : 'end';
    const room = anchor === 'middle' ? Math.min(width, 260) : Math.min(x, width - x);
    const top = y - 15 - 18 * Math.cos(angleOf(axis));
    const [worst, best] = endsOf(board);
    // Where there is little room, the label says more than the task.
    const question =
      widthOfText(board.question) > room ? board.question.replace(/^[^(]*\((.+)\)$/s, '$1') : board.question;
    const { unit } = measureOf(board);
    const span = `${worst === best ? '' : `${formatScore(worst, unit)} → `}${formatScore(best, unit)}`;
    return [
      label(x, top, fitted(question, room), anchor, STRONG),
      label(x, top + 15, fitted([board.dataName, ...board.differs].join('; '), room), anchor),
      label(x, top + 30, span, anchor),
    ].map((shape) => ({ ...shape, tip: [board.title, ...board.differs].join('; ') }));
  });

  const styled = shown.map((one, index) => ({ ...one, ...seriesStyle(index) }));
  const outlines = styled.flatMap((one): Shape[] => {
    const corners = axes.map((board, axis) => {
      const entry = entryIn(board, one);
      if (!entry) return undefined;
      const [worst, best] = endsOf(board);
      const share = worst === best ? 1 : (entry.score - worst) / (best - worst);
      const tip = `${one.name}: ${formatScore(entry.score, measureOf(board).unit)}`;
      return { point: pointAt(axis, INNER + (1 - INNER) * share), tip };
    });
    const known = corners.filter((corner) => corner !== undefined);
    const stroke = { stroke: one.colour, 'stroke-width': 2, 'stroke-dasharray': one.dash };
    const sides = corners.flatMap((corner, axis) => {
      const next = corners[(axis + 1) % corners.length];
      return corner && next ? path([corner.point, next.point], stroke) : [];
    });
    const wash = { fill: one.colour, 'fill-opacity': known.length === axes.length ? 0.07 : 0 };
    return [
      ...(known.length > 0
        ? [
            path(
              known.map(({ point }) => point),
              wash,
              true,
            ),
          ]
        : []),
      ...sides,
      ...known.map(({ point, tip }) => dot(...point, one.colour, { radius: 3, tip })),
    ];
  });

  const lowest = Math.max(...names.map(({ attributes }) => Number(attributes.y)));
  const keys = legend(styled, width, lowest + 16);
  const more = tested.length - axes.length;
  return {
    title: 'Radar',
    about: `Each axis is one table, from its worst score on the inner ring to its best on the rim, so a gap here can be a small one. A missing corner was not measured.${more > 0 ? ` Left out: ${plural(more, 'table')} with fewer results.` : ''}`,
    width,
    height: keys.bottom,
    shapes: [
      ...[INNER, (1 + INNER) / 2, 1].map((share) => path(ring(share), { stroke: 'var(--line)' }, true)),
      ...ring(1).map((end) => line(middle, centre, ...end)),
      ...outlines,
      ...names,
      ...keys.shapes,
    ],
  };
}
