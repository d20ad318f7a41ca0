import { join, parse } from 'node:path';
import { InputError } from '../base/errors.ts';
import { baseName } from '../base/files.ts';
import { plural, slug } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Delivery } from '../engine/method.ts';
import type { Recipe } from '../engine/recipe.ts';
import type { Result } from '../engine/result.ts';
import { headline } from '../engine/summary.ts';
import { Workbench } from '../engine/workbench.ts';
import { tuningFacts, type Fact } from '../report/facts.ts';
import { bestScore, chanceName, formatInterval, formatRate, formatScore } from '../report/format.ts';
import { findTask } from '../tasks/registry.ts';
import { checkSavable, writeAdapted } from './adapted.ts';
import { evaluate, openData, RECIPE, REPORT, RESULT, writeResult } from './evaluate.ts';
import { runGrid } from './grid.ts';
import { checkFileWritable, checkFolderWritable } from './output.ts';
import { nodePlatform } from './platform.ts';
import { checkRecipeFile, invalidRecipe } from './recipe-file.ts';
import { flagOf, recipeFromFlags, type RecipeFlags } from './recipe-flags.ts';
import { printFacts, printJson, say } from './terminal.ts';
import { writeHead } from './trained.ts';
import { loadUpstream } from './upstream.ts';
import { validateCells } from './validate.ts';

const DEFAULT_PARENT = 'results';

type RunFlags = RecipeFlags & { cache: string; out?: string; json?: boolean };

/** Flags override a file's fields, but for those that its grid varies. */
async function withFlags(path: string, flags: RecipeFlags) {
  const { cells, faults, isGrid } = await checkRecipeFile(path);
  if (faults.length > 0) throw invalidRecipe(path, faults);
  const amended = cells.map(({ choices, recipe: own }) => {
    const recipe = recipeFromFlags(flags, own);
    const valueIn = (fields: Recipe, field: string) =>
      JSON.stringify(field.split('.').reduce<unknown>((value, key) => Object(value)[key], fields));
    const varied = Object.keys(choices).find((field) => valueIn(recipe, field) !== valueIn(own, field));
    if (varied)
      throw new InputError(
        `${path}: its grid varies ${varied}, so ${flagOf(varied.replace(/^options\..*/, 'options'))} cannot set it.`,
      );
    return { choices, recipe };
  });
  return { path, cells: amended, isGrid };
}

async function open(recipe: Recipe, cache: string, job: Job) {
  // The task and the data come first, so that a slip in either is found before a download.
  findTask(recipe.task);
  const data = await openData(recipe, cache, job);
  return { ...data, recipe, upstream: await loadUpstream(recipe.upstream, { ...recipe, cache }, job) };
}

export async function run(recipePath: string | undefined, flags: RunFlags, job: Job): Promise<void> {
  const { cache, out, json, ...recipeFlags } = flags;
  const file = recipePath === undefined ? undefined : await withFlags(recipePath, recipeFlags);
  if (file?.isGrid) {
    const folder = out ?? join(DEFAULT_PARENT, slug(parse(file.path).name) || 'grid');
    return runGrid(file, { cache, json, out: folder }, job);
  }
  const recipe = file?.cells[0].recipe ?? recipeFromFlags(recipeFlags);
  checkFolderWritable(out ?? DEFAULT_PARENT);
  if (out) for (const name of [RESULT, REPORT, RECIPE]) checkFileWritable(join(out, name));

  if (out && recipe.tuning) checkSavable(out, recipe.upstream);

  const platform = nodePlatform(cache);
  const workbench = new Workbench(platform);

  const request = file
    ? (await validateCells(workbench, file, { cache }, job))[0].request
    : await open(recipe, cache, job);
  const { upstream } = request;
  say(`Upstream: ${upstream.card.architecture}, ${upstream.card.summary}`);
  const folderOf = (result: Result) => out ?? join(DEFAULT_PARENT, folderName(result));
  let predictions: string | undefined;
  async function deliver(delivery: Delivery): Promise<void> {
    const { result, head } = delivery;
    predictions = await writeResult(folderOf(result), result);
    await writeHead(folderOf(result), delivery, platform.store);
    if (out && result.tuning && head)
      say(`Adapted upstream: ${(await writeAdapted(out, head, upstream, job)).join(', ')}`);
  }
  const result = await evaluate(workbench, { ...request, deliver }, job);
  const folder = folderOf(result);
  if (json) {
    say(`Report: ${join(folder, REPORT)}`);
    printJson(result);
  } else printFacts([...summaryOf(result), ['Predictions', predictions], ['Report', join(folder, REPORT)]]);
}

/** Ends in the result's id, so that only the same run is ever written to the same place. */
function folderName({ upstream, task, data, id }: Result): string {
  return [...[baseName(upstream.name), task.id, data.name].map(slug), id.slice(0, 12)].join('_');
}

function layerFact(result: Result): Fact {
  const { details, layerScores, upstream } = result;
  if (layerScores.length < 2) return ['Layer', undefined];
  if (details.kind === 'search' || details.kind === 'retrieval')
    return ['Layer', `${upstream.layers[details.layer]}, chosen on dev`];
  const best = bestScore(layerScores, headline(result));
  return [
    'Best layer',
    `${upstream.layers[layerScores.indexOf(best)]}, ${formatScore(best, headline(result).unit)} alone`,
  ];
}

function summaryOf(result: Result): Fact[] {
  const { metrics, chance, sweep, data, deviations } = result;
  const mattering = deviations.filter((deviation) => deviation.matters).length;
  return [
    ...Object.values(metrics).map(({ name, value, unit, interval }): Fact => [
      name,
      formatScore(value, unit) + (interval ? ` (95% interval ${formatInterval(interval, unit)})` : ''),
    ]),
    [chanceName(result), chance === undefined ? undefined : formatScore(chance, headline(result).unit)],
    ['Learning rate', sweep.flatMap((run) => (run.chosen ? [formatRate(run.lr)] : [])).join(', ')],
    layerFact(result),
    ...tuningFacts(result.tuning),
    ['Excluded', data.excluded.length > 0 ? plural(data.excluded.length, 'clip') : undefined],
    [
      'Deviations',
      mattering > 0 ? `${mattering} that rule out comparison with published figures` : undefined,
    ],
  ];
}
