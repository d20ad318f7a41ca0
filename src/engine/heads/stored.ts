/** A result's trained heads, one for each fold: in the store, and as files that outlast it. */
import { fileError, InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { getRecord, putRecord } from '../../store/pieces.ts';
import { decodeRecord, encodeRecord, isNewerRecord, type StoredRecord } from '../../store/record.ts';
import type { Bytes, Store } from '../../store/store.ts';
import type { Result } from '../result.ts';

const MOST_FILE_BYTES = 1e9;

export interface Head<About = unknown> {
  result: Result;
  /** By fold; where the task has none, there is only 1. `About` says what the outputs mean. */
  folds: Map<number, StoredRecord<About>>;
}

export function foldsOf({ folds }: Result): number[] {
  return folds?.map(({ fold }) => fold) ?? [1];
}

/** It is the same for every fold. */
export function aboutOf<About>({ folds: [[, { about }]] }: Head<About>): About {
  return about;
}

const nameOf = (fold: number) => `head-${fold}`;
const keyOf = ({ id }: Result, fold: number) => `${id}/${nameOf(fold)}`;

export const headFileName = (fold: number) => `${nameOf(fold)}.safetensors`;

/** From the records of a run that has just ended. Undefined for a task that keeps none. */
export function headAmong(result: Result, records: Record<string, StoredRecord<unknown>>): Head | undefined {
  const folds = foldsOf(result);
  if (!folds.every((fold) => nameOf(fold) in records)) return undefined;
  return { result, folds: new Map(folds.map((fold) => [fold, records[nameOf(fold)]])) };
}

/** Undefined unless every fold's is there and whole. */
export async function loadHead(store: Store, result: Result): Promise<Head | undefined> {
  const folds: Head['folds'] = new Map();
  for (const fold of foldsOf(result)) {
    const record = await getRecord(store, 'heads', keyOf(result, fold));
    if (!record) return undefined;
    folds.set(fold, record);
  }
  return { result, folds };
}

export async function requireHead(store: Store, result: Result): Promise<Head> {
  const head = await loadHead(store, result);
  if (!head) throw new InputError('This result’s head is no longer in this browser.');
  return head;
}

export async function saveHead(store: Store, { result, folds }: Head): Promise<void> {
  for (const [fold, record] of folds) await putRecord(store, 'heads', keyOf(result, fold), record);
}

/** With no fold, all of them; or the first, where each has tuned an upstream of its own. */
export function onlyFold<About>(head: Head<About>, fold: number | undefined): Head<About> {
  if (head.result.tuning) fold ??= [...head.folds.keys()][0];
  if (fold === undefined) return head;
  const record = head.folds.get(fold);
  if (record) return { ...head, folds: new Map([[fold, record]]) };
  const known = head.result.folds ? `its folds are ${foldsOf(head.result).join(', ')}` : 'it has no folds';
  throw new InputError(`This result has no fold ${fold}: ${known}.`);
}

/** A file also names its result and fold, since a folder may be written again by another run. */
interface FileAbout {
  result?: string;
  fold: number;
  head: unknown;
}

export async function* headFiles({ result, folds }: Head): AsyncGenerator<{ name: string; bytes: Bytes }> {
  for (const [fold, { about: head, tensors }] of folds) {
    const about: FileAbout = { result: result.id, fold, head };
    yield { name: headFileName(fold), bytes: await encodeRecord({ about, tensors }) };
  }
}

export async function readHeadFiles(result: Result, files: readonly InputFile[]): Promise<Head> {
  const folds: Head['folds'] = new Map();
  for (const file of files) {
    const bytes = file.size > MOST_FILE_BYTES ? undefined : await file.read();
    const record = await decodeRecord<FileAbout>(bytes);
    if (!record && bytes && (await isNewerRecord(bytes)))
      throw fileError(file.path, 'this head is from a newer release. Update SUPERB Workbench to use it.');
    if (!record?.about.result) throw fileError(file.path, 'this is not a trained head, or it is damaged.');
    if (record.about.result !== result.id) throw fileError(file.path, 'this is the head of another result.');
    folds.set(record.about.fold, { about: record.about.head, tensors: record.tensors });
  }
  const missing = foldsOf(result).filter((fold) => !folds.has(fold));
  if (missing.length > 0)
    throw new InputError(`The head also needs ${missing.map(headFileName).join(', ')}.`);
  return { result, folds: new Map([...folds].sort(([a], [b]) => a - b)) };
}
