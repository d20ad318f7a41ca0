/** Runs what is missing of a grid, and compares all of it. */
import { join, parse } from 'node:path';
import { baseName } from '../base/files.ts';
import { slug } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Delivery } from '../engine/method.ts';
import { gridBoards, type Finished } from '../engine/recipes/boards.ts';
import { cellName } from '../engine/recipes/file.ts';
import { summarise, type ProbeSummary } from '../engine/summary.ts';
import { Workbench } from '../engine/workbench.ts';
import { documentOf, findResults } from './compare.ts';
import { evaluate, RESULT } from './evaluate.ts';
import { Failures } from './failures.ts';
import { openFile } from './files.ts';
import { hashStamps, readFinished, runKey, writeFinished } from './finished.ts';
import { checkFileWritable, checkFolderWritable, writeOutput } from './output.ts';
import { nodePlatform } from './platform.ts';
import { printText, say } from './terminal.ts';
import { validateCells, type RecipeFile, type Valid } from './validate.ts';

export const DEFAULT_PARENT = 'results';
/** In a recipe's output folder: the scripts and logs of its jobs. */
export const SLURM_FOLDER = 'slurm';
export const COMPARISONS = [
  ['comparison.md', 'markdown'],
  ['comparison.csv', 'csv'],
] as const;

export const defaultFolder = (recipePath: string) =>
  join(DEFAULT_PARENT, slug(parse(recipePath).name) || 'grid');

/** The folder ends in the key, so that an edited grid finds its earlier runs and writes over none. */
export async function placeOf(
  { request: { recipe, upstream }, stamps }: Valid,
  { out, cache, recipePath }: { out: string; cache: string; recipePath: string },
): Promise<{ key: string; folder: string }> {
  const written = [SLURM_FOLDER, ...COMPARISONS.map(([name]) => name)].map((name) => join(out, name));
  const stampsHash = await hashStamps(stamps, recipe, [out, ...written, cache, recipePath]);
  const key = await runKey(recipe, upstream.card.hash, stampsHash);
  return {
    key,
    folder: join(out, `${slug(baseName(upstream.card.name))}_${recipe.task}_${key.slice(0, 12)}`),
  };
}

export async function compareGrid(
  finished: (Finished & { folder: string })[],
  { out, json }: { out: string; json?: boolean },
  job: Job,
): Promise<void> {
  if (finished.length === 0) return;
  const found = await findResults(
    finished.map(({ folder }) => openFile(join(folder, RESULT))),
    job,
  );
  const boards = gridBoards(finished);
  for (const [name, format] of COMPARISONS)
    await writeOutput(join(out, name), await documentOf(found, { format }, job, boards));
  const text = await documentOf(found, { json }, job, boards);
  say('', `Comparison: ${join(out, COMPARISONS[0][0])}`);
  printText(text);
}

export async function runGrid(
  file: RecipeFile,
  { cache, out, json }: { cache: string; out: string; json?: boolean },
  job: Job,
): Promise<void> {
  checkFolderWritable(out);
  for (const [name] of COMPARISONS) checkFileWritable(join(out, name));
  const platform = nodePlatform(cache);
  const workbench = new Workbench(platform);

  async function find(run: Valid) {
    const { key, folder } = await placeOf(run, { out, cache, recipePath: file.path });
    return { key, folder, earlier: await readFinished(folder, key, platform.store) };
  }
  const skipsSmoke = async (run: Valid) => (await find(run)).earlier !== undefined;
  const runs = await validateCells(workbench, file, { cache, skipsSmoke }, job);

  const failures = new Failures(job);
  const finished: (Finished & { folder: string })[] = [];
  for (const [index, run] of runs.entries()) {
    const { cell, request } = run;
    say('', `Run ${index + 1} of ${runs.length}: ${cellName(cell)}`);
    await failures.past(cellName(cell), async () => {
      const { key, folder, earlier } = await find(run);
      const deliver = (delivery: Delivery) => writeFinished(folder, key, delivery, platform.store);
      const result = earlier ?? (await evaluate(workbench, { ...request, deliver }, job));
      say(`${earlier ? 'Already finished' : 'Finished'}, in ${folder}`);
      finished.push({ cell, folder, summary: summarise(result) as ProbeSummary });
    });
  }

  await compareGrid(finished, { out, json }, job);
  failures.throwIfAny('grid');
}
