import { accessSync, constants, existsSync, mkdtempSync, realpathSync, rmdirSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileError } from '../base/errors.ts';
import { diskError, onDisk } from '../store/disk-errors.ts';

/** Fails now, and not after hours of work, if files cannot be made in this folder. Leaves nothing behind. */
export function checkFolderWritable(folder: string): void {
  let nearest = folder;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  if (!onDisk(folder, () => statSync(nearest)).isDirectory()) {
    throw fileError(folder, `${nearest === folder ? 'this' : nearest} is a file, and a folder is needed.`);
  }
  onDisk(`${folder} cannot be written`, () => rmdirSync(mkdtempSync(join(nearest, '.superb-'))));
}

/** As {@link checkFolderWritable}, for one file. */
export function checkFileWritable(path: string): void {
  if (!existsSync(path)) return checkFolderWritable(dirname(path));
  if (statSync(path).isDirectory()) throw fileError(path, 'this is a folder, and a file is needed.');
  onDisk(path, () => accessSync(path, constants.W_OK));
}

/** As {@link checkFileWritable}, and refuses to write over any of the command's inputs. */
export function checkOutput(path: string, inputs: readonly string[]): void {
  checkFileWritable(path);
  if (
    existsSync(path) &&
    inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(path))
  )
    throw fileError(path, 'this is one of the inputs. Choose another --out.');
}

/** For content that is made as it is written. An earlier file stays until the new one is whole. */
export async function writePieces(
  path: string,
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  // A pipe or a device, such as /dev/null, must not be replaced.
  const stats = onDisk(path, () => statSync(path, { throwIfNoEntry: false }));
  const target = stats?.isFile() ? realpathSync(path) : path;
  const draft = stats && !stats.isFile() ? path : `${target}.${process.pid}.part`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, pieces, { mode: stats?.mode });
    if (draft !== path) await rename(draft, target);
  } catch (error) {
    if (draft !== path) await rm(draft, { force: true });
    throw error instanceof Error && 'syscall' in error ? diskError(path, error) : error;
  }
}

export function writeOutput(path: string, content: string | Uint8Array): Promise<void> {
  return writePieces(path, [typeof content === 'string' ? Buffer.from(content) : content]);
}

export function asJson(document: unknown): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}
