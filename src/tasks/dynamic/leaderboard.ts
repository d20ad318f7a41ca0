/** The official leaderboard's `data.csv`: a row for each task and metric, and a column for each model. */
import { groupBy } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { columnKey } from '../../datasets/columns.ts';
import { plainNumber } from '../../datasets/instructions/options.ts';
import { parseDelimited } from '../../datasets/tables/delimited.ts';
import { readList } from '../../datasets/tables/text.ts';
import { LISTED_TASKS, listedTask } from './catalogue.ts';
import { metricNamed, TASK_METRICS } from './metrics.ts';

const COLUMNS = ['taskname', 'metric', 'higherbetter', 'taxonomy'];
const MOST_BYTES = 5e6;
const NO_SCORE = /^([-–—x]*|na|none|inf)$/i;
const TRUTHS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

export interface PublishedRow {
  task: string;
  /** As the table spells it. */
  metric: string;
  higherIsBetter: boolean;
  taxonomy: string;
  /** One for each model, in our units: rates in percent, correlations up to 1. */
  scores: (number | null)[];
}

export interface Leaderboard {
  fileName: string;
  models: string[];
  rows: PublishedRow[];
}

export const isNaRate = (metric: string) => ['nar', 'narate'].includes(columnKey(metric));

/** Whether the start of a file holds the table's header. */
export function isLeaderboard(start: string): boolean {
  return /higher[ _]?better/i.test(start) && /taxonomy/i.test(start);
}

export async function readLeaderboard(file: InputFile): Promise<Leaderboard> {
  const { path } = file;
  if (file.size > MOST_BYTES)
    throw fileError(path, 'it is over 5 MB, far more than the leaderboard’s table.');
  const table = parseDelimited(path, await readList(file), {
    isHeader: (cells) => COLUMNS.every((key) => cells.map(columnKey).includes(key)),
    noHeader:
      'the leaderboard’s table has the columns Task Name, Metric, HigherBetter and Taxonomy, then the models.',
  });
  const keys = table.columns.map(columnKey);
  const facts = COLUMNS.map((key) => keys.indexOf(key));
  // A column of remarks or of row numbers is no model.
  const isModel = (key: string, at: number) =>
    !/^(|id|index|unnamed\d*)$/.test(key) &&
    !facts.includes(at) &&
    table.rows.some(({ cells }) => /^[-−+]?[\d.]/.test(cells[at] ?? ''));
  const modelsAt = keys.flatMap((key, at) => (isModel(key, at) ? at : []));
  if (modelsAt.length === 0 || table.rows.length === 0) throw fileError(path, 'the table has no scores.');
  const models = modelsAt.map((at) => table.columns[at]);
  const twice = models.find((model, at) => models.indexOf(model) < at);
  if (twice) throw fileError(path, `two columns are called ${twice}.`);

  const seen = new Set<string>();
  const rows = table.rows.map(({ number, cells }): PublishedRow => {
    const where = `${path}, row ${number}`;
    const [task, metric, better, taxonomy] = facts.map((at) => cells[at] ?? '');
    const higherIsBetter = TRUTHS.get(better.toLowerCase());
    if (!task || !metric) throw fileError(where, 'it names no task or no metric.');
    if (higherIsBetter === undefined)
      throw fileError(where, `HigherBetter is "${better}", not TRUE or FALSE.`);
    if (cells.slice(keys.length).some(Boolean)) throw fileError(where, 'it has more cells than the header.');
    if (seen.size === seen.add([task, metric, taxonomy].join('\n')).size)
      throw fileError(where, `${metric} of ${task} is listed twice.`);
    const scores = modelsAt.map((at) => scoreOf(where, cells[at] ?? '', metric));
    return { task, metric, higherIsBetter, taxonomy, scores };
  });
  return { fileName: baseName(path), models, rows };
}

function scoreOf(where: string, cell: string, metric: string): number | null {
  if (NO_SCORE.test(cell)) return null;
  const digits = cell.replace(/\s*%$/, '').replace('−', '-');
  // A comma before three digits may group thousands.
  const value = plainNumber(digits.replace(/(?<=^-?0),|,(?!\d{3}$)/, '.'));
  if (Number.isNaN(value)) throw fileError(where, `"${cell}" is not a score. Write it as 1234.5 or 12.5%.`);
  const id = metricNamed(metric);
  const isRate = isNaRate(metric) || (id && TASK_METRICS[id].unit === '%');
  if (isRate && value !== 0 && !cell.endsWith('%'))
    throw fileError(
      where,
      `${metric} is a rate, and ${cell} could be a share or a percentage. Write it with a % sign.`,
    );
  return cell.endsWith('%') && (id === 'pearson' || id === 'spearman') ? value / 100 : value;
}

const operationOf = (name: string) => columnKey(name.split('_')[0]);
const INSTANCES = groupBy(LISTED_TASKS, ({ name }) => operationOf(name));

/** By the instance's name, or by its task's where that is official and has no other instance. */
export function publishedRows(board: Leaderboard | undefined, name: string): PublishedRow[] {
  const named = (key: string) => board?.rows.filter(({ task }) => columnKey(task) === key) ?? [];
  const own = named(columnKey(name));
  const listed = listedTask(name);
  if (own.length > 0 || !listed) return own;
  return INSTANCES.get(operationOf(listed.name))?.length === 1 ? named(operationOf(listed.name)) : [];
}

/** Whisper-LLaMA's column, or -1. */
export function baselineOf({ models }: Leaderboard): number {
  return models.findIndex((model) => columnKey(model) === 'whisperllama');
}

export function describeLeaderboard(board: Leaderboard): string {
  const tasks = new Set(board.rows.map(({ task }) => task)).size;
  const lacking =
    baselineOf(board) < 0 ? ' It has no Whisper-LLaMA column, so there are no relative scores.' : '';
  return `${board.fileName}: published scores on ${plural(tasks, 'task')} for ${listSome(board.models, 10)}.${lacking}`;
}
