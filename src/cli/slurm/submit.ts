/** Sends what is missing of a recipe to Slurm. */
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { version } from '../../../package.json';
import { fileError, InputError, messageOf } from '../../base/errors.ts';
import { listSome } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { onDisk } from '../../store/disk-errors.ts';
import { checkSavable } from '../adapted.ts';
import { hasCudaProvider } from '../cuda.ts';
import { lackOfRoom } from '../extract.ts';
import { defaultFolder, SLURM_FOLDER } from '../grid.ts';
import { checkFolderWritable } from '../output.ts';
import { nodePlatform } from '../platform.ts';
import { anchorRecipe } from '../recipe-file.ts';
import { readRecipeWith, type RecipeFlags } from '../recipe-flags.ts';
import { say } from '../terminal.ts';
import { checkRuns } from './check.ts';
import { cancel, NoSlurm, readQueue, sbatch, type Queued } from './client.ts';
import { optionsFor, type SlurmFlags } from './options.ts';
import { fileOf, writeOrder } from './orders.ts';
import { reconcile } from './reconcile.ts';
import { withMissing, workOf, type Work } from './steps.ts';
import { logEnding, printSubmission, type Sent } from './summary.ts';
import { spans } from './words.ts';

type SubmitFlags = RecipeFlags &
  SlurmFlags & { cache: string; out?: string; smoke: boolean; dryRun?: boolean; json?: boolean };

/** A dry run works on a machine without Slurm too. */
function queueIfAny(dryRun: boolean): Promise<Queued[]> {
  return readQueue().catch((error) => {
    if (dryRun && error instanceof NoSlurm) return [];
    throw error;
  });
}

/** Ends the names of all the jobs of one output folder. */
const tagOf = async (out: string) =>
  `@${(await sha256(existsSync(out) ? realpathSync(out) : out)).slice(0, 8)}`;

/** Slurm reads `%` as a pattern, unless the path has a backslash. Then it reads none, and the tasks share a log. */
function logPattern(step: Work): string {
  const stem = fileOf(step.order, '');
  return stem.includes('\\')
    ? stem.replaceAll('\\', '\\\\') + logEnding(step, 'all')
    : stem.replaceAll('%', '%%') + logEnding(step, '%a');
}

/** `earlier` holds the steps that this one may wait for. */
function wordsFor({ step, fresh, behind }: Sent, earlier: Sent[], tag: string, flags: SlurmFlags): string[] {
  const { kind, name, order } = step;
  const awaited = earlier
    .filter((one) => step.after.includes(one.step.name))
    .flatMap((one) => [...one.kept.map(({ id }) => id), ...(one.words ? [one.id ?? one.step.name] : [])]);
  const ids = [...behind.map(({ id }) => id), ...awaited];
  // The comparison is of whichever runs finish.
  const dependency =
    ids.length > 0 ? [kind === 'train' ? 'afterok' : 'afterany', ...ids].join(':') : undefined;
  return [
    ...optionsFor(kind, flags, dependency),
    ...(kind === 'extract' ? [`--array=${spans(fresh)}${flags.atOnce ? `%${flags.atOnce}` : ''}`] : []),
    `--job-name=${name}${tag}`,
    `--chdir=${join(order.out, SLURM_FOLDER)}`,
    `--output=${logPattern(step)}`,
    '--parsable',
    fileOf(order, 'sh'),
  ];
}

async function send(one: Sent, words: string[], earlier: Sent[]): Promise<string> {
  try {
    await writeOrder(one.step.order);
    return await sbatch(words);
  } catch (error) {
    const ids = earlier.flatMap(({ id }) => id ?? []);
    if (!(error instanceof InputError) || ids.length === 0) throw error;
    throw new InputError(
      `${messageOf(error)}\nThe jobs before it were submitted, and stay: ${listSome(ids)}. Submit again for the rest.`,
    );
  }
}

export async function submit(recipePath: string, flags: SubmitFlags, job: Job): Promise<void> {
  const { cache: givenCache, out: givenOut, smoke, dryRun = false, json, ...rest } = flags;
  const { shards, atOnce, partition, time, mem, cpus, gpus, ...more } = rest;
  const { sbatch: forAll, sbatchExtract, sbatchTrain, ...recipeFlags } = more;
  const slurm = { atOnce, partition, time, mem, cpus, gpus, sbatch: forAll, sbatchExtract, sbatchTrain };

  const file = await readRecipeWith(recipePath, recipeFlags);
  const cells = file.cells.map((cell) => ({ ...cell, recipe: anchorRecipe(cell.recipe, '.') }));
  const [cache, out] = [resolve(givenCache), resolve(givenOut ?? defaultFolder(recipePath))];
  const isDirect = givenOut !== undefined && !file.isGrid;
  const logs = join(out, SLURM_FOLDER);
  checkFolderWritable(logs);
  if (isDirect && cells[0].recipe.tuning) checkSavable(out, cells[0].recipe.upstream);
  // If Slurm does not answer, that is said before any download.
  await queueIfAny(dryRun);

  const platform = nodePlatform(cache);
  const { runs, bytes } = await checkRuns(
    platform,
    { ...file, cells },
    { cache, out, isDirect, smoke: smoke && !dryRun },
    job,
  );
  const asksForGpu = optionsFor('extract', slurm).some((option) => /^--(gpus|gres=.*gpu)/.test(option));
  if (asksForGpu && runs.some(({ run }) => run.runtime === 'onnx') && !hasCudaProvider())
    say(
      'Note: onnxruntime-node is installed without its CUDA provider, so extraction will leave the GPUs idle. See docs/cluster.md.',
    );
  const common = { version, recipePath: resolve(recipePath), cache, out };
  const work = await workOf(runs, common, { isGrid: file.isGrid, shards });

  if (!dryRun) onDisk(logs, () => mkdirSync(logs, { recursive: true }));
  const tag = await tagOf(out);
  // The queue is read first: a job that ends in between is then seen twice, and not missed.
  const queue = (await queueIfAny(dryRun))
    .filter(({ name }) => name.endsWith(tag))
    .map((queued) => ({ ...queued, name: queued.name.slice(0, -tag.length) }));
  const { actions, cancelled, others } = reconcile(await withMissing(work, platform.store), queue);

  const isStart = actions.some(
    ({ step, fresh }) => step.kind === 'extract' && fresh.length === step.order.tasks,
  );
  const lack = isStart && (await lackOfRoom(bytes, platform.store));
  if (lack) throw fileError(cache, lack);

  job.signal?.throwIfAborted();
  if (!dryRun) await cancel(cancelled.map(({ id }) => id));
  const sent: Sent[] = [];
  for (const action of actions) {
    job.signal?.throwIfAborted();
    const words = action.fresh.length > 0 ? wordsFor(action, sent, tag, slurm) : undefined;
    sent.push({ ...action, words, id: words && !dryRun ? await send(action, words, sent) : undefined });
  }
  printSubmission({ out, dryRun, sent, cancelled, others }, json);
}
