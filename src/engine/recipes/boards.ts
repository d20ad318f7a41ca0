/** A grid's results in tables. Its runs share their data and budget by design, so whatever it varies is ranked together. */
import { groupBy } from '../../base/collections.ts';
import { listSome, plural } from '../../base/format.ts';
import { boardsOf, measureOf, type Board } from '../compare/boards.ts';
import { ranked } from '../compare/entries.ts';
import type { ProbeSummary } from '../summary.ts';
import { cellName, type Cell } from './file.ts';

export interface Finished {
  cell: Cell;
  summary: ProbeSummary;
}

/** A row for each design, with its seeds together. Rows share a table if their seeds gave them the same data. */
export function gridBoards(finished: readonly Finished[]): Board[] {
  const designs = [...groupBy(finished, ({ cell }) => JSON.stringify({ ...cell.recipe, seed: 0 })).values()];
  const groundOf = ({ summary: { recipe, hashes, metrics } }: Finished) =>
    [recipe.task, Object.keys(metrics)[0], recipe.seed, hashes.data].join();
  const tables = [...groupBy(designs, (runs) => runs.map(groundOf).sort().join()).entries()];
  return tables.map(([family, rows]) => {
    const own = rows.map((runs) => ({
      name: cellName(runs[0].cell, 'seed'),
      board: boardsOf(
        runs.map(({ summary }) => summary),
        { withPublished: false },
      )[0],
    }));
    const [{ board }] = own;
    const entries = own.map((row, at) => ({
      ...row.board.entries[0],
      key: String(at),
      name: row.name,
    }));
    const { steps } = rows[0][0].summary.recipe;
    const seeds = rows[0].map(({ summary }) => String(summary.recipe.seed));
    const budget = steps ? `, for ${plural(steps, 'step')}` : '';
    return {
      ...board,
      family,
      width: undefined,
      differs:
        tables.length > 1
          ? [
              listSome(
                own.map(({ name }) => name),
                2,
              ),
            ]
          : [],
      entries: ranked(entries, measureOf(board)),
      resultIds: own.flatMap((row) => row.board.resultIds),
      notes: [
        `Every row ran on the same data${budget}, under ${seeds.length > 1 ? 'seeds' : 'seed'} ${listSome(seeds)}.`,
        ...board.notes,
      ],
    };
  });
}
