import {
  closeSync,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { changedInUse, fileError, Interruption } from '../base/errors.ts';
import { compareText, extensionOf, type FileSet, type InputFile } from '../base/files.ts';
import { formatCount } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { diskError, onDisk } from '../store/disk-errors.ts';

// Synchronous calls are several times as fast on small files, and never hold more than one descriptor.

const MOST_ENTRIES = 2_000_000;
const LONGEST_READ_BYTES = 2 ** 30;
/** A model's folder in the Hugging Face cache, whose own name is only a commit. */
const HUB_SNAPSHOT = /models--([^/\\]+?)--([^/\\]+)[/\\]snapshots[/\\][0-9a-f]{40}$/;
const NEVER_ENTERED = new Set(['.git', 'lost+found']);

/** A folder with all that is below it, or a file with those beside it. */
export async function openPath(path: string, job: Job = {}): Promise<FileSet> {
  const name = basename(resolve(path));
  if (onDisk(path, () => statSync(path)).isDirectory()) {
    const cached = HUB_SNAPSHOT.exec(resolve(path));
    return {
      name: cached ? `${cached[1]}/${cached[2]}` : name,
      files: await list(path, true, job),
      locate: locator(path),
    };
  }
  openFile(path);
  const folder = dirname(path);
  const files = await list(folder, false, job);
  if (extensionOf(name) !== 'onnx' || basename(resolve(folder)) !== 'onnx')
    return { name, chosen: name, files, locate: locator(folder) };
  // An export in a model's `onnx` folder has its configs one level up.
  const top = join(folder, '..');
  const all = [
    ...(await list(top, false, job)),
    ...files.map((file) => ({ ...file, path: `onnx/${file.path}` })),
  ];
  all.sort((a, b) => compareText(a.path, b.path));
  return { name, chosen: `onnx/${name}`, files: all, locate: locator(top) };
}

/** One file, which keeps the path that it was named by. */
export function openFile(path: string): InputFile {
  const stats = onDisk(path, () => statSync(path));
  if (stats.isDirectory()) throw fileError(path, 'this is a folder, and a file is needed.');
  if (!stats.isFile())
    throw fileError(path, 'this is a pipe or a device. Save its contents to a file first.');
  return diskFile(path, path, stats);
}

async function list(root: string, deep: boolean, job: Job): Promise<InputFile[]> {
  const files: InputFile[] = [];
  let entries = 0;

  async function enter(folder: string, prefix: string, above: readonly string[]): Promise<void> {
    const real = join(
      onDisk(folder, () => realpathSync.native(folder)),
      sep,
    );
    // A link to a folder that we are already inside would never end.
    if (above.some((ancestor) => ancestor.startsWith(real))) return;
    for (const name of onDisk(folder, () => readdirSync(folder))) {
      if (++entries > MOST_ENTRIES) {
        throw fileError(root, `it holds over ${formatCount(MOST_ENTRIES)} files. Name a folder further in.`);
      }
      if (entries % 4096 === 0) {
        await setImmediate();
        job.signal?.throwIfAborted();
      }
      const location = join(folder, name);
      const stats = statsOf(location);
      // A broken link is listed, so that whoever needs it fails by name instead of going without.
      if (!stats || stats.isFile()) files.push(diskFile(location, prefix + name, stats));
      else if (deep && stats.isDirectory() && !NEVER_ENTERED.has(name)) {
        await enter(location, `${prefix}${name}/`, [...above, real]);
      }
    }
  }

  await enter(root, '', []);
  return files.sort((a, b) => compareText(a.path, b.path));
}

export const isFolder = (path: string) => statsOf(path)?.isDirectory() ?? false;

function statsOf(location: string): Stats | undefined {
  try {
    return statSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function locator(root: string): FileSet['locate'] {
  return async (path) => {
    const location = resolve(root, path.replaceAll('\\', '/'));
    const stats = statsOf(location);
    if (!stats?.isFile()) return undefined;
    return diskFile(location, relative(root, location).replaceAll(sep, '/'), stats);
  };
}

/** Set while {@link stamped} runs. */
let stamps: Map<string, string> | undefined;

/** Also gives the size and time of change of every file that `open` lists or finds, by its absolute path. */
export async function stamped<T>(open: () => Promise<T>): Promise<[T, Map<string, string>]> {
  const own = (stamps = new Map());
  try {
    return [await open(), own];
  } finally {
    stamps = undefined;
  }
}

/** A program can set a file's time of modification back, but not its time of change. */
const stampOf = (stats: Stats | undefined) => `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;

/** It gives only the bytes that the file had when it was listed, so weights cannot change between hash and use. */
function diskFile(location: string, path: string, stats: Stats | undefined): InputFile {
  const [size, stamp] = [stats?.size ?? 0, stampOf(stats)];
  stamps?.set(resolve(location), stamp);
  return {
    path,
    size,
    async read(start = 0, end = size) {
      try {
        return readRange(location, stamp, start, Math.min(end, size));
      } catch (error) {
        if (error instanceof Interruption) throw error;
        const fault = diskError(location, error);
        if (stampOf(statsOf(location)) === stamp) throw fault;
        throw new Interruption(`${fault.message} Finished work is kept: put it right, and run again.`);
      }
    },
  };
}

function readRange(location: string, stamp: string, start: number, end: number): Uint8Array<ArrayBuffer> {
  const descriptor = openSync(location, 'r');
  try {
    const bytes = new Uint8Array(Math.max(0, end - start));
    let done = 0;
    for (let count = 1; done < bytes.length && count > 0; done += count) {
      const part = bytes.subarray(done, done + LONGEST_READ_BYTES);
      count = readSync(descriptor, part, 0, part.length, start + done);
    }
    if (done < bytes.length || stampOf(fstatSync(descriptor)) !== stamp) throw changedInUse(location);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}
