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
import { RESULT, writeResult } from './evaluate.ts';
import { writeOutput } from './output.ts';
import { anchorRecipe } from './recipe-file.ts';
import { writeHead } from './trained.ts';

const MARK = 'finished.txt';
/** The command's own log often lies beside a table. */
const LOG = /\.(log|out|err)$/i;

/** Of the files that some data is read from, but for logs and for `apart`: what the command writes to, and its recipe. */
export function hashStamps(stamps: Map<string, string>, apart: string[]): Promise<string> {
  const folders = apart.map((folder) => join(resolve(folder), sep));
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

export async function readFinished(folder: string, key: string, store: Store): Promise<Result | undefined> {
  const [mark, bytes] = await Promise.all(
    [MARK, RESULT].map((name) => readFile(join(folder, name)).catch(() => undefined)),
  );
  if (!bytes || mark?.toString() !== (await markOf(key, bytes))) return undefined;
  const result = parseResult(decodeJson(bytes));
  // These two tasks' parts of predict.zip come from the cache, which may have been deleted.
  const needsOutputs = result.details.kind === 'diarization' || result.details.kind === 'search';
  return needsOutputs && (await store.keys('heads', `${result.id}/outputs/`)).length === 0
    ? undefined
    : result;
}
