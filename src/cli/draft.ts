import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { defined } from '../base/collections.ts';
import { fileError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { draftRecipe, MOST_SOURCE_CHARACTERS, PLACEHOLDERS, sourceFault } from '../engine/recipes/draft.ts';
import { checkText } from '../engine/recipes/file.ts';
import { Workbench } from '../engine/workbench.ts';
import { openFile } from './files.ts';
import { checkFileWritable, writeOutput } from './output.ts';
import { nodePlatform } from './platform.ts';
import type { SystemFlags } from './system-flags.ts';
import { openSystemFlags } from './systems.ts';
import { printText, say } from './terminal.ts';
import { isLocal } from './upstream.ts';
import { validateCells } from './validate.ts';

type DraftFlags = SystemFlags & { data?: string; upstream?: string[]; out?: string };

const MOST_BYTES_PER_CHARACTER = 4;

async function readSource(path: string): Promise<string> {
  const file = openFile(path);
  if (file.size > MOST_BYTES_PER_CHARACTER * MOST_SOURCE_CHARACTERS)
    throw fileError(path, 'this is too large to draft from. Save the text of the paper, and give that.');
  const text = await readText(file);
  const fault = sourceFault(text);
  if (fault) throw fileError(path, fault);
  return text;
}

export async function draft(paths: string[], flags: DraftFlags, job: Job): Promise<void> {
  const { out, cache } = flags;
  if (out && existsSync(out)) throw fileError(out, 'it exists already. Name another file for --out.');
  if (out) checkFileWritable(out);
  const sources = await Promise.all(paths.map(readSource));
  const data = flags.data && resolve(flags.data);
  const upstreams = flags.upstream?.map((name) => (isLocal(name, '.') ? resolve(name) : name));

  const system = defined(await openSystemFlags(flags, 'drafter', job));
  const { text, attempts } = await draftRecipe(system, { sources, data, upstreams }, job).finally(() =>
    system.close(),
  );
  printText(text);
  if (out) await writeOutput(out, text);
  say(
    `It passed the static checks in ${plural(attempts, 'attempt')}. Read it against the paper before you run it.`,
  );

  const { cells } = checkText(text);
  const lacksModel = !upstreams && cells.some(({ recipe }) => recipe.upstream === PLACEHOLDERS.upstream);
  if (!data || lacksModel) return say(`Put your own ${data ? 'model' : 'paths'} in, and validate it.`);
  await validateCells(
    new Workbench(nodePlatform(cache)),
    { path: out ?? 'The draft', cells },
    { cache },
    job,
  );
}
