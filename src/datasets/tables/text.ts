import { fileError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatBytes } from '../../base/format.ts';
import { Stage, type Job } from '../../base/job.ts';
import { describeImpostor } from '../../base/signatures.ts';
import { unpacked } from '../../base/unpack.ts';

const LARGEST_TABLE_BYTES = 500e6;
const START_BYTES = 2 ** 16;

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
  return decoded(file, new Uint8Array(await new Blob(pieces).arrayBuffer()));
}

function checkSize(file: InputFile, bytes: number): void {
  if (bytes <= LARGEST_TABLE_BYTES) return;
  throw fileError(file.path, `a table may be at most ${formatBytes(LARGEST_TABLE_BYTES)}. Use a part of it.`);
}

/** Strict, since a name decoded wrongly would be a missing file or a class of its own. */
function decoded(file: InputFile, bytes: Uint8Array): string {
  refuseImpostor(file, bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw fileError(file.path, 'this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").');
  }
}

export function refuseImpostor(file: InputFile, head: Uint8Array): void {
  const cause = describeImpostor(head);
  if (cause) throw fileError(file.path, cause);
}

/** Enough of a file to tell what it is. */
export async function startOf(file: InputFile): Promise<string> {
  return new TextDecoder().decode(await file.read(0, START_BYTES));
}
