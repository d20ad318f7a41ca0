/** A table's columns, the same on the page, in a terminal and in exports. */
import { naturalOrder } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { measureOf, type Board } from '../../engine/compare/boards.ts';
import type { Entry } from '../../engine/compare/entries.ts';
import type { Measure } from '../../engine/result.ts';
import { arrow } from '../format.ts';

export interface Column {
  id: string;
  heading: string;
  /** Otherwise it holds numbers, which are set to the right. */
  isText?: true;
  /** Whether the first sort puts the greatest on top. */
  falls?: boolean;
  /** To sort by. */
  value(entry: Entry): number | string | undefined;
  text(entry: Entry): string;
}

const NONE = '–';

/** Finer than a report's, since neighbours in a table are often close. */
export function scoreText(value: number | undefined, { unit }: Measure): string {
  if (value === undefined) return NONE;
  return unit === '%' || Math.abs(value) >= 10 ? value.toFixed(2) : value.toPrecision(4);
}

const sized = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 }).format;
const counted = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 }).format;

/** Without those that no entry has a value for. */
export function columnsOf(board: Board): Column[] {
  const measure = measureOf(board);
  const both = (a: number, between: string, b: number) =>
    scoreText(a, measure) + between + scoreText(b, measure);
  const [score, ...otherScores] = Object.entries(board.measures).map(([metric, own], at): Column => ({
    id: at === 0 ? 'score' : `metric-${metric}`,
    heading: `${own.name}${own.unit && ` (${own.unit})`} ${arrow(own.lowerIsBetter)}`,
    falls: !own.lowerIsBetter,
    value: ({ scores }) => scores[metric],
    text: ({ scores }) => scoreText(scores[metric], own),
  }));
  const columns: Column[] = [
    { id: 'rank', heading: 'Rank', value: ({ rank }) => rank, text: ({ rank }) => String(rank ?? NONE) },
    { id: 'model', heading: 'Model', isText: true, value: ({ name }) => name, text: ({ name }) => name },
    { id: 'source', heading: 'Source', isText: true, value: (one) => one.source, text: (one) => one.source },
    score,
    {
      id: 'interval',
      heading: '95% interval',
      value: ({ interval }) => interval && interval[1] - interval[0],
      text: ({ interval }) => (interval ? both(interval[0], ' to ', interval[1]) : NONE),
    },
    {
      id: 'seeds',
      heading: 'Mean ± SD',
      falls: !measure.lowerIsBetter,
      value: ({ spread }) => spread?.mean,
      text: ({ spread, runs }) =>
        spread ? `${both(spread.mean, ' ± ', spread.deviation)} (${plural(runs.length, 'seed')})` : NONE,
    },
    ...otherScores,
    {
      id: 'parameters',
      heading: 'Parameters',
      value: ({ parameters }) => parameters,
      text: ({ parameters }) => (parameters === undefined ? NONE : sized(parameters)),
    },
    {
      id: 'gmacs',
      heading: 'GMACs',
      value: ({ gmacs }) => gmacs,
      text: ({ gmacs }) => (gmacs === undefined ? NONE : counted(gmacs)),
    },
  ];
  const entries = [...board.entries, ...board.unranked];
  return columns.filter(({ value }) => entries.some((entry) => value(entry) !== undefined));
}

/** `order` is a column's id, after a `-` for the greatest first. Ranked entries stay apart, and blanks stay last. */
export function sortedBoard(board: Board, order = 'rank'): Board {
  const sign = order.startsWith('-') ? -1 : 1;
  const column = columnsOf(board).find(({ id }) => id === order.replace(/^-/, ''));
  if (!column) return board;
  const compare = (first: Entry, second: Entry) => {
    const [a, b] = [column.value(first), column.value(second)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return sign * (typeof a === 'string' ? naturalOrder(a, String(b)) : a - Number(b));
  };
  return { ...board, entries: board.entries.toSorted(compare), unranked: board.unranked.toSorted(compare) };
}
