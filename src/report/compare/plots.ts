/** One table's charts. Each is undefined where there is too little to draw. */
import { listSome } from '../../base/format.ts';
import { measureOf, type Board } from '../../engine/compare/boards.ts';
import { isOwn, type Entry } from '../../engine/compare/entries.ts';
import { checkpointSeries } from '../../engine/compare/series.ts';
import { extent, linearAxis, logAxis, seriesStyle, type Axis } from '../widgets/chart.ts';
import { axisLabel, formatScore } from '../format.ts';
import { scoreText } from './columns.ts';
import {
  dot,
  fitted,
  label,
  legend,
  line,
  path,
  STRONG,
  WHISKER,
  widthOfText,
  type Figure,
  type Shape,
} from './figure.ts';

const [LEFT, RIGHT, TOP, PLOT_HEIGHT, BELOW] = [44, 20, 34, 230, 48];
const ROW_HEIGHT = 22;
const MOST_LINES = 12;
const [OWN, PUBLISHED] = ['var(--series-1)', 'var(--muted)'];
const BANDS = 'A band is a 95% interval, or the range of the seeds.';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 }).format;
const colourOf = (entry: Entry) => (isOwn(entry) ? OWN : PUBLISHED);
const namesOf = (entries: Entry[]) => listSome(entries.map(({ name }) => name));

/** Around an entry's score: its interval, or else from the least to the greatest of the seeds that give it. */
export function bandOf({ interval, runs, score }: Entry): [number, number] {
  return interval ?? extent([score, ...runs.filter(({ counts }) => counts).map(({ value }) => value)]);
}

export function scoreAxis(entries: readonly Entry[]): Axis {
  return linearAxis(entries.flatMap(bandOf));
}

function frame(
  board: Board,
  width: number,
  entries: Entry[],
  across: Axis,
  name: string,
  tickText: (tick: number) => string = compact,
) {
  const up = scoreAxis(entries);
  const x = (value: number) => LEFT + 12 + (across.at(value) / 100) * (width - LEFT - RIGHT - 12);
  const y = (value: number) => TOP + (1 - up.at(value) / 100) * PLOT_HEIGHT;
  const bottom = TOP + PLOT_HEIGHT;
  const shapes = [
    label(0, 8, fitted(axisLabel(measureOf(board)), width)),
    ...up.ticks.flatMap((tick) => [
      line(LEFT, y(tick), width, y(tick)),
      label(LEFT - 8, y(tick), String(tick), 'end'),
    ]),
    ...across.ticks.map((tick) => label(x(tick), bottom + 16, tickText(tick), 'middle')),
    label((LEFT + width) / 2, bottom + 36, name, 'middle'),
  ];
  const mark = (entry: Entry, at: number, colour: string): Shape[] => {
    const [low, high] = bandOf(entry);
    const tip = `${entry.name}: ${formatScore(entry.score, measureOf(board).unit)}`;
    return [
      ...(low < high ? [line(x(at), y(low), x(at), y(high), { ...WHISKER, stroke: colour })] : []),
      dot(x(at), y(entry.score), colour, { hollow: !isOwn(entry), tip }),
    ];
  };
  return { x, y, shapes, mark, bottom: bottom + BELOW };
}

/** Names each point on whichever side has room. Earlier points have the first choice, and some go without. */
function nameTags(points: { x: number; y: number; name: string }[], width: number): Shape[] {
  const taken = points.map(({ x, y }) => ({ from: x - 5, to: x + 5, y }));
  return points.flatMap(({ x, y, name }) => {
    const text = fitted(name, 150);
    const length = widthOfText(text);
    const place = [0, -14, 14]
      .flatMap((lift) => [x + 9, x - 9 - length].map((from) => ({ from, to: from + length, y: y + lift })))
      .filter(({ from, to }) => from >= LEFT && to <= width)
      .find((one) =>
        taken.every(({ from, to, y }) => to < one.from || from > one.to || Math.abs(y - one.y) > 12),
      );
    if (!place) return [];
    taken.push(place);
    const isRight = place.from > x;
    return label(isRight ? place.from : place.to, place.y, text, isRight ? 'start' : 'end', STRONG);
  });
}

