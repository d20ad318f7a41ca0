/** What a job does on its node. */
import { hostname } from 'node:os';
import { fileError, InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import type { Delivery } from '../../engine/method.ts';
import type { Platform } from '../../engine/platform.ts';
import type { Recipe } from '../../engine/recipe.ts';
import { cellName } from '../../engine/recipes/file.ts';
import { summarise, type ProbeSummary } from '../../engine/summary.ts';
import { Workbench } from '../../engine/workbench.ts';
import { writeAdapted } from '../adapted.ts';
import { isGivenGpu } from '../cuda.ts';
import { evaluate } from '../evaluate.ts';
import { extractShard, withOwnFeatures } from '../extract.ts';
import { readFinished, writeFinished } from '../finished.ts';
import { compareGrid, placeOf } from '../grid.ts';
import { nodePlatform } from '../platform.ts';
import { summaryOf } from '../run.ts';
import { printFacts, say } from '../terminal.ts';
import { validateCells } from '../validate.ts';
import { comparisonHashes, readOrder, writeReceipt, type Order } from './orders.ts';

/** A job keeps off the GPUs of its node that it was not given. */
function onThisNode({ recipe, runtime }: Order['runs'][number]): Recipe {
  const wanted = recipe.trainOn ?? (recipe.runtime === 'onnx' ? 'auto' : recipe.runtime);
  const hasGpu = isGivenGpu() || Boolean(process.env.SLURM_JOB_GPUS);
  return { ...recipe, runtime, trainOn: wanted === 'auto' && !hasGpu ? 'wasm' : wanted };
}

async function open({ recipePath, cache }: Order, runs: Order['runs'], workbench: Workbench, job: Job) {
  const cells = runs.map((run) => ({ choices: run.choices, recipe: onThisNode(run) }));
  const valid = await validateCells(
    workbench,
    { path: recipePath, cells },
    { cache, skipsSmoke: () => true },
    job,
  );
  const changed = runs.find((run, at) => run.upstreamHash !== valid[at].request.upstream.card.hash);
  if (changed)
    throw fileError(changed.recipe.upstream, 'it has changed since it was submitted. Submit again.');
  return valid;
}

async function extract(order: Order, platform: Platform, job: Job): Promise<void> {
  const index = Number(process.env.SLURM_ARRAY_TASK_ID);
  if (!(index >= 1 && index <= order.tasks))
    throw new InputError(`SLURM_ARRAY_TASK_ID must be from 1 to ${order.tasks}.`);
  const runs = await open(order, withOwnFeatures(order.runs), new Workbench(platform), job);
  const shard = { index, count: order.tasks };
  await writeReceipt(order, index, await extractShard(platform, runs, { shard, cache: order.cache }, job));
}

async function train(order: Order, platform: Platform, job: Job): Promise<void> {
  const [{ folder, recipe, key: submittedKey }] = order.runs;
  const workbench = new Workbench(platform);
  const [run] = await open(order, order.runs, workbench, job);
  const { key } = await placeOf(run, order);
  if (key !== submittedKey)
    say('Note: the data’s files have changed since they were submitted. They are used as they are now.');

  async function deliver(delivery: Delivery): Promise<void> {
    const { result, head } = delivery;
    if (folder === order.out && result.tuning && head)
      await writeAdapted(folder, head, run.request.upstream, job);
    await writeFinished(folder, key, { ...delivery, result: { ...result, recipe } }, platform.store);
  }
  const earlier = await readFinished(folder, key, platform.store);
  printFacts(summaryOf(earlier ?? (await evaluate(workbench, { ...run.request, deliver }, job))));
  say(`${earlier ? 'Already finished' : 'Finished'}, in ${folder}`);
}

async function compare(order: Order, { store }: Platform, job: Job): Promise<void> {
  const finished = [];
  const missing = [];
  for (const cell of order.runs) {
    const result = await readFinished(cell.folder, undefined, store);
    if (result) finished.push({ cell, folder: cell.folder, summary: summarise(result) as ProbeSummary });
    else missing.push(`  ${cellName(cell)}`);
  }
  await compareGrid(finished, order, job);
  if (missing.length > 0) {
    const lead = `${plural(missing.length, 'run')} of the grid did not finish. See the logs, and submit again:`;
    throw new InputError([lead, ...missing].join('\n'));
  }
  await writeReceipt(order, 1, await comparisonHashes(order));
}

export async function runJob(path: string, job: Job): Promise<void> {
  say(`--- Job ${process.env.SLURM_JOB_ID ?? 'by hand'} on ${hostname()}, ${new Date().toISOString()}`);
  process.env.CUDA_VISIBLE_DEVICES ??= '';
  const order = await readOrder(path);
  await { extract, train, compare }[order.kind](order, nodePlatform(order.cache), job);
}
