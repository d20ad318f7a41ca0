/** The end of a run. Its training state goes last, so that a run that is stopped here need not train again. */
import { InputError } from '../base/errors.ts';
import { deleteUnder, putRecord } from '../store/pieces.ts';
import { StorageFull, type Store } from '../store/store.ts';
import { trainsHead } from './heads/kinds/index.ts';
import { headAmong, loadHead } from './heads/stored.ts';
import { ifRoom } from './if-room.ts';
import { saveRoster, type Roster } from './layers/roster.ts';
import type { Outcome, RunRequest } from './method.ts';
import type { Result } from './result.ts';
import { loadResult, saveResult } from './results.ts';

/** Gives what went wrong, if the store failed. */
async function faultIn(work: Promise<void>): Promise<InputError | undefined> {
  try {
    await work;
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

async function save(store: Store, result: Result, records: Outcome['records'], roster?: Roster) {
  await saveResult(store, result);
  for (const [name, record] of Object.entries(records))
    await putRecord(store, 'heads', `${result.id}/${name}`, record);
  if (roster) await ifRoom(saveRoster(store, result.id, roster));
}

function markedUnstored(result: Result, fault: InputError): Result {
  const cause = fault instanceof StorageFull ? 'Storage is full' : `Storage failed (${fault.message})`;
  const note = `${cause}, so this result or its head could not be stored. Save it as a file.`;
  return { ...result, notes: [note, ...result.notes] };
}

/** A result that cannot be stored is still delivered and returned, and says so. */
export async function keep(
  store: Store,
  { deliver }: RunRequest,
  found: Result,
  records: Outcome['records'],
  roster: Roster | undefined,
): Promise<Result> {
  const fault = await faultIn(save(store, found, records, roster));
  const result = fault ? markedUnstored(found, fault) : found;
  await deliver?.({ result, head: headAmong(result, records), isStored: !fault });
  if (!fault) await faultIn(deleteUnder(store, 'training', result.id));
  return result;
}

/** Delivers the result of this id, if it was measured here, its run came to its end, and its head is whole. */
export async function reuse(store: Store, { deliver }: RunRequest, id: string): Promise<Result | undefined> {
  const result = await loadResult(store, id).catch(() => undefined);
  if (!result || result.importedFrom || (await store.keys('training', `${id}/`)).length > 0) return undefined;
  const head = await loadHead(store, result);
  if (!head && trainsHead(result)) return undefined;
  await deliver?.({ result, head, isStored: true });
  return result;
}
