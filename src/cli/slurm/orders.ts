/** The files in the folder `slurm`: each job's order and script, and the receipts that finished jobs leave. */
import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { version } from '../../../package.json';
import { fileError } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { recipeSchema, RUNTIMES } from '../../engine/recipe.ts';
import { decodeJson } from '../../store/record.ts';
import { openFile } from '../files.ts';
import { COMPARISONS, SLURM_FOLDER } from '../grid.ts';
import { asJson, writeOutput } from '../output.ts';
import { quoted } from './words.ts';

/** All that a job needs, so that later edits of the recipe do not reach it. */
const Order = z.object({
  version: z.literal(version),
  kind: z.enum(['extract', 'train', 'compare']),
  name: z.string(),
  tasks: z.int(),
  recipePath: z.string(),
  cache: z.string(),
  out: z.string(),
  runs: z.array(
    z.object({
      choices: z.record(z.string(), z.unknown()),
      recipe: recipeSchema,
      /** What `auto` stands for on every node. */
      runtime: z.enum(RUNTIMES),
      upstreamHash: z.string(),
      key: z.string(),
      folder: z.string(),
    }),
  ),
});
export type Order = z.infer<typeof Order>;

export const fileOf = ({ out, name }: Order, ending: string) => join(out, SLURM_FOLDER, `${name}.${ending}`);

/** The script runs in the order's folder. `exec` lets Slurm's signal reach the program, which then keeps its work. */
export async function writeOrder(order: Order): Promise<void> {
  const command = [process.execPath, realpathSync(process.argv[1]), 'slurm-job', `${order.name}.json`];
  await writeOutput(fileOf(order, 'json'), asJson(order));
  await writeOutput(fileOf(order, 'sh'), `#!/bin/sh\nexec ${command.map(quoted).join(' ')}\n`);
}

export async function readOrder(path: string): Promise<Order> {
  const { data } = Order.safeParse(decodeJson(await openFile(path).read()));
  if (!data) throw fileError(path, 'this is damaged, or from another release. Submit the recipe again.');
  return data;
}

const readIfThere = (path: string) => readFile(path).catch(() => undefined);

export function writeReceipt(order: Order, task: number, items: string[]): Promise<void> {
  return writeOutput(fileOf(order, `${task}.done`), JSON.stringify(items));
}

/** What a finished task left: the keys of its features, or the hashes of its comparison. */
export async function readReceipt(order: Order, task: number): Promise<string[] | undefined> {
  return z.array(z.string()).safeParse(decodeJson(await readIfThere(fileOf(order, `${task}.done`)))).data;
}

export function comparisonHashes({ out }: Order): Promise<string[]> {
  return Promise.all(COMPARISONS.map(async ([name]) => sha256((await readIfThere(join(out, name))) ?? '')));
}
