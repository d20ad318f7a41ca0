/** What is settled and tried on the submitting machine, so that a slip costs no wait in the queue. */
import { baseName } from '../../base/files.ts';
import { formatBytes, formatDuration, slug } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import type { Platform } from '../../engine/platform.ts';
import type { Recipe } from '../../engine/recipe.ts';
import { sharedRuntime } from '../../engine/shards/extractor.ts';
import { Workbench } from '../../engine/workbench.ts';
import { bytesToExtract, redrawnNote } from '../extract.ts';
import { readFinished } from '../finished.ts';
import { placeOf } from '../grid.ts';
import { say } from '../terminal.ts';
import { validateCells, type RecipeFile, type Valid } from '../validate.ts';
import type { PlacedRun } from './steps.ts';

interface Choices {
  cache: string;
  out: string;
  /** Whether the one run goes to `out` itself, and not to a folder in it. */
  isDirect: boolean;
  smoke: boolean;
}

/** This machine need not have the GPU that the jobs will. */
const withoutGpu = (recipe: Recipe): Recipe => ({
  ...recipe,
  runtime: recipe.runtime === 'webgpu' ? 'auto' : recipe.runtime,
  trainOn: 'wasm',
});

function describeNeeds(runs: Valid[], cache: string): string[] {
  if (runs.length === 0) return [];
  const most = (valueOf: (run: Valid) => number) => Math.max(...runs.map(valueOf));
  const redrawn = most(({ plan }) => plan.redrawnClips);
  const beyond = most(({ plan: { frames, cachedShare }, request }) =>
    frames && request.recipe.budgetGb !== undefined
      ? Math.min(frames.bytes - frames.budgetBytes, (1 - cachedShare) * frames.bytes)
      : 0,
  );
  const [memory, training] = [
    most(({ plan }) => plan.memoryBytes),
    most(({ plan }) => plan.seconds.training),
  ];
  return [
    `Storage: about ${formatBytes(bytesToExtract(runs))} more in ${cache}.`,
    `The largest run: about ${formatBytes(memory)} of memory besides Node’s own, and up to ${formatDuration(training)} of training on this machine’s cores.`,
    redrawn > 0 && redrawnNote(redrawn),
    beyond > 0 &&
      `Not stored: about ${formatBytes(beyond)} of frames beyond the budget. Training computes them at each use.`,
  ].filter((line) => line !== false);
}

/** Downloads what the recipe names, since compute nodes are often offline. */
export async function checkRuns(
  here: Platform,
  { path, cells }: RecipeFile,
  { cache, out, isDirect, smoke }: Choices,
  job: Job,
): Promise<{ runs: PlacedRun[]; bytes: number }> {
  // How much memory there is, only the job will know.
  const platform = { ...here, memoryBytes: undefined };
  async function place(run: Valid) {
    const { key, folder: own } = await placeOf(run, { out, cache, recipePath: path });
    const folder = isDirect ? out : own;
    return { key, folder, isFinished: (await readFinished(folder, key, platform.store)) !== undefined };
  }
  const valid = await validateCells(
    new Workbench(platform),
    { path, cells: cells.map((cell) => ({ ...cell, recipe: withoutGpu(cell.recipe) })) },
    { cache, skipsSmoke: async (run) => !smoke || (await place(run)).isFinished },
    job,
  );

  const placed: PlacedRun[] = [];
  const unfinished: Valid[] = [];
  for (const [at, run] of valid.entries()) {
    const { request, plan } = run;
    const { card } = request.upstream;
    const { key, folder, isFinished } = await place(run);
    const runtime = await sharedRuntime(platform, { ...request, recipe: cells[at].recipe }, plan);
    placed.push({
      run: { ...cells[at], runtime, upstreamHash: card.hash, key, folder },
      model: slug(baseName(card.name)),
      plan,
    });
    if (!isFinished) unfinished.push(run);
  }
  say(...describeNeeds(unfinished, cache));
  return { runs: placed, bytes: bytesToExtract(unfinished) };
}
