/** Extracts one shard of the features of a run or a grid. */
import { groupBy, sum } from '../base/collections.ts';
import { fileError } from '../base/errors.ts';
import { formatBytes, formatCount, plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Platform } from '../engine/platform.ts';
import { cellName, type Cell } from '../engine/recipes/file.ts';
import { Extractor, sharedRuntime, type Extracted, type ShardNumber } from '../engine/shards/extractor.ts';
import { Workbench } from '../engine/workbench.ts';
import type { Store } from '../store/store.ts';
import { openRequest } from './evaluate.ts';
import { nodePlatform } from './platform.ts';
import { readRecipeWith, recipeFromFlags, type RecipeFlags } from './recipe-flags.ts';
import { print, printJson, say } from './terminal.ts';
import { validateCells, type Valid } from './validate.ts';

/** The rest is left for heads, results and the disk's other users. */
const USABLE_SHARE = 0.9;

type Planned = Pick<Valid, 'cell' | 'request' | 'plan'>;

/** One of each group of cells that differ only in their heads. */
export function withOwnFeatures<Run extends Cell>(cells: readonly Run[]): Run[] {
  const head = { lr: null, width: null, probeLayers: null, trainOn: null, languageModel: null };
  const keyOf = ({ recipe }: Cell) => JSON.stringify(Object.entries({ ...recipe, ...head }).sort());
  return [...groupBy(cells, keyOf).values()].map(([first]) => first);
}

/** About what extraction will add to the cache. Of a corpus that is half done, the plan's sample tells little. */
export function bytesToExtract(runs: readonly Planned[]): number {
  const bytesOf = ({ plan: { frames, cachedShare, storageBytes }, request }: Planned) =>
    frames && request.recipe.budgetGb === undefined ? (1 - cachedShare) * frames.bytes : storageBytes;
  const byUpstream = [...groupBy(runs, ({ request }) => request.upstream.card.hash).values()];
  return sum(byUpstream.map((same) => Math.max(...same.map(bytesOf))));
}

export async function lackOfRoom(bytes: number, store: Store): Promise<string | undefined> {
  const free = (await store.freeBytes()) ?? Infinity;
  if (bytes <= USABLE_SHARE * free) return undefined;
  return `the features need about ${formatBytes(bytes)} more, and its disk has ${formatBytes(free)} free. Choose another --cache, or give a --budget-gb that fits: frames beyond it are computed again at each use.`;
}

export const redrawnNote = (clips: number) =>
  `Not extracted ahead: ${plural(clips, 'training clip')} whose crop or noise the official preset draws anew at each use. Training runs the upstream on them.`;

function linesOf({ extracted, cached, runtimes, redrawn, overBudget, tooLarge }: Extracted): string[] {
  const on = runtimes.length > 0 ? ` on ${runtimes.join(', ')}` : '';
  const left = (clips: number, cause: string) =>
    clips > 0 && `Not stored: ${plural(clips, 'clip')} ${cause}. Training computes them at each use.`;
  return [
    `${plural(extracted, 'clip')} extracted${on}; ${formatCount(cached)} cached already.`,
    redrawn > 0 && redrawnNote(redrawn),
    left(overBudget, 'beyond this shard’s part of the budget'),
    left(tooLarge, 'too long for an entry of the cache'),
  ].filter((line) => line !== false);
}

/** Says how it went, and gives the keys of the shard's features. */
export async function extractShard(
  platform: Platform,
  runs: readonly Planned[],
  { shard, cache, json }: { shard: ShardNumber; cache: string; json?: boolean },
  job: Job,
): Promise<string[]> {
  const bytes = bytesToExtract(runs);
  const lack = await lackOfRoom(bytes, platform.store);
  if (lack && (await lackOfRoom(bytes / shard.count, platform.store))) throw fileError(cache, lack);
  if (lack) say(`Note: ${cache}: for all shards together, ${lack}`);
  const extractor = new Extractor(platform, shard);
  const stored = new Set<string>();
  const rows = [];
  for (const { cell, request, plan } of runs) {
    const name = cellName(cell);
    say(`Shard ${shard.index} of ${shard.count}: ${name}`);
    const recipe = { ...request.recipe, runtime: await sharedRuntime(platform, request, plan) };
    const outcome = await extractor.extract({ ...request, recipe }, job);
    for (const key of outcome.keys) stored.add(key);
    rows.push({ name, ...outcome, keys: undefined });
    (json ? say : print)(...linesOf(outcome));
  }
  if (json) printJson({ shard: shard.index, shards: shard.count, runs: rows });
  return [...stored];
}

export async function extract(
  recipePath: string | undefined,
  flags: RecipeFlags & { shard: ShardNumber; cache: string; json?: boolean },
  job: Job,
): Promise<void> {
  const { shard, cache, json, ...recipeFlags } = flags;
  const file = recipePath === undefined ? undefined : await readRecipeWith(recipePath, recipeFlags);
  const cells = withOwnFeatures(
    file?.cells ?? [{ choices: {}, recipe: recipeFromFlags(recipeFlags, undefined, 'extract') }],
  );
  const platform = nodePlatform(cache);
  const workbench = new Workbench(platform);
  async function planned(cell: Cell): Promise<Planned> {
    const request = await openRequest(cell.recipe, cache, job);
    return { cell, request, plan: await workbench.plan(request, job) };
  }
  const runs = file
    ? await validateCells(workbench, { ...file, cells }, { cache, skipsSmoke: () => true }, job)
    : [await planned(cells[0])];
  await extractShard(platform, runs, { shard, cache, json }, job);
}
