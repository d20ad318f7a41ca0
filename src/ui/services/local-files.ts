import { Interruption } from '../../base/errors.ts';
import { compareText, folderOf, type FileSet, type InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { Stage, type Job } from '../../base/job.ts';
import type { Item, NextFiles } from '../files/items.ts';
import { Reopener } from '../files/reopener.ts';
import { handleNode, walk, type FoundFile } from '../files/tree.ts';

/**
 * Of one folder. Each File that is held costs Chromium about 10 kB, and slows the making of every other File and Blob.
 * The rest are opened again at each read.
 */
export const MOST_HELD_FILES = 5000;

/** An item with its files, whose paths begin with its name. */
export interface Listed {
  item: Item;
  files: InputFile[];
}

/**
 * A folder with a handle is walked here. On the page, the handle and the File of each of its entries would all have to
 * be collected again, and the page would stand still meanwhile. But Chromium's handles skip names that it thinks unsafe,
 * such as `12:30.wav`, so the page then gives whatever else it finds.
 */
async function* batchesOf({ key, folder, handle }: Item, next: NextFiles): AsyncGenerator<InputFile[]> {
  const known = folder && handle ? new Set<string>() : undefined;
  if (known && handle) {
    const reopener = new Reopener(handle as FileSystemDirectoryHandle);
    for await (const batch of walk(handleNode(handle))) {
      for (const { path } of batch) known.add(path);
      yield batch.map((found) =>
        known.size > MOST_HELD_FILES ? reopenedFile(found, reopener) : inputFile(found),
      );
    }
  }
  for (let batch = await next(key, known); batch; batch = await next(key)) yield batch.map(inputFile);
}

/** Lists dropped files, and keeps the lists while they are in use. */
export class LocalFiles {
  private readonly known = new Map<string, InputFile[]>();

  async list(items: readonly Item[], next: NextFiles, job: Job): Promise<Listed[]> {
    let stage: Stage | undefined;
    const listed: Listed[] = [];
    for (const item of items) {
      let files = this.known.get(item.key);
      if (!files) {
        stage ??= new Stage(job, 'Listing files', Infinity, 'files');
        files = [];
        for await (const batch of batchesOf(item, next)) {
          files.push(...batch);
          await stage.advance(batch.length);
        }
        this.known.set(item.key, files);
      }
      listed.push({ item, files });
    }
    return listed;
  }

  async filesOf(items: readonly Item[], next: NextFiles, job: Job): Promise<InputFile[]> {
    return (await this.list(items, next, job)).flatMap(({ files }) => files);
  }

  keepOnly(keys: readonly string[]): void {
    const wanted = new Set(keys);
    for (const key of this.known.keys()) if (!wanted.has(key)) this.known.delete(key);
  }
}

export function changedSinceDrop(path: string): Interruption {
  return new Interruption(
    `${path}: it was changed, moved or locked after it was dropped. Finished work is kept: put it right, or drop it again.`,
  );
}

async function readPart(path: string, open: () => File | Promise<File>, start?: number, end?: number) {
  try {
    const file = await open();
    // A slice is one more trip to the browser's own process.
    const part = !start && end === undefined ? file : file.slice(start, end);
    return new Uint8Array(await part.arrayBuffer());
  } catch {
    throw changedSinceDrop(path);
  }
}

export function inputFile({ path, file }: FoundFile): InputFile {
  return { path, size: file.size, read: (start, end) => readPart(path, () => file, start, end) };
}

/** Like a File, it refuses to be read once its size or its time has changed. */
function reopenedFile({ path, file: { size, lastModified } }: FoundFile, reopener: Reopener): InputFile {
  async function open(): Promise<File> {
    const file = await reopener.open(path);
    if (file.size !== size || file.lastModified !== lastModified) throw changedSinceDrop(path);
    return file;
  }
  return { path, size, read: (start, end) => readPart(path, open, start, end) };
}

/** One folder is the root; several items are taken to lie side by side. */
export function fileSet(listed: readonly Listed[]): FileSet {
  const [{ item, files }] = listed;
  if (listed.length > 1) {
    const name = `${item.name} and ${plural(listed.length - 1, 'other item')}`;
    return sorted(
      name,
      listed.flatMap((one) => one.files),
    );
  }
  if (!item.folder) return { name: item.name, files, chosen: item.name };
  return sorted(
    item.name,
    files.map((file) => ({ ...file, path: file.path.slice(item.name.length + 1) })),
  );
}

/** A model is its heaviest item, with the others beside it. */
export function modelFileSet(listed: readonly Listed[]): FileSet {
  const sizeOf = ({ files }: Listed) => largest(files)?.size ?? 0;
  const main = listed.reduce((best, one) => (sizeOf(one) > sizeOf(best) ? one : best));
  const others = listed.filter((one) => one !== main);
  return others.length > 0
    ? besideWeights({ ...fileSet([main]), chosen: undefined }, others)
    : fileSet(listed);
}

/** Adds files, such as a config that was given later, to the folder of the largest file. */
export function besideWeights(model: FileSet, added: readonly Listed[]): FileSet {
  const folder = folderOf(largest(model.files)?.path ?? '');
  const files = added
    .flatMap((one) => one.files)
    .map((file) => (folder ? { ...file, path: `${folder}/${file.path}` } : file));
  return { ...model, ...sorted(model.name, [...model.files, ...files]) };
}

function largest(files: readonly InputFile[]): InputFile | undefined {
  return files.reduce<InputFile | undefined>(
    (best, file) => (best && best.size >= file.size ? best : file),
    undefined,
  );
}

/** Of two files with one path, the later stays. */
function sorted(name: string, files: readonly InputFile[]): FileSet {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return { name, files: [...byPath.values()].sort((a, b) => compareText(a.path, b.path)) };
}
