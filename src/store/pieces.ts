/**
 * Records of any size. The bytes lie in pieces under `<key>/`, and `<key>/index` lists those that make the record. The
 * index is written last, so a record that is being replaced is whole at every moment.
 */
import { z } from 'zod';
import { range, sum } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import { folderOf } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { estimateBytes } from './bulk.ts';
import {
  decodeJson,
  decodeRecord,
  encodeJson,
  encodeRecord,
  isNewerRecord,
  type StoredRecord,
} from './record.ts';
import type { Shelf, Store } from './store.ts';

const PIECE_BYTES = 8 * 2 ** 20;
const PIECE_NUMBER = /(?<=\.)\d+$/;

const Index = z.object({ pieces: z.array(z.string().regex(/^[a-z0-9.-]+$/)) });

export async function putRecord(
  store: Store,
  shelf: Shelf,
  key: string,
  record: StoredRecord<unknown>,
): Promise<void> {
  const bytes = await encodeRecord(record);
  // Named after the header, which holds the checksum: two runs that write the same record then share its pieces.
  const header = bytes.subarray(0, 8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true));
  const edition = (await sha256(header)).slice(0, 16);
  const pieces = range(Math.ceil(bytes.length / PIECE_BYTES)).map((piece) => `${edition}.${piece}`);
  const keys = pieces.map((piece) => `${key}/${piece}`);
  const earlier = await store.keys(shelf, `${key}/`);
  try {
    for (const [at, own] of keys.entries())
      await store.put(shelf, [[own, bytes.slice(at * PIECE_BYTES, (at + 1) * PIECE_BYTES)]]);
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
  const bytes = new Uint8Array(sum(pieces.map((piece) => piece?.length ?? 0)));
  pieces.reduce((offset, piece = new Uint8Array()) => (bytes.set(piece, offset), offset + piece.length), 0);
  const record = await decodeRecord<About>(bytes);
  if (!record && shelf === 'heads' && (await isNewerRecord(bytes)))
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
