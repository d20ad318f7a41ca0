/** The format of a cache folder, which the command line and the app share. */
import { chunks } from '../base/collections.ts';
import { fileError } from '../base/errors.ts';
import { withRoom } from './room.ts';
import { FLUSHED_SHELVES, isKey, type Bytes, type Entries, type Shelf, type Store } from './store.ts';

const FORMAT_VERSION = 1;
const CHECKSUM_BYTES = 4;
const FILES_AT_ONCE = 32;

export const MARKER = 'superb-workbench-format';
export const MARKER_CONTENT = new TextEncoder().encode(`${FORMAT_VERSION}\n`);

/** Whether the marker must be written. Refuses a newer format. */
export function needsMarker(folder: string, marker: Uint8Array | undefined): boolean {
  const version = Number(new TextDecoder().decode(marker));
  if (version > FORMAT_VERSION) {
    throw fileError(
      folder,
      `this cache has format ${version}, from a newer SUPERB Workbench. Update, or use another cache folder.`,
    );
  }
  return version !== FORMAT_VERSION;
}

/** Names, from the top of the folder. */
export type Path = readonly string[];

/** A folder as one platform reaches it, with that platform's fastest hashes. */
export interface Disk {
  crc32(bytes: Uint8Array): number;
  /** In hexadecimal. */
  sha256(text: string): string;
  /** Undefined for a file that is absent or unreadable. */
  read(path: Path): Promise<Uint8Array | undefined>;
  /** Makes the folders above it. A reader never sees a part of the content. With `flush`, it outlasts a power cut. */
  write(path: Path, parts: readonly Bytes[], flush: boolean): Promise<void>;
  /** Empty for a folder that is absent. */
  list(path: Path): Promise<{ name: string; isFolder: boolean }[]>;
  /** Ignores a file that is absent. */
  remove(path: Path): Promise<void>;
  freeBytes(): Promise<number | undefined>;
}

/**
 * One file for each entry: its bytes, then their CRC-32, so that a file cut short by a power failure reads as
 * absent. Each part of a key sits in one of 256 buckets, which keeps every directory small.
 */
export class FolderLayout implements Store {
  constructor(private readonly disk: Disk) {}

  get(shelf: Shelf, keys: readonly string[]): Promise<(Bytes | undefined)[]> {
    return eachOf(keys, async (key) => {
      const stored = await this.disk.read(this.pathOf(shelf, key));
      if (!stored || stored.length < CHECKSUM_BYTES) return undefined;
      const value = new Uint8Array(stored.subarray(0, -CHECKSUM_BYTES));
      return this.checksum(value).every((byte, at) => byte === stored[value.length + at]) ? value : undefined;
    });
  }

  put(shelf: Shelf, entries: Entries): Promise<void> {
    return withRoom(this, shelf, entries, async () => {
      await eachOf(entries, async ([key, value]) =>
        this.disk.write(
          this.pathOf(shelf, key),
          [value, this.checksum(value)],
          FLUSHED_SHELVES.includes(shelf),
        ),
      );
    });
  }

  async keys(shelf: Shelf, prefix = ''): Promise<string[]> {
    const { disk } = this;
    const found: string[] = [];
    const collect = async (folder: Path, above: string) => {
      const buckets = (await disk.list(folder)).filter(({ isFolder }) => isFolder);
      await eachOf(buckets, async ({ name: bucket }) => {
        for (const { name, isFolder } of await disk.list([...folder, bucket])) {
          if (this.bucketOf(name) !== bucket || !isKey(name)) continue;
          if (isFolder) await collect([...folder, bucket, name], `${above}${name}/`);
          else found.push(above + name);
        }
      });
    };
    await collect(prefix ? this.pathOf(shelf, prefix.slice(0, -1)) : [shelf], prefix);
    return found.sort();
  }

  async delete(shelf: Shelf, keys: readonly string[]): Promise<void> {
    await eachOf(keys, async (key) => this.disk.remove(this.pathOf(shelf, key)));
  }

  freeBytes(): Promise<number | undefined> {
    return this.disk.freeBytes();
  }

  private pathOf(shelf: Shelf, key: string): Path {
    if (!isKey(key)) throw new Error(`"${key}" is not a store key.`);
    return [shelf, ...key.split('/').flatMap((part) => [this.bucketOf(part), part])];
  }

  private bucketOf(part: string): string {
    return this.disk.sha256(part).slice(0, 2);
  }

  private checksum(value: Bytes): Bytes {
    const bytes = new Uint8Array(CHECKSUM_BYTES);
    new DataView(bytes.buffer).setUint32(0, this.disk.crc32(value), true);
    return bytes;
  }
}

/** Several at once, since each call of a browser to the disk is a trip to another process. */
async function eachOf<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const some of chunks(items, FILES_AT_ONCE)) results.push(...(await Promise.all(some.map(work))));
  return results;
}
