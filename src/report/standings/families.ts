/** The standings, a family of tasks at a time. */
import { groupBy } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { taskFigures, type Figure, type TaskFigures } from '../../engine/suite/figures.ts';
import type { Standing } from '../../engine/suite/standings.ts';
import { shortTaskName, TASKS } from '../../tasks/registry.ts';
import type { Task } from '../../tasks/task.ts';
import { arrow, formatScore } from '../format.ts';
import { shortName } from './leaderboard.ts';

export type Family = Task['family'];

/** One task and variant. `cells` has an entry for each standing, and `like` is any of them. */
export interface FamilyColumn {
  like: TaskFigures;
  cells: (TaskFigures | undefined)[];
}

/** The standings that have a result in the family, and what any of them ran. */
export function familyTable(all: readonly Standing[], family: Family) {
  const rows = all
    .map((standing) => ({ standing, figures: taskFigures(standing).filter((one) => one.family === family) }))
    .filter(({ figures }) => figures.length > 0);
  const keyOf = ({ task, variant, metric }: TaskFigures) => `${task} ${variant} ${metric}`;
  const place = ({ task }: TaskFigures) => TASKS.findIndex(({ id }) => id === task);
  const every = rows.flatMap(({ figures }) => figures);
  every.sort((a, b) => place(a) - place(b) || compareText(a.variant, b.variant));
  const columns = [...groupBy(every, keyOf)].map(([key, [like]]): FamilyColumn => ({
    like,
    cells: rows.map(({ figures }) => figures.find((one) => keyOf(one) === key)),
  }));
  return { standings: rows.map(({ standing }) => standing), columns };
}

/** "81.2 ± 0.4". */
export function formatFigure(figure: Partial<Figure> | undefined, unit = '%'): string {
  if (figure?.value === undefined) return '–';
  const format = (value: number) => (unit === '' ? formatScore(value) : value.toFixed(2));
  return format(figure.value) + (figure.deviation === undefined ? '' : ` ± ${format(figure.deviation)}`);
}

export const measureLabel = ({ metric, lowerIsBetter }: TaskFigures) =>
  `${shortName(metric)} ${arrow(lowerIsBetter)}`;

export const taskLabel = ({ task, variant }: TaskFigures) => task + (variant && ` (${variant})`);

/** The family's tasks on which the upstreams were not all tested with the same clips. */
export function unevenTasks(all: readonly Standing[], family: Family): string[] {
  const { standings, columns } = familyTable(all, family);
  const testSets = (cell: TaskFigures, row: number) =>
    [...new Set(standings[row].seeds[cell.id].map(({ hashes }) => hashes.testSet))].sort().join();
  const uneven = columns.filter(
    ({ cells }) => new Set(cells.flatMap((cell, row) => (cell ? testSets(cell, row) : []))).size > 1,
  );
  return uneven.map(({ like }) => (family === 'SUPERB' ? shortTaskName(like.task) : taskLabel(like)));
}
