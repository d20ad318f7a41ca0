import { openDB, type IDBPDatabase } from 'idb';
import { openingFault } from '../../store/database-errors.ts';

/** Small records in a database of their own. The store holds only bytes, and these hold file-system handles. */
export class Records<Value extends { key: string }> {
  constructor(private readonly name: string) {}

  all(): Promise<Value[]> {
    return this.use((database) => database.getAll('records'));
  }

  get(key: string): Promise<Value | undefined> {
    return this.use((database) => database.get('records', key));
  }

  async put(value: Value): Promise<void> {
    await this.use((database) => database.put('records', value));
  }

  delete(key: string): Promise<void> {
    return this.use((database) => database.delete('records', key));
  }

  private async use<T>(work: (database: IDBPDatabase) => Promise<T>): Promise<T> {
    const database = await openDB(`superb-workbench-${this.name}`, 1, {
      upgrade: (fresh) => void fresh.createObjectStore('records', { keyPath: 'key' }),
    }).catch((error: unknown) => Promise.reject(openingFault(error)));
    try {
      return await work(database);
    } finally {
      database.close();
    }
  }
}
