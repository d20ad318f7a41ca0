/** How a suite or a grid knows that a folder already holds the result of a run. */
import { readFile, rm } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { version } from '../../package.json';
import { sha256 } from '../base/hash.ts';
import type { Delivery } from '../engine/method.ts';
import type { Recipe } from '../engine/recipe.ts';
import type { Result } from '../engine/result.ts';
import { parseResult } from '../engine/results.ts';
import { decodeJson } from '../store/record.ts';
import type { Store } from '../store/store.ts';
import { FURTHER_INPUTS } from '../tasks/task.ts';
import { RESULT, writeResult } from './evaluate.ts';
import { writeOutput } from './output.ts';
import { anchorRecipe } from './recipe-file.ts';
import { writeHead } from './trained.ts';

const MARK = 'finished.txt';
/** The command's own log often lies beside a table. */
const LOG = /\.(log|out|err)$/i;

const isWithin = (path: string, folder: string) =>
  join(resolve(path), sep).startsWith(join(resolve(folder), sep));

/**
 * Of the files that some data is read from, but for logs and for `apart`: what the command writes to, and its recipe. A
 * folder that holds any of the recipe's inputs, as `--out .` may, is not set apart.
 */
export function hashStamps(stamps: Map<string, string>, recipe: Recipe, apart: string[]): Promise<string> {
  const named = [recipe.data, ...FURTHER_INPUTS.flatMap((input) => recipe[input] ?? [])];
  const folders = apart
    .filter((folder) => !named.some((path) => isWithin(path, folder)))
    .map((folder) => join(resolve(folder), sep));
  const inputs = [...stamps].filter(
    ([path]) => !LOG.test(path) && !folders.some((folder) => join(path, sep).startsWith(folder)),
  );
  return sha256(JSON.stringify(inputs.sort()));
}

/** Of all that decides a result. The budget and the devices do not, so they may change between attempts. */
export function runKey(recipe: Recipe, upstreamHash: string, stampsHash: string): Promise<string> {
  const decisive = {
    ...anchorRecipe(recipe, '.'),
    upstream: upstreamHash,
    budgetGb: null,
    runtime: null,
    trainOn: null,
  };
  return sha256(JSON.stringify([version, Object.entries(decisive).sort(), stampsHash]));
}

const markOf = async (key: string, result: Uint8Array<ArrayBuffer>) => `${key} ${await sha256(result)}\n`;

/** The mark is written last, and vouches for one `result.json`. */
export async function writeFinished(
  folder: string,
  key: string,
  delivery: Delivery,
  store: Store,
): Promise<void> {
  await rm(join(folder, MARK), { force: true });
  await writeResult(folder, delivery.result);
  await writeHead(folder, delivery, store);
  await writeOutput(join(folder, MARK), await markOf(key, await readFile(join(folder, RESULT))));
}

/** For a change to a result that leaves it the outcome of the same run. */
export async function keepingFinished(folder: string, change: () => Promise<void>): Promise<void> {
  const mark = await readFile(join(folder, MARK), 'utf8').catch(() => '');
  const current = async () => markOf(mark.split(' ')[0], await readFile(join(folder, RESULT)));
  const vouches = mark !== '' && mark === (await current().catch(() => undefined));
  await change();
  if (vouches) await writeOutput(join(folder, MARK), await current());
}

/** With no `key`, whichever run the folder holds. */
export async function readFinished(
  folder: string,
  key: string | undefined,
  store: Store,
): Promise<Result | undefined> {
  const [mark, bytes] = await Promise.all(
    [MARK, RESULT].map((name) => readFile(join(folder, name)).catch(() => undefined)),
  );
  const text = mark?.toString() ?? '';
  if (!bytes || text !== (await markOf(key ?? text.split(' ')[0], bytes))) return undefined;
  const result = parseResult(decodeJson(bytes));
  // These two tasks' parts of predict.zip come from the cache, which may have been deleted.
  const needsOutputs = result.details.kind === 'diarization' || result.details.kind === 'search';
  return needsOutputs && (await store.keys('heads', `${result.id}/outputs/`)).length === 0
    ? undefined
    : result;
}
