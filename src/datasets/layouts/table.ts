/** A table with a row for each clip, or one such table for each split. */
import { groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { baseName, extensionOf, folderOf, type InputFile } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { leftOut } from '../notes.ts';
import type { Draft, DraftClip, Reader, Source } from '../reader.ts';
import { splitOfPath } from '../split-names.ts';
import { clipsOfTables } from '../tables/clips.ts';
import { listsClips } from '../tables/delimited.ts';
import { openTable } from '../tables/open.ts';
import { startOf } from '../tables/text.ts';
import { isEnrolmentList } from '../target-speaker/lists.ts';
import { withTurns } from './rttm-folder.ts';

const EXTENSIONS = ['csv', 'tsv', 'jsonl', 'ndjson'];
const MOST_TABLES_TRIED = 100;

/** The table that the user named, or those called `metadata`. These outrank any corpus's own layout. */
export const namedTable: Reader = {
  layout: 'table',
  read(source) {
    if (source.chosen !== undefined) {
      const chosen = source.files.filter(
        ({ path }) => path === source.chosen && extensionOf(path) !== 'parquet',
      );
      return chosen.length > 0 ? readTables(source, chosen, []) : undefined;
    }
    const named = shallowest(
      tablesOf(source.files).filter(({ path }) => /^metadata\.\w+$/i.test(baseName(path))),
    );
    const onePerFolder = [...groupBy(named, ({ path }) => folderOf(path)).values()].map(([first]) => first);
    return named.length > 0 ? readTables(source, onePerFolder, named) : undefined;
  },
};

/** Any other table that lists audio. */
export const foundTable: Reader = {
  layout: 'table',
  async read(source) {
    const found = shallowest(await tablesOfClips(source.files));
    if (found.length === 0) return undefined;
    const perSplit = found.filter(({ path }) => splitOfPath(path));
    const splitCount = new Set(perSplit.map(({ path }) => splitOfPath(path))).size;
    if (splitCount > 1 && splitCount === perSplit.length) return readTables(source, perSplit, found);
    const single =
      found.length === 1 ? found : found.filter(({ path }) => baseName(path) === 'validated.tsv');
    if (single.length > 0) return readTables(source, single, found);
    throw new InputError(
      `${source.name} holds several tables of clips: ${listSome(found.map(({ path }) => path))}. Call the one to use "metadata.${extensionOf(found[0].path)}"${source.locate ? ', or name it instead of its folder' : ''}.`,
    );
  },
};

/** The tables among some files that seem to list audio. */
export async function tablesOfClips(files: InputFile[]): Promise<InputFile[]> {
  const listing: InputFile[] = [];
  const tables = tablesOf(files).sort((a, b) => depthOf(a) - depthOf(b));
  for (const file of tables.slice(0, MOST_TABLES_TRIED)) {
    if (listsClips(await startOf(file))) listing.push(file);
  }
  return listing;
}

async function readTables(source: Source, files: InputFile[], considered: InputFile[]): Promise<Draft> {
  const draft = await clipsOfTables(source, await Promise.all(files.map(openTable)));
  const unused = considered.filter((file) => !files.includes(file));
  return withTurns(source, {
    ...draft,
    clips: [...draft.clips, ...hiddenTest(source, draft)],
    description: `Clips and their labels as listed in ${listSome(files.map(({ path }) => path))}.`,
    notes: [...leftOut(unused, 'other table', 'of clips'), ...(draft.notes ?? [])],
  });
}

/** A folder called `test` that no row refers to, beside a train split, is a test set without labels. */
function hiddenTest({ audio }: Source, { clips, explained = [] }: Omit<Draft, 'description'>): DraftClip[] {
  const splits = new Set(clips.map((clip) => clip.split));
  if (!splits.has('train') || splits.has('test')) return [];
  const isInTest = ({ path }: InputFile) => /(^|\/)test(ing)?\//i.test(path);
  if (clips.some((clip) => isInTest(clip.audio)) || explained.some(isInTest)) return [];
  return audio
    .filter(isInTest)
    .map((file) => ({ id: file.path, audio: file, split: 'test', labels: new Map() }));
}

function tablesOf(files: InputFile[]): InputFile[] {
  return files
    .filter((file) => !isEnrolmentList(file))
    .filter(({ path }) => EXTENSIONS.includes(extensionOf(path)) || /(manifest|metadata)\.json$/i.test(path));
}

function depthOf(file: InputFile): number {
  return file.path.split('/').length;
}

function shallowest(files: InputFile[]): InputFile[] {
  const least = files.reduce((depth, file) => Math.min(depth, depthOf(file)), Infinity);
  return files.filter((file) => depthOf(file) === least);
}
