import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { fileError, InputError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { formatBytes, listSome } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { describeExport, describeImport } from '../engine/workspace/describe.ts';
import { exportWorkspace } from '../engine/workspace/export.ts';
import type { Extras } from '../engine/workspace/format.ts';
import { bytesOf, describeHolding, groupHoldings, type Grouping } from '../engine/workspace/groups.ts';
import { deleteHoldings, listHoldings } from '../engine/workspace/holdings.ts';
import { importWorkspace } from '../engine/workspace/import.ts';
import type { Holding, Kind } from '../engine/workspace/kinds.ts';
import { FolderStore } from '../store/folder.ts';
import { isFolder, openFile, openPath } from './files.ts';
import { checkFileWritable, writePieces } from './output.ts';
import { print, printJson, printTable, say } from './terminal.ts';

interface Flags {
  cache: string;
  json?: boolean;
}

function printHoldings(all: Holding[], by: Grouping): void {
  printTable(
    groupHoldings(all, by).flatMap(({ title, bytes, holdings }) => [
      [title, formatBytes(bytes), ''],
      ...holdings.map((one) => [`  ${one.title}`, formatBytes(one.bytes), describeHolding(one, by)]),
    ]),
  );
}

export async function usage({ cache, json, by }: Flags & { by: Grouping }): Promise<void> {
  const store = new FolderStore(cache);
  const holdings = await listHoldings(store);
  const [bytes, freeBytes = 0] = [bytesOf(holdings), await store.freeBytes()];
  if (json) return printJson({ cache, bytes, freeBytes, groups: groupHoldings(holdings, by) });
  printHoldings(holdings, by);
  print(`${cache} holds about ${formatBytes(bytes)}, and its disk has ${formatBytes(freeBytes)} free.`);
}

interface ClearFlags extends Flags {
  kind: Kind[];
  model?: string;
  dataset?: string;
  dryRun?: boolean;
}

export async function clear(flags: ClearFlags, job: Job): Promise<void> {
  const store = new FolderStore(flags.cache);
  const kinds = [...new Set(flags.kind)];
  let holdings = await listHoldings(store, kinds);
  for (const by of ['model', 'dataset'] as const) {
    if (flags[by] === undefined) continue;
    const names = [...new Set(holdings.flatMap((one) => one[by] ?? []))];
    holdings = holdings.filter((one) => one[by] === flags[by]);
    if (holdings.length === 0)
      throw new InputError(
        `--${by}: "${flags[by]}" has no ${kinds.join(', ')} in ${flags.cache}.${names.length > 0 ? ` These have: ${listSome(names, 10)}.` : ''}`,
      );
  }
  if (!flags.dryRun) await deleteHoldings(store, holdings, job);
  if (flags.json) return printJson({ deleted: !flags.dryRun, holdings });
  printHoldings(holdings, 'kind');
  if (holdings.length === 0) print('There is nothing to delete.');
  else print(flags.dryRun ? 'Nothing was deleted.' : 'Deleted, but for what other datasets share.');
}

export async function exportTo(zip: string, flags: Flags & Extras & { force?: boolean }, job: Job) {
  checkFileWritable(zip);
  if (!flags.force && statSync(zip, { throwIfNoEntry: false })?.isFile())
    throw fileError(zip, 'this file exists. Choose another name, or add --force to replace it.');
  // A mistyped folder would otherwise be made, and give an empty backup.
  if (!existsSync(flags.cache)) throw fileError(flags.cache, 'there is no such cache.');
  const store = new FolderStore(flags.cache);
  const exported = await exportWorkspace(store, flags, (pieces) => writePieces(zip, pieces), job);
  if (flags.json) printJson({ file: zip, ...exported });
  else print(describeExport(exported));
}

async function openGiven(path: string, job: Job): Promise<FileSet> {
  if (isFolder(path)) return openPath(path, job);
  return { name: basename(path), files: [openFile(path)], chosen: path };
}

export async function importFrom(zip: string, { cache, json }: Flags, job: Job): Promise<void> {
  const given = await openGiven(zip, job);
  const imported = await importWorkspace(new FolderStore(cache), given, job);
  say(...imported.cautions);
  if (imported.refusals.length > 0)
    throw new InputError([...imported.refusals, describeImport(imported)].join('\n'));
  if (json) printJson(imported);
  else print(describeImport(imported));
}
