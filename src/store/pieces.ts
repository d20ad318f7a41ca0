/**
 * Records of any size. The bytes lie in pieces under `<key>/`, and `<key>/index` lists those that make the record. The
 * index is written last, so a record that is being replaced is whole at every moment.
 */
import { z } from 'zod';
import { range, sum } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import { folderOf, type InputFile } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { estimateBytes } from './bulk.ts';
import {
  decodeJson,
  decodeRecord,
  encodeJson,
  isNewerRecord,
  recordParts,
  type StoredRecord,
} from './record.ts';
import type { Bytes, Shelf, Store } from './store.ts';

const PIECE_BYTES = 8 * 2 ** 20;
const PIECE_NUMBER = /(?<=\.)\d+$/;

const Index = z.object({ pieces: z.array(z.string().regex(/^[a-z0-9.-]+$/)) });

/** The parts end to end. They are never joined whole, since a browser's buffer holds only 2 GB. */
function joined(parts: readonly Bytes[]): InputFile {
  const size = sum(parts.map(({ length }) => length));
  async function read(start = 0, end = size): Promise<Bytes> {
    const slice = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    let at = 0;
    for (const part of parts) {
      if (at < end && at + part.length > start)
        slice.set(part.subarray(Math.max(0, start - at), end - at), Math.max(0, at - start));
      at += part.length;
    }
    return slice;
  }
  return { path: 'record', size, read };
}

export async function putRecord(
  store: Store,
  shelf: Shelf,
  key: string,
  record: StoredRecord<unknown>,
): Promise<void> {
  const parts = await recordParts(record);
  const whole = joined(parts);
  // Named after the header, which holds the checksum: two runs that write the same record then share its pieces.
  const edition = (await sha256(parts[0])).slice(0, 16);
  const pieces = range(Math.ceil(whole.size / PIECE_BYTES)).map((piece) => `${edition}.${piece}`);
  const keys = pieces.map((piece) => `${key}/${piece}`);
  const earlier = await store.keys(shelf, `${key}/`);
  try {
    for (const [at, own] of keys.entries())
      await store.put(shelf, [[own, await whole.read(at * PIECE_BYTES, (at + 1) * PIECE_BYTES)]]);
    await store.put(shelf, [[`${key}/index`, encodeJson({ pieces })]]);
  } catch (error) {
    await store.delete(
      shelf,
      keys.filter((own) => !earlier.includes(own)),
    );
    throw error;
  }
  await store.delete(
    shelf,
    earlier.filter((other) => other !== `${key}/index` && !keys.includes(other)),
  );
}

/** Undefined for a record that is absent or damaged. A head from a newer release is refused. */
export async function getRecord<About>(
  store: Store,
  shelf: Shelf,
  key: string,
): Promise<StoredRecord<About> | undefined> {
  const index = Index.safeParse(decodeJson((await store.get(shelf, [`${key}/index`]))[0])).data;
  if (!index) return undefined;
  const pieces = await store.get(
    shelf,
    index.pieces.map((piece) => `${key}/${piece}`),
  );
  const whole = joined(pieces.filter((piece) => piece !== undefined));
  const record = await decodeRecord<About>(whole);
  if (!record && shelf === 'heads' && (await isNewerRecord(whole)))
    throw new InputError('This head was stored by a newer release. Update SUPERB Workbench to use it.');
  return record;
}

/** The key of the index that would list this entry, were it a piece. */
export const indexBeside = (key: string) => `${folderOf(key)}/index`;

/** Of a record, only the last piece has to be read. Other entries, which may be a test set's audio, are judged by a sample. */
export async function bytesOfPieces(store: Store, shelf: Shelf, keys: readonly string[]): Promise<number> {
  const pieces = new Set(keys.filter((key) => PIECE_NUMBER.test(key)));
  let bytes = await estimateBytes(
    store,
    shelf,
    keys.filter((key) => !pieces.has(key)),
  );
  for (const key of pieces) {
    const next = key.replace(PIECE_NUMBER, (piece) => String(Number(piece) + 1));
    bytes += pieces.has(next) ? PIECE_BYTES : await estimateBytes(store, shelf, [key]);
  }
  return bytes;
}

/** Deletes every entry whose key begins with `<key>/`. */
export async function deleteUnder(store: Store, shelf: Shelf, key: string): Promise<void> {
  await store.delete(shelf, await store.keys(shelf, `${key}/`));
}
