/**
 * A value as IndexedDB holds it. Browsers keep large values in plain files and never check them, so a value carries its
 * CRC-32 where a reader that knows of none does not look: in a Blob's type, or in the buffer behind a view's end.
 */
import { createCRC32, type IHasher } from 'hash-wasm';
import type { Bytes } from './store.ts';

/**
 * Chromium (156) keeps values of up to 64 kB in LevelDB, where they count against the quota until long after they are
 * deleted. A Base model's means are such values. A Blob is a file, and deleting it frees its space at once.
 */
const BLOB_BYTES = { from: 2 ** 12, to: 2 ** 16 };
const IS_CHROMIUM = 'userAgentData' in (globalThis.navigator ?? {});

let hasher: Promise<IHasher> | undefined;

/** As a media type. */
async function sealOf(value: Bytes): Promise<string> {
  return `crc32/${(await (hasher ??= createCRC32())).init().update(value).digest()}`;
}

export async function toStored(value: Bytes, isSealed: boolean): Promise<Bytes | Blob> {
  const type = isSealed ? await sealOf(value) : '';
  if (IS_CHROMIUM && value.length >= BLOB_BYTES.from && value.length <= BLOB_BYTES.to)
    return new Blob([value], { type });
  // Storing a view stores the whole buffer behind it.
  if (!isSealed && value.length === value.buffer.byteLength) return value;
  const whole = new Uint8Array(value.length + type.length);
  whole.set(value);
  new TextEncoder().encodeInto(type, whole.subarray(value.length));
  return whole.subarray(0, value.length);
}

async function unsealed(value: Bytes, seal: string): Promise<Bytes | undefined> {
  return seal === '' || seal === (await sealOf(value)) ? value : undefined;
}

/** Undefined for one that is unreadable or damaged. */
export async function fromStored(stored: unknown): Promise<Bytes | undefined> {
  if (stored instanceof Blob) {
    const buffer = await stored.arrayBuffer().catch(() => undefined);
    return buffer && unsealed(new Uint8Array(buffer), stored.type);
  }
  if (!(stored instanceof Uint8Array)) return undefined;
  const seal = new TextDecoder().decode(new Uint8Array(stored.buffer, stored.byteOffset + stored.length));
  return unsealed(stored as Bytes, seal);
}
