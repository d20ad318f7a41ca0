import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError, InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { ifRoom } from '../../engine/if-room.ts';
import type { Recipe } from '../../engine/recipe.ts';
import { conditionId, MADE_NOISES, parseSettings } from '../../engine/stress/conditions.ts';
import { saveCurve, type Curve } from '../../engine/stress/curve.ts';
import { Degrader } from '../../engine/stress/degrader.ts';
import { exportAudio, readExportedTest, scorePredictions, TEST_FILE } from '../../engine/stress/elsewhere.ts';
import { headSubject, headTest, secondsFor } from '../../engine/stress/head.ts';
import { rescoringOf } from '../../engine/stress/rescore.ts';
import { planStress, runStress, type StressPlan } from '../../engine/stress/run.ts';
import { readTasksOrDataset, systemSubject, systemTest, type Questions } from '../../engine/stress/system.ts';
import { costInWords } from '../../report/stress/table.ts';
import { FolderStore } from '../../store/folder.ts';
import { openData } from '../evaluate.ts';
import { isFolder, openFile, openPath } from '../files.ts';
import { writeFiles } from '../instruct/run.ts';
import { openTasks } from '../instruct/tasks.ts';
import { checkFolderWritable } from '../output.ts';
import { nodePlatform } from '../platform.ts';
import type { SystemFlags } from '../system-flags.ts';
import { openSystemFlags } from '../systems.ts';
import { print, printJson, say } from '../terminal.ts';
import { openHead, openOwnUpstream, openResult, recipeOf } from '../trained.ts';
import { present, type CurveFlags } from './curves.ts';

interface ConditionFlags extends CurveFlags {
  snr?: number[];
  noise?: string;
  rt60?: number[];
  telephone: boolean;
  overlap?: number[];
  overlapPercent?: number;
  sample?: number | 'all';
  seed?: number;
  dryRun?: boolean;
}

async function openConditions(flags: ConditionFlags, job: Job) {
  const { snr: snrsDb, rt60: rt60sSeconds, overlap: overlapsDb, noise, out } = flags;
  const madeNoise = MADE_NOISES.find((name) => name === noise);
  const settings = parseSettings({ ...flags, snrsDb, rt60sSeconds, overlapsDb, madeNoise });
  if (out !== undefined) checkFolderWritable(out);
  return { settings, recordings: noise === undefined || madeNoise ? undefined : await openPath(noise, job) };
}

function showCost(plan: StressPlan, { dryRun, json }: ConditionFlags, exported = false): void {
  (dryRun && !json ? print : say)(`${plan.test.name}: ${costInWords(plan, exported)}`);
  if (dryRun || exported) say(...plan.notes.map((note) => `Note: ${note}`));
}

export async function stressHeads(
  paths: string[],
  flags: ConditionFlags & { data?: string; upstream?: string; runtime: Recipe['runtime'] },
  job: Job,
): Promise<void> {
  const { settings, recordings } = await openConditions(flags, job);
  const platform = nodePlatform(flags.cache);
  const files = await Promise.all(paths.map(openResult));
  for (const { result } of files) rescoringOf(result);
  const plans: StressPlan[] = [];
  const curves: Curve[] = [];
  for (const file of files) {
    const head = await openHead(file, platform.store);
    const recipe = await recipeOf(file);
    const own = { ...recipe, data: flags.data ?? recipe.data, lexicon: undefined, languageModel: undefined };
    const test = await headTest(
      platform.store,
      file.result,
      await openData(own, flags.cache, job),
      settings,
      job,
    );
    const upstream = await openOwnUpstream(file, flags, job);
    const degrader = await Degrader.open(test, settings, recordings);
    const plan = await planStress(test, degrader, (clips) => secondsFor(platform, upstream, clips));
    showCost(plan, flags);
    plans.push(plan);
    if (flags.dryRun) continue;
    const subject = headSubject(platform, head, upstream, test, settings, flags.runtime);
    curves.push(await runStress(platform.store, { test, degrader, subject }, job));
  }
  if (!flags.dryRun) await present(curves, flags);
  else if (flags.json) printJson({ plans });
}

async function openSystemTest(data: string, flags: ConditionFlags & Questions, job: Job, exported = false) {
  const { settings, recordings } = await openConditions(flags, job);
  const found = existsSync(data)
    ? await readTasksOrDataset(await openPath(data, job), job)
    : await openTasks([data], flags, job);
  const [source, other] = [found].flat();
  if (other)
    throw fileError(
      data,
      `it holds several tasks (${listSome([found].flat().map(({ name }) => name))}). Name the folder of one.`,
    );
  say(...source.notes.map((note) => `Note: ${note}`));
  const test = await systemTest(source, flags, settings);
  const degrader = await Degrader.open(test, settings, recordings);
  const plan = await planStress(test, degrader);
  showCost(plan, flags, exported);
  if (flags.dryRun && flags.json) printJson({ plans: [plan] });
  return { test, degrader };
}

export async function stressSystem(
  data: string,
  flags: ConditionFlags & Questions & SystemFlags,
  job: Job,
): Promise<void> {
  if (flags.system === undefined && !flags.dryRun)
    throw new InputError('Give --system. For a system that runs elsewhere, use "stress export".');
  const { test, degrader } = await openSystemTest(data, flags, job);
  const system = flags.dryRun ? undefined : await openSystemFlags(flags, 'system', job);
  if (!system) return;
  const subject = systemSubject(system, test, await openSystemFlags(flags, 'judge', job));
  await present([await runStress(new FolderStore(flags.cache), { test, degrader, subject }, job)], flags);
}

export async function exportCommand(
  data: string,
  flags: ConditionFlags & Questions & { out: string },
  job: Job,
): Promise<void> {
  const { out } = flags;
  if (isFolder(out) && readdirSync(out).length > 0)
    throw fileError(
      out,
      'this folder is not empty, and its files could be taken for the export’s. Choose another --out.',
    );
  const { test, degrader } = await openSystemTest(data, flags, job, true);
  if (flags.dryRun) return;
  await writeFiles(out, exportAudio(test, degrader, job));
  const conditions = degrader.conditions.map(conditionId);
  if (flags.json) return printJson({ folder: out, conditions, rows: test.count });
  print(`Wrote ${conditions.join(', ')} to ${out}.`);
  say(
    'Give "stress score" a file of predictions for each, named as its folder is: clean.txt, with "id words" lines.',
  );
}

export async function scoreCommand(
  exportPath: string,
  paths: string[],
  flags: CurveFlags & SystemFlags & { name?: string },
  job: Job,
): Promise<void> {
  if (flags.out !== undefined) checkFolderWritable(flags.out);
  const exported = await readExportedTest(
    openFile(isFolder(exportPath) ? join(exportPath, TEST_FILE) : exportPath),
  );
  const files: InputFile[][] = [];
  for (const path of paths) files.push(isFolder(path) ? (await openPath(path, job)).files : [openFile(path)]);
  const name = flags.name?.trim() || basename(resolve(isFolder(paths[0]) ? paths[0] : dirname(paths[0])));
  const judge = await openSystemFlags(flags, 'judge', job);
  const curve = await scorePredictions({ exported, files: files.flat(), name, judge }, job);
  await ifRoom(saveCurve(new FolderStore(flags.cache), curve));
  await present([curve], flags);
}
