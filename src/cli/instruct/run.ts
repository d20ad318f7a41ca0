import { join } from 'node:path';
import { fileError, InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import type { ExportedFile } from '../../datasets/instructions/export.ts';
import { findPredictions } from '../../datasets/instructions/predictions.ts';
import { parseWordings } from '../../datasets/instructions/wordings.ts';
import { readList } from '../../datasets/tables/text.ts';
import { ifRoom } from '../../engine/if-room.ts';
import { chooseMetric } from '../../engine/instructions/choose-metric.ts';
import { keptLeaderboard } from '../../engine/instructions/library.ts';
import { fileNameOf, predictionFiles, scoreFiles } from '../../engine/instructions/official-files.ts';
import { askSystem, fromPredictions, type Respondent } from '../../engine/instructions/respondents.ts';
import { runTasks } from '../../engine/instructions/run.ts';
import { standingOf, type TaskStanding } from '../../engine/instructions/standings.ts';
import { saveResult } from '../../engine/results.ts';
import { FolderStore } from '../../store/folder.ts';
import { listedTask } from '../../tasks/dynamic/catalogue.ts';
import { TASK_METRICS, type TaskMetric } from '../../tasks/dynamic/metrics.ts';
import type { NormaliserId } from '../../text/normalisers/registry.ts';
import { isFolder, openFile, openPath } from '../files.ts';
import { asJson, checkFolderWritable, writeOutput } from '../output.ts';
import { renderReport } from '../report.ts';
import type { SystemFlags } from '../system-flags.ts';
import { openSystemFlags } from '../systems.ts';
import { printJson, say } from '../terminal.ts';
import { printStandings, standingsJson } from './results.ts';
import { openTasks, type Flags } from './tasks.ts';

const OFFICIAL_SPLIT = 'official';

interface RunFlags extends Flags, SystemFlags {
  predictions?: string[];
  name?: string;
  metric?: TaskMetric;
  normalizer?: NormaliserId;
  rows?: number;
  seen?: string[];
  seenInstructions?: string;
  download?: boolean;
  out?: string;
}

export async function readWordings(path: string | undefined): Promise<string[] | undefined> {
  return path === undefined ? undefined : parseWordings(await readList(openFile(path)));
}

export async function writeFiles(
  folder: string,
  files: Iterable<ExportedFile> | AsyncIterable<ExportedFile>,
) {
  for await (const { path, content } of files) await writeOutput(join(folder, path), content);
}

async function predictionsAt(path: string, job: Job): Promise<InputFile[]> {
  if (!isFolder(path)) return [openFile(path)];
  const files = await findPredictions((await openPath(path, job)).files);
  if (files.length === 0) throw fileError(path, 'it holds no prediction files.');
  return files;
}

async function respondentOf(flags: RunFlags, job: Job): Promise<Respondent> {
  const system = await openSystemFlags(flags, 'system', job);
  if (system) return askSystem(system);
  const files = await Promise.all((flags.predictions ?? []).map((path) => predictionsAt(path, job)));
  return fromPredictions(files.flat(), flags.name);
}

export async function runCommand(names: string[], flags: RunFlags, job: Job): Promise<void> {
  const { out, seen = [] } = flags;
  if ((flags.system === undefined) === (flags.predictions === undefined))
    throw new InputError('Give either --system or --predictions.');
  if (out !== undefined) checkFolderWritable(out);
  const store = new FolderStore(flags.cache);
  const board = await keptLeaderboard(store);
  const seenInstructions = await readWordings(flags.seenInstructions);
  const opened = await openTasks(names, flags, job);
  const unknown = seen.find(
    (name) => name !== OFFICIAL_SPLIT && !listedTask(name) && !opened.some((task) => task.name === name),
  );
  if (unknown !== undefined) throw new InputError(`--seen names "${unknown}", which is none of the tasks.`);
  const tasks = opened.map((task) => {
    const { metric, note } = flags.metric ? { metric: flags.metric } : chooseMetric(task, board);
    say(
      `${task.name}: ${plural(task.rows.length, 'row')}; ${TASK_METRICS[metric].name}. ${note ? `${note} --metric sets it.` : ''}`.trim(),
    );
    const isSeen =
      seen.includes(task.name) || (seen.includes(OFFICIAL_SPLIT) && listedTask(task.name)?.tuned);
    return { task, metric, seen: isSeen };
  });

  const respondent = await respondentOf(flags, job);
  const judge = await openSystemFlags(flags, 'judge', job);
  const settings = { mostRows: flags.rows, normaliser: flags.normalizer, seenInstructions };
  const standings: TaskStanding[] = [];
  for await (const result of runTasks({ tasks, respondent, judge, ...settings }, job)) {
    await ifRoom(saveResult(store, result));
    const standing = standingOf(result);
    standings.push(standing);
    if (standing.judge)
      say(`The judge got ${standing.judge.right} of ${standing.judge.planted} planted answers right.`);
    say(...result.notes.map((note) => `Note: ${result.data.name}: ${note}`));
    if (out === undefined) continue;
    const folder = join('results', fileNameOf(result.data.name));
    await writeFiles(out, [
      { path: join(folder, 'result.json'), content: asJson(result) },
      { path: join(folder, 'report.html'), content: renderReport(result) },
      ...predictionFiles(result),
      ...scoreFiles(standings),
    ]);
  }
  if (flags.json) printJson(standingsJson(standings, board));
  else printStandings(standings, board);
}
