/** A result on disk, with its head and its upstream. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from '../base/errors.ts';
import type { Job } from '../base/job.ts';
import { readResults } from '../engine/compare/import.ts';
import { headKindOf } from '../engine/heads/kinds/index.ts';
import {
  foldsOf,
  headFileName,
  headFiles,
  loadHead,
  readHeadFiles,
  type Head,
} from '../engine/heads/stored.ts';
import { findByHash, likeliestFirst, upstreamFor } from '../engine/heads/upstream.ts';
import type { Delivery } from '../engine/method.ts';
import type { Recipe } from '../engine/recipe.ts';
import type { Result } from '../engine/result.ts';
import { parseResult } from '../engine/results.ts';
import type { Store } from '../store/store.ts';
import { BASELINES } from '../upstreams/open.ts';
import type { Upstream } from '../upstreams/upstream.ts';
import { RECIPE, RESULT } from './evaluate.ts';
import { isFolder, openFile } from './files.ts';
import { openLibrary } from './models.ts';
import { writeOutput } from './output.ts';
import { readRecipe } from './recipe-file.ts';
import { writeOutputAudio } from './sounds.ts';
import { loadUpstream } from './upstream.ts';

export interface ResultFile {
  path: string;
  result: Result;
}

/** `given` is a `result.json` or its folder. */
export async function openResult(given: string): Promise<ResultFile> {
  const path = isFolder(given) ? join(given, RESULT) : given;
  if (path !== given && !existsSync(path))
    throw fileError(given, `a result is needed here, and this folder holds no ${RESULT}.`);
  const results = await readResults(openFile(path));
  if (results.length > 1) throw fileError(path, 'it holds several results, and one is needed.');
  return { path, result: parseResult(results[0]) };
}

/** Beside the result, so that it outlasts the cache; and so is any output audio. */
export async function writeHead(folder: string, { result, head }: Delivery, store: Store): Promise<void> {
  if (!head) return;
  await writeOutputAudio(folder, result, store);
  for await (const { name, bytes } of headFiles(head)) await writeOutput(join(folder, name), bytes);
}

const headPaths = ({ path, result }: ResultFile) =>
  foldsOf(result).map((fold) => join(dirname(path), headFileName(fold)));

/** What an export must not overwrite. */
export const filesOf = (file: ResultFile) => [
  file.path,
  join(dirname(file.path), RECIPE),
  ...headPaths(file),
];

export async function openHead(file: ResultFile, store: Store): Promise<Head> {
  const { path, result } = file;
  headKindOf(result);
  const paths = headPaths(file);
  const isBeside = paths.every((own) => existsSync(own));
  const head = await (isBeside ? readHeadFiles(result, paths.map(openFile)) : loadHead(store, result));
  if (head) return head;
  const names = foldsOf(result).map(headFileName).join(', ');
  throw fileError(path, `its head is neither beside it (${names}) nor in the cache. Run its recipe again.`);
}

/** The recipe beside a result has absolute paths, where the result has them as they were typed. */
export async function recipeOf({ path, result }: ResultFile): Promise<Recipe> {
  const beside = await readRecipe(join(dirname(path), RECIPE)).catch(() => undefined);
  return beside?.task === result.recipe.task ? beside : result.recipe;
}

/** Nothing is downloaded unless `--upstream` names it. */
export async function openOwnUpstream(
  file: ResultFile,
  { upstream: named, cache }: { upstream?: string; cache: string },
  job: Job,
): Promise<Upstream> {
  const { path, result } = file;
  const open = (text: string) => loadUpstream(text, { ...result.recipe, cache }, job);
  if (named !== undefined) return upstreamFor(result, await open(named));
  const paths = new Set([(await recipeOf(file)).upstream, result.recipe.upstream]);
  const kept = likeliestFirst(result, await openLibrary(cache).list()).map(({ id }) => id);
  const found = await findByHash(result, [...BASELINES, ...[...paths].filter(existsSync), ...kept], open);
  if (found) return found.upstream;
  throw fileError(
    path,
    `its model, ${result.upstream.name}, is neither where it was nor among those downloaded. Name it with --upstream.`,
  );
}
