import { fileError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { formatBytes } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { FolderStore } from '../store/folder.ts';
import { ModelLibrary, type LibraryModel } from '../store/models.ts';
import { CATALOGUE } from '../upstreams/hub/catalogue.ts';
import { print, printJson, printTable, say } from './terminal.ts';

interface ModelsFlags {
  cache: string;
  json?: boolean;
}

export function hubAccess() {
  const { HF_TOKEN, HF_ENDPOINT } = process.env;
  return { token: HF_TOKEN, endpoint: HF_ENDPOINT || undefined };
}

export function openLibrary(cache: string): ModelLibrary {
  return new ModelLibrary(new FolderStore(cache), hubAccess());
}

/** The id of a well-known name, also as s3prl spells it (`hubert_base`). Other text is left as it is. */
export function hubIdOf(text: string): string {
  return CATALOGUE.find(({ name }) => name === text.toLowerCase().replaceAll('_', '-'))?.id ?? text;
}

/** Says what it is about to fetch. A model that is all here causes no request. */
export async function download(
  library: ModelLibrary,
  wanted: string | LibraryModel,
  job: Job,
): Promise<FileSet> {
  const model = typeof wanted === 'string' ? await library.describe(wanted, job) : wanted;
  if (!model.complete) {
    const resumed = model.storedBytes > 0 ? `, of which ${formatBytes(model.storedBytes)} is here` : '';
    say(`${model.id}: ${formatBytes(model.bytes)}${resumed}; licence: ${model.licence ?? 'not stated'}.`);
  }
  return library.download(model, job);
}

export async function listModels({ cache, json }: ModelsFlags): Promise<void> {
  const downloaded = await openLibrary(cache).list();
  if (json) return printJson({ downloaded, wellKnown: CATALOGUE });
  print(downloaded.length > 0 ? `Downloaded to ${cache}:` : 'No model is downloaded.');
  printTable(
    downloaded.map(({ id, bytes, storedBytes, complete, licence }) => [
      `  ${id}`,
      complete ? formatBytes(bytes) : `${formatBytes(storedBytes)} of ${formatBytes(bytes)}, unfinished`,
      licence ?? 'licence not stated',
    ]),
  );
  print('', 'Well-known names, for --upstream and models download:');
  printTable(CATALOGUE.map(({ name, title }) => [`  ${name}`, title]));
}

export async function downloadModel(text: string, { cache, json }: ModelsFlags, job: Job): Promise<void> {
  const library = openLibrary(cache);
  const { name } = await download(library, hubIdOf(text), job);
  if (json) printJson(await library.describe(name, job));
  else print(`${name} is downloaded, and works offline.`);
}

export async function deleteModel(text: string, { cache, json }: ModelsFlags): Promise<void> {
  const id = hubIdOf(text);
  if (!(await openLibrary(cache).delete(id)))
    throw fileError(text, `no such model is downloaded to ${cache}.`);
  if (json) printJson({ deleted: id });
  else print(`Deleted ${id}.`);
}
