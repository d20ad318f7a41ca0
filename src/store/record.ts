/**
 * How numbers are stored: a safetensors file, whose metadata holds a format version, a description in JSON and a
 * checksum. So any safetensors reader opens a cache entry or a head, and a damaged one is noticed.
 */
import { InputError } from '../base/errors.ts';
import { memoryFile, type InputFile } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { readSafetensors, safetensorsHeader, writeSafetensors } from '../tensor/safetensors.ts';
import type { Bytes } from './store.ts';

const FORMAT_VERSION = '1';

type Floats = Float32Array<ArrayBuffer>;
export type AnyValues = Floats | Int16Array<ArrayBuffer>;
export type Tensors<Values extends AnyValues = Floats> = Record<
  string,
  { shape: readonly number[]; data: Values }
>;

export interface StoredRecord<About, Values extends AnyValues = Floats> {
  about: About;
  tensors: Tensors<Values>;
}

async function checksum(about: string, tensors: Tensors<AnyValues>): Promise<string> {
  const parts = Object.keys(tensors)
    .sort()
    .map(async (name) => `${name} ${tensors[name].shape.join()} ${await sha256(tensors[name].data)}`);
  return sha256([about, ...(await Promise.all(parts))].join('\n'));
}

async function metadataOf({ about, tensors }: StoredRecord<unknown, AnyValues>) {
  const json = JSON.stringify(about);
  return { formatVersion: FORMAT_VERSION, about: json, checksum: await checksum(json, tensors) };
}

export async function encodeRecord(record: StoredRecord<unknown, AnyValues>): Promise<Bytes> {
  return writeSafetensors(record.tensors, await metadataOf(record));
}

/** The same bytes, for a record that may not fit in one buffer: the header, and then each tensor's own memory. */
export async function recordParts(record: StoredRecord<unknown, AnyValues>): Promise<Bytes[]> {
  const values = Object.values(record.tensors).map(
    ({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
  );
  return [safetensorsHeader(record.tensors, await metadataOf(record)), ...values];
}

const asFile = (source: Bytes | InputFile) => ('read' in source ? source : memoryFile('record', source));

/** Undefined for an entry that is absent, damaged or of another version: its work is simply done again. */
export async function decodeRecord<About, Values extends AnyValues = Floats>(
  source: Bytes | InputFile | undefined,
): Promise<StoredRecord<About, Values> | undefined> {
  if (!source) return undefined;
  try {
    const { tensors: stored, metadata } = await readSafetensors(asFile(source));
    const tensors: Tensors<AnyValues> = {};
    for (const [name, tensor] of stored) {
      const data =
        tensor.dtype === 'I16' ? new Int16Array((await tensor.bytes()).buffer) : await tensor.load();
      tensors[name] = { shape: tensor.shape, data };
    }
    const intact =
      metadata.formatVersion === FORMAT_VERSION &&
      metadata.checksum === (await checksum(metadata.about, tensors));
    return intact
      ? { about: JSON.parse(metadata.about) as About, tensors: tensors as Tensors<Values> }
      : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export async function isNewerRecord(source: Bytes | InputFile): Promise<boolean> {
  const file = await readSafetensors(asFile(source)).catch(() => undefined);
  return Number(file?.metadata.formatVersion) > Number(FORMAT_VERSION);
}

export function encodeJson(value: unknown): Bytes {
  return new TextEncoder().encode(JSON.stringify(value));
}

/** Undefined for an entry that is absent or damaged. */
export function decodeJson(bytes: Bytes | undefined): unknown {
  try {
    return bytes && JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}
