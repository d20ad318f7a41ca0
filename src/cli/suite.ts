import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { groupBy } from '../base/collections.ts';
import { baseName } from '../base/files.ts';
import { slug } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Delivery } from '../engine/method.ts';
import type { Recipe } from '../engine/recipe.ts';
import type { Result } from '../engine/result.ts';
import { taskFigures } from '../engine/suite/figures.ts';
import { predictZip } from '../engine/suite/predict-zip.ts';
import { standings, type Standing } from '../engine/suite/standings.ts';
import { headline, upstreamKey, type ProbeSummary } from '../engine/summary.ts';
import { Workbench } from '../engine/workbench.ts';
import { standingFacts } from '../report/standings/facts.ts';
import { formatScore } from '../report/format.ts';
import type { Store } from '../store/store.ts';
import type { ModelCard, Upstream } from '../upstreams/upstream.ts';
import { evaluate, openData, REPORT, type Data } from './evaluate.ts';
import { Failures } from './failures.ts';
import { stamped } from './files.ts';
import { hashStamps, readFinished, runKey, writeFinished } from './finished.ts';
import { checkFileWritable, checkFolderWritable, writeOutput } from './output.ts';
import { nodePlatform } from './platform.ts';
import { renderStandings } from './report.ts';
import { recipesFromFlags, type SuiteRecipeFlags } from './suite-flags.ts';
import { print, printFacts, printJson, say } from './terminal.ts';
import { loadUpstream } from './upstream.ts';

type SuiteFlags = SuiteRecipeFlags & { cache: string; out: string; json?: boolean };

/** Ends in the hash, since many checkpoints are called `model.safetensors`. */
function folderOf(card: ModelCard): string {
  const key = upstreamKey(card);
  return key === card.hash ? `${slug(baseName(card.name))}_${key.slice(0, 8)}` : key;
}

const scoreOf = (result: Result) =>
  `${headline(result).name} ${formatScore(headline(result).value, headline(result).unit)}`;

/** Gives its path, if any task could go in. */
async function writeSubmission(
  store: Store,
  out: string,
  { name, results }: Standing<Result>,
): Promise<string | undefined> {
  const path = join(out, folderOf(results[0].upstream), 'predict.zip');
  const { bytes, leftOut } = await predictZip(store, results);
  say(...leftOut.map(({ task, reason }) => `Note: predict.zip of ${name} lacks ${task}. ${reason}`));
  await (bytes ? writeOutput(path, bytes) : rm(path, { force: true }));
  return bytes && path;
}

export async function suite({ cache, out, json, ...flags }: SuiteFlags, job: Job): Promise<void> {
  const recipes = recipesFromFlags(flags);
  const reportPath = join(out, REPORT);
  checkFolderWritable(out);
  checkFileWritable(reportPath);
  const platform = nodePlatform(cache);
  const workbench = new Workbench(platform);
  const failures = new Failures(job);
  const placeOf = (card: ModelCard, { task, seed }: Recipe) =>
    `${folderOf(card)}/${task}${flags.seeds ? `/seed-${seed}` : ''}`;
  const reportOf = ({ upstream, recipe }: ProbeSummary) => `${placeOf(upstream, recipe)}/${REPORT}`;

  // Everything is opened first, so that a slip shows while the user is still watching.
  const tasks: { recipe: Recipe; data: Data; stampsHash: string }[] = [];
  for (const [task, seeded] of groupBy(recipes, (recipe) => recipe.task)) {
    await failures.past(task, async () => {
      const [data, stamps] = await stamped(() => openData(seeded[0], cache, job));
      const stampsHash = await hashStamps(stamps, seeded[0], [out, cache]);
      tasks.push(...seeded.map((recipe) => ({ recipe, data, stampsHash })));
    });
  }
  const upstreams = new Map<string, { text: string; upstream: Upstream }>();
  for (const text of tasks.length > 0 ? flags.upstream : []) {
    await failures.past(text, async () => {
      const upstream = await loadUpstream(text, { ...tasks[0].recipe, cache }, job);
      const twin = upstreams.get(upstreamKey(upstream.card));
      if (twin) say(`Note: ${text} is the same upstream as ${twin.text}, and runs once.`);
      else upstreams.set(upstreamKey(upstream.card), { text, upstream });
    });
  }

  const runs = [...upstreams.values()].flatMap((upstream) => tasks.map((task) => ({ ...upstream, ...task })));
  const results: Result[] = [];
  for (const [index, { text, upstream, data, stampsHash, ...run }] of runs.entries()) {
    const recipe = { ...run.recipe, upstream: text };
    const what = `${recipe.task} with ${text}${flags.seeds ? `, seed ${recipe.seed}` : ''}`;
    say('', `Run ${index + 1} of ${runs.length}: ${what}`);
    await failures.past(what, async () => {
      const folder = join(out, placeOf(upstream.card, recipe));
      checkFolderWritable(folder);
      const key = await runKey(recipe, upstream.card.hash, stampsHash);
      const finished = await readFinished(folder, key, platform.store);
      const deliver = (delivery: Delivery) => writeFinished(folder, key, delivery, platform.store);
      const result = finished ?? (await evaluate(workbench, { ...data, upstream, recipe, deliver }, job));
      say(`${finished ? 'Already finished' : 'Finished'}: ${scoreOf(result)}, in ${folder}`);
      results.push(result);
      await writeOutput(reportPath, renderStandings(standings(results), reportOf));
    });
  }

  const table = standings(results);
  const zips = new Map<Standing, string | undefined>();
  for (const standing of table) {
    await failures.past(`predict.zip of ${standing.name}`, async () => {
      zips.set(standing, await writeSubmission(platform.store, out, standing));
    });
  }
  if (json) {
    const brief = (standing: Standing) => ({
      ...standing,
      results: standing.results.map(({ upstream, recipe }) => join(out, placeOf(upstream, recipe))),
      seeds: undefined,
      tasks: taskFigures(standing),
      predictZip: zips.get(standing),
    });
    printJson({ standings: table.map(brief), failures: failures.all });
  } else if (table.length > 0) {
    for (const standing of table) {
      printFacts([...standingFacts(standing), ['Submission', zips.get(standing)]]);
      print('');
    }
    print(`Report: ${reportPath}`);
  }
  failures.throwIfAny('suite');
}
