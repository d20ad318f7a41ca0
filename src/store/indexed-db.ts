import { openDB, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import { Interruption, messageOf } from '../base/errors.ts';
import { isNamed, openingFault } from './database-errors.ts';
import { withRoom } from './room.ts';
import {
  FLUSHED_SHELVES,
  SHELVES,
  StorageFull,
  type Bytes,
  type Entries,
  type Shelf,
  type Store,
} from './store.ts';
import { fromStored, toStored } from './stored-value.ts';

/** Raise it when a shelf is added; the upgrade creates those that are missing. */
const VERSION = 1;

/** Their entries are records, which have checksums of their own. */
const UNSEALED: readonly Shelf[] = ['features', 'indexes'];

type WritableShelf = IDBPObjectStore<unknown, [Shelf], Shelf, 'readwrite'>;

/** The store of the app: one object store for each shelf. */
export class IndexedDbStore implements Store {
  private connection?: Promise<IDBPDatabase>;

  constructor(private readonly name = 'superb-workbench') {}

  async get(shelf: Shelf, keys: readonly string[]): Promise<(Bytes | undefined)[]> {
    const database = await this.open();
    const read = async (some: readonly string[]): Promise<unknown[]> => {
      const { store, done } = database.transaction(shelf);
      return (await Promise.all([done, ...some.map((key) => store.get(key))])).slice(1);
    };
    // One unreadable entry aborts its whole transaction, so each is then tried alone.
    const readAlone = async (key: string) => (await read([key]).catch(() => []))[0];
    const values = await read(keys).catch(() => Promise.all(keys.map(readAlone)));
    return Promise.all(values.map(fromStored));
  }

  async put(shelf: Shelf, entries: Entries): Promise<void> {
    const values = await Promise.all(entries.map(([, value]) => toStored(value, !UNSEALED.includes(shelf))));
    return withRoom(this, shelf, entries, () =>
      this.write(shelf, [...entries.entries()], (store, [at, [key]]) => store.put(values[at], key)),
    );
  }

  async keys(shelf: Shelf, prefix = ''): Promise<string[]> {
    const keys = await (await this.open()).getAllKeys(shelf, IDBKeyRange.bound(prefix, `${prefix}\uffff`));
    return keys.map(String);
  }

  delete(shelf: Shelf, keys: readonly string[]): Promise<void> {
    return this.write(shelf, keys, (store, key) => store.delete(key));
  }

  async freeBytes(): Promise<number | undefined> {
    const { quota, usage = 0 } = (await globalThis.navigator?.storage?.estimate()) ?? {};
    return quota === undefined ? undefined : Math.max(0, quota - usage);
  }

  /** All or nothing, in one transaction. */
  private async write<T>(
    shelf: Shelf,
    items: readonly T[],
    change: (store: WritableShelf, item: T) => Promise<unknown>,
  ): Promise<void> {
    const durability = FLUSHED_SHELVES.includes(shelf) ? 'strict' : 'default';
    const transaction = (await this.open()).transaction(shelf, 'readwrite', { durability });
    const requests = items.map(async (item) => {
      try {
        return change(transaction.store, item);
      } catch (error) {
        transaction.abort();
        throw error;
      }
    });
    try {
      await Promise.all([transaction.done, ...requests]);
    } catch (error) {
      // Requests fail with a bare AbortError; the transaction knows why.
      const cause = transaction.error ?? error;
      if (isNamed(cause, 'QuotaExceededError')) throw new StorageFull("This browser's storage");
      throw new Interruption(
        `This browser's storage could not be written (${messageOf(cause)}). Try again, or reload the page.`,
      );
    }
  }

  private open(): Promise<IDBPDatabase> {
    const forget = () => (this.connection = undefined);
    this.connection ??= openDB(this.name, VERSION, {
      upgrade(database) {
        for (const shelf of SHELVES) {
          if (!database.objectStoreNames.contains(shelf)) database.createObjectStore(shelf);
        }
      },
      // A newer release in another tab waits for us to let go.
      blocking: () => {
        void this.connection?.then((database) => database.close());
        forget();
      },
      terminated: forget,
    }).catch((error: unknown) => {
      forget();
      throw openingFault(error);
    });
    return this.connection;
  }
}