export function macsFigure(board: Board, width: number): Figure | undefined {
  const points = board.entries.flatMap((entry) => (entry.gmacs ? { entry, gmacs: entry.gmacs } : []));
  if (points.length < 2) return undefined;
  const entries = points.map(({ entry }) => entry);
  const across = logAxis(points.map(({ gmacs }) => gmacs));
  const { x, y, shapes, mark, bottom } = frame(board, width, entries, across, 'GMACs, logarithmic');
  const kinds = [
    { name: 'Results', colour: OWN },
    { name: 'Published', colour: PUBLISHED, hollow: true },
  ];
  const keys = legend(entries.every(isOwn) ? [] : kinds, width, bottom);
  const uncounted = board.entries.filter(({ gmacs }) => !gmacs);
  return {
    title: 'Score against MACs',
    about: `MACs are summed over the SLT 2022 challenge’s 32 clips. ${BANDS}${uncounted.length > 0 ? ` No count for ${namesOf(uncounted)}.` : ''}`,
    width,
    height: keys.bottom,
    shapes: [
      ...shapes,
      ...points.flatMap(({ entry, gmacs }) => mark(entry, gmacs, colourOf(entry))),
      ...nameTags(
        points.map(({ entry, gmacs }) => ({ x: x(gmacs), y: y(entry.score), name: entry.name })),
        width,
      ),
      ...keys.shapes,
    ],
  };
}

export function seriesFigure(board: Board, width: number): Figure | undefined {
  const { bySteps, lines, leftOut } = checkpointSeries(board.entries);
  const points = lines.flatMap((one) => one.points);
  if (points.length < 2) return undefined;
  const entries = points.map(({ entry }) => entry);
  const room = width - LEFT - RIGHT;
  const stride = Math.ceil(entries.length / Math.max(2, Math.floor(room / 110)));
  const places: Axis = {
    at: (place) => (100 * (place + 0.5)) / entries.length,
    ticks: [...entries.keys()].filter((place) => place % stride === 0),
  };
  const nameAt = (place: number) =>
    fitted(entries[place].name, Math.min(room / 3, (room * stride) / entries.length) - 8);
  const { x, y, shapes, mark, bottom } = bySteps
    ? frame(board, width, entries, linearAxis(points.map((point) => point.x)), 'Step, from the name')
    : frame(board, width, entries, places, 'In the order of their names', nameAt);
  const styled = lines.map((one, index) => ({ ...one, ...seriesStyle(index) }));
  const keys = legend(lines.length > 1 ? styled.slice(0, MOST_LINES) : [], width, bottom);
  const rest = leftOut.length > 0 ? ` No step in the name of ${namesOf(leftOut)}.` : '';
  return {
    title: 'Score across checkpoints',
    about: `${bySteps ? '' : 'The names hold no steps, as “step-4000” would. '}${BANDS}${rest}`,
    width,
    height: keys.bottom,
    shapes: [
      ...shapes,
      ...styled.flatMap(({ points: own, colour, dash }) => [
        path(
          own.map((point) => [x(point.x), y(point.entry.score)]),
          { stroke: colour, 'stroke-width': 2, 'stroke-dasharray': dash },
        ),
        ...own.flatMap((point) => mark(point.entry, point.x, colour)),
      ]),
      ...keys.shapes,
    ],
  };
}

/** The table itself, a row for each entry. */
export function rankingFigure(board: Board, width: number): Figure {
  const entries = [...board.entries, ...board.unranked];
  const measure = measureOf(board);
  const axis = scoreAxis(entries);
  const [left, right] = [0.4 * width, width - 72];
  const x = (value: number) => left + (axis.at(value) / 100) * (right - left);
  const rowAt = (row: number) => ROW_HEIGHT * (row + 0.5 + Number(row >= board.entries.length));
  const bottom = rowAt(entries.length - 1) + ROW_HEIGHT / 2;
  const rows = entries.flatMap((entry, row) => {
    const { rank, name, source, score } = entry;
    const [low, high] = bandOf(entry);
    const [y, tag] = [rowAt(row), source === 'measured' ? '' : ` (${source})`];
    return [
      label(20, y, String(rank ?? ''), 'end'),
      label(28, y, fitted(name, left - 40 - widthOfText(tag)) + tag, 'start', isOwn(entry) ? STRONG : {}),
      ...(low < high ? [line(x(low), y, x(high), y, { ...WHISKER, stroke: OWN })] : []),
      dot(x(score), y, colourOf(entry), { hollow: !isOwn(entry), tip: name }),
      label(width, y, scoreText(score, measure), 'end', STRONG),
    ];
  });
  const divide = rowAt(board.entries.length) - ROW_HEIGHT;
  return {
    title: 'Leaderboard',
    about: [BANDS, ...board.notes].join(' '),
    width,
    height: bottom + 40,
    shapes: [
      ...axis.ticks.flatMap((tick) => [
        line(x(tick), 0, x(tick), bottom),
        label(x(tick), bottom + 12, String(tick), 'middle'),
      ]),
      label((left + right) / 2, bottom + 32, fitted(axisLabel(measure), right - left + 100), 'middle'),
      ...(board.unranked.length > 0 ? [label(0, divide, 'Not ranked', 'start', { 'font-weight': 600 })] : []),
      ...rows,
    ],
  };
}
