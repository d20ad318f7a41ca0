/** The steps of one evaluation, which `run` and `suite` share. */
import { join } from 'node:path';
import { fileError } from '../base/errors.ts';
import { formatBytes, formatDuration, plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { readDataset } from '../datasets/read.ts';
import type { Plan } from '../engine/plan.ts';
import type { Recipe } from '../engine/recipe.ts';
import { recipeOfResult } from '../engine/recipes/of-result.ts';
import type { Result } from '../engine/result.ts';
import { scoreFiles } from '../engine/spoof/score-files.ts';
import { predictionsFile } from '../engine/suite/predictions-file.ts';
import type { RunRequest, Workbench } from '../engine/workbench.ts';
import { findTask } from '../tasks/registry.ts';
import { tuningFacts } from '../report/facts.ts';
import { openFile, openPath } from './files.ts';
import { asJson, writeOutput } from './output.ts';
import { anchorRecipe } from './recipe-file.ts';
import { renderReport } from './report.ts';
import { say } from './terminal.ts';
import { findUpstream, loadUpstream } from './upstream.ts';

export const [RESULT, REPORT, RECIPE] = ['result.json', 'report.html', 'recipe.json'];

export type Data = Omit<RunRequest, 'upstream' | 'recipe'>;

const asNotes = (notes: readonly string[]) => notes.map((note) => `Note: ${note}`);

/** All that a recipe names but its upstream. */
export async function openData(recipe: Recipe, cache: string, job: Job): Promise<Data> {
  const lexicon = recipe.lexicon?.map(openFile);
  const languageModel = recipe.languageModel === undefined ? undefined : openFile(recipe.languageModel);
  const noise = recipe.noise === undefined ? undefined : await openPath(recipe.noise, job);
  const manifest = await readDataset(await openPath(recipe.data, job), job);
  say(`Data: ${manifest.description}`, ...asNotes(manifest.notes));
  const textEncoder = await findTextEncoder(recipe, cache, job);
  return { manifest, lexicon, languageModel, noise, textEncoder };
}

export async function openRequest(recipe: Recipe, cache: string, job: Job): Promise<RunRequest> {
  // The task and the data come first, so that a slip in either is found before a download.
  findTask(recipe.task);
  const data = await openData(recipe, cache, job);
  return { ...data, recipe, upstream: await loadUpstream(recipe.upstream, { ...recipe, cache }, job) };
}

/** Nothing is downloaded for a task that will refuse it. */
async function findTextEncoder({ task, textEncoder }: Recipe, cache: string, job: Job) {
  if (textEncoder === undefined || findTask(task).input !== 'textEncoder') return undefined;
  const found = await findUpstream(textEncoder, cache, job);
  if (typeof found === 'string') throw fileError(textEncoder, 'this is an upstream, not a text encoder.');
  return found;
}

function describePlan({
  seconds,
  storageBytes,
  cachedShare,
  freeBytes,
  frames,
  leftOut,
  tuning,
  memoryBytes,
}: Plan): string[] {
  const free = freeBytes === undefined ? '' : `, with ${formatBytes(freeBytes)} free`;
  const lines = [
    `Estimated time: ${formatDuration(seconds.total)} (features ${formatDuration(seconds.features)}, the rest ${formatDuration(seconds.training)} on the CPU if nothing stops early).`,
    `Storage: about ${formatBytes(storageBytes)} more in the cache${free}.`,
  ];
  if (tuning)
    lines.push(
      ...tuningFacts(tuning).map((fact) => `${fact.join(': ')}.`),
      `Memory: about ${formatBytes(memoryBytes)}.`,
    );
  if (frames) {
    const rest =
      frames.bytes > frames.budgetBytes && cachedShare < 1
        ? ' The rest is computed again at each use; --budget-gb sets the budget.'
        : '';
    lines.push(
      `Frames: about ${formatBytes(frames.bytes)}, against a budget of ${formatBytes(frames.budgetBytes)}.${rest}`,
    );
  }
  if (leftOut.length > 0)
    lines.push(`${plural(leftOut.length, 'clip')} will be left out, such as ${leftOut[0].reason}`);
  return lines;
}

export async function evaluate(workbench: Workbench, request: RunRequest, job: Job): Promise<Result> {
  say(...describePlan(await workbench.plan(request, job)));
  const result = await workbench.run(request, job);
  const unsaid = result.notes.filter((note) => !request.manifest.notes.includes(note));
  say(...asNotes([...result.upstream.notes, ...unsaid]));
  return result;
}

/** Gives the path of the predictions. */
export async function writeResult(folder: string, result: Result): Promise<string> {
  const { name, text } = predictionsFile(result);
  await writeOutput(join(folder, RESULT), asJson(result));
  await writeOutput(join(folder, RECIPE), asJson(anchorRecipe(recipeOfResult(result), '.')));
  await writeOutput(join(folder, name), text);
  for (const scores of scoreFiles(result)) await writeOutput(join(folder, scores.name), scores.text);
  await writeOutput(join(folder, REPORT), renderReport(result));
  return join(folder, name);
}
