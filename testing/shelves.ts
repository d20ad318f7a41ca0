/** Shelves as the stored fixtures hold them: base 64, by shelf and key. */
import { defined } from '../src/base/collections.ts';
import type { Shelf, Store } from '../src/store/store.ts';

type Dump = Record<string, Record<string, string>>;

export async function dumpShelves(store: Store, shelves: Shelf[]): Promise<Dump> {
  const dump: Dump = {};
  for (const shelf of shelves) {
    dump[shelf] = {};
    for (const key of await store.keys(shelf))
      dump[shelf][key] = Buffer.from(defined((await store.get(shelf, [key]))[0])).toString('base64');
  }
  return dump;
}

export async function restoreShelves(store: Store, dump: Dump): Promise<void> {
  for (const [shelf, entries] of Object.entries(dump))
    for (const [key, value] of Object.entries(entries))
      await store.put(shelf as Shelf, [[key, new Uint8Array(Buffer.from(value, 'base64'))]]);
}
