import { join } from 'node:path';
import { baseName } from '../base/files.ts';
import { plural, slug } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Delivery } from '../engine/method.ts';
import type { Result } from '../engine/result.ts';
import { headline } from '../engine/summary.ts';
import { Workbench } from '../engine/workbench.ts';
import { tuningFacts, type Fact } from '../report/facts.ts';
import { bestScore, chanceName, formatInterval, formatRate, formatScore } from '../report/format.ts';
import { checkSavable, writeAdapted } from './adapted.ts';
import { evaluate, openRequest, RECIPE, REPORT, RESULT, writeResult } from './evaluate.ts';
import { DEFAULT_PARENT, defaultFolder, runGrid } from './grid.ts';
import { checkFileWritable, checkFolderWritable } from './output.ts';
import { nodePlatform } from './platform.ts';
import { readRecipeWith, recipeFromFlags, type RecipeFlags } from './recipe-flags.ts';
import { printFacts, printJson, say } from './terminal.ts';
import { writeHead } from './trained.ts';
import { validateCells } from './validate.ts';

type RunFlags = RecipeFlags & { cache: string; out?: string; json?: boolean };

export async function run(recipePath: string | undefined, flags: RunFlags, job: Job): Promise<void> {
  const { cache, out, json, ...recipeFlags } = flags;
  const file = recipePath === undefined ? undefined : await readRecipeWith(recipePath, recipeFlags);
  if (file?.isGrid) return runGrid(file, { cache, json, out: out ?? defaultFolder(file.path) }, job);
  const recipe = file?.cells[0].recipe ?? recipeFromFlags(recipeFlags);
  checkFolderWritable(out ?? DEFAULT_PARENT);
  if (out) for (const name of [RESULT, REPORT, RECIPE]) checkFileWritable(join(out, name));

  if (out && recipe.tuning) checkSavable(out, recipe.upstream);

  const platform = nodePlatform(cache);
  const workbench = new Workbench(platform);

  const request = file
    ? (await validateCells(workbench, file, { cache }, job))[0].request
    : await openRequest(recipe, cache, job);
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

export function summaryOf(result: Result): Fact[] {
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
