import { fileError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatBytes } from '../../base/format.ts';
import { Stage, type Job } from '../../base/job.ts';
import { unpacked } from '../../base/unpack.ts';

const LARGEST_TABLE_BYTES = 500e6;

export async function readList(file: InputFile): Promise<string> {
  checkSize(file, file.size);
  return decoded(file, await file.read());
}

/** As {@link readList}, for a list that may be packed with gzip. */
export async function readPackedList(file: InputFile, job: Job): Promise<string> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const piece of unpacked(file, new Stage(job, 'Reading the dataset', file.size, 'bytes'))) {
    checkSize(file, (size += piece.length));
    pieces.push(piece.slice());
  }
  return decoded(file, await new Blob(pieces).arrayBuffer());
}

function checkSize(file: InputFile, bytes: number): void {
  if (bytes <= LARGEST_TABLE_BYTES) return;
  throw fileError(file.path, `a table may be at most ${formatBytes(LARGEST_TABLE_BYTES)}. Use a part of it.`);
}

/** Strict, since a name decoded wrongly would be a missing file or a class of its own. */
function decoded(file: InputFile, bytes: Uint8Array | ArrayBuffer): string {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw fileError(file.path, 'this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").');
  }
  if (text.startsWith('version https://git-lfs')) throw lfsError(file);
  return text;
}

export function lfsError(file: InputFile): Error {
  return fileError(file.path, 'this is a Git LFS pointer, not the data. Run "git lfs pull" in its folder.');
}
