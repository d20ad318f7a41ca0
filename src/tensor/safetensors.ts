import { z } from 'zod';
import { product, sum } from '../base/collections.ts';
import { fileError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { formatBytes, formatCount } from '../base/format.ts';
import { cutShort, elementBytes, readValues, type StoredTensor } from './stored.ts';

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 16e6;
const METADATA = '__metadata__';

const Count = z.int().nonnegative();
const Entry = z.object({
  dtype: z.string().max(32),
  shape: z.array(Count).max(32),
  data_offsets: z.tuple([Count, Count]),
});
const Metadata = z.record(z.string(), z.string()).catch({});

export interface Safetensors {
  /** `bytes` gives a tensor as it is stored. */
  tensors: Map<string, StoredTensor & { bytes(): Promise<Uint8Array<ArrayBuffer>> }>;
  metadata: Record<string, string>;
}

/** All that comes before the values, which must follow in this order. `spareBytes` of room are left for them. */
export function safetensorsHeader(
  tensors: Record<string, { shape: readonly number[]; data?: Float32Array | Int16Array }>,
  metadata?: Record<string, string>,
  spareBytes = 0,
): Uint8Array<ArrayBuffer> {
  let dataBytes = 0;
  const entries = Object.entries(tensors).map(([name, { shape, data }]) => {
    if (data && product(shape) !== data.length)
      throw new Error(`The values of ${name} do not fill its shape.`);
    const [dtype, size] = data instanceof Int16Array ? ['I16', 2] : ['F32', 4];
    return [name, { dtype, shape, data_offsets: [dataBytes, (dataBytes += size * product(shape))] }];
  });
  const header = new TextEncoder().encode(
    JSON.stringify({ [METADATA]: metadata, ...Object.fromEntries(entries) }),
  );
  const headerBytes = Math.ceil(header.length / 8) * 8;
  const bytes = new Uint8Array(LENGTH_BYTES + headerBytes + spareBytes);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(headerBytes), true);
  bytes.fill(' '.charCodeAt(0), LENGTH_BYTES, LENGTH_BYTES + headerBytes).set(header, LENGTH_BYTES);
  return bytes;
}

export function writeSafetensors(
  tensors: Record<string, { shape: readonly number[]; data: Float32Array | Int16Array }>,
  metadata?: Record<string, string>,
): Uint8Array<ArrayBuffer> {
  const dataBytes = sum(Object.values(tensors).map(({ data }) => data.byteLength));
  const bytes = safetensorsHeader(tensors, metadata, dataBytes);
  let offset = bytes.length - dataBytes;
  for (const { data } of Object.values(tensors)) {
    bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    offset += data.byteLength;
  }
  return bytes;
}

/** Reads the header alone, and checks it against the size of the file. */
export async function readSafetensors(file: InputFile): Promise<Safetensors> {
  const { header, dataStart } = await readHeader(file);
  const { [METADATA]: metadata, ...described } = header;
  const entries = Object.entries(described).map(([name, value]) => {
    const entry = Entry.safeParse(value).data;
    if (!entry)
      throw fileError(file.path, `the header gives tensor ${name} no valid type, shape and offsets.`);
    const [start, end] = entry.data_offsets;
    return { name, dtype: entry.dtype, shape: entry.shape, start, end };
  });

  const tensors: Safetensors['tensors'] = new Map();
  let position = 0;
  for (const { name, dtype, shape, start, end } of entries.sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    const count = product(shape);
    const bytes = elementBytes(dtype);
    if (end < start || (bytes !== undefined && end - start !== count * bytes)) {
      const given = formatCount(end - start);
      throw fileError(file.path, `tensor ${name} is ${dtype} [${shape.join(', ')}], but has ${given} bytes.`);
    }
    if (start !== position) {
      throw fileError(
        file.path,
        `the header is damaged: tensor ${name} does not start where the last one ends.`,
      );
    }
    position = end;
    const load = () => readValues(file, { name, dtype, start: dataStart + start, count });
    tensors.set(name, { shape, dtype, load, bytes: () => file.read(dataStart + start, dataStart + end) });
  }
  if (dataStart + position > file.size) throw cutShort(file, dataStart + position);
  if (dataStart + position < file.size) {
    throw fileError(file.path, 'the file is longer than its header says, so it is damaged. Copy it again.');
  }
  return { tensors, metadata: Metadata.parse(metadata) };
}

async function readHeader(file: InputFile): Promise<{ header: Record<string, unknown>; dataStart: number }> {
  const prefix = await file.read(0, LENGTH_BYTES);
  if (prefix.length < LENGTH_BYTES) throw cutShort(file, LENGTH_BYTES);
  const headerBytes = Number(new DataView(prefix.buffer, prefix.byteOffset).getBigUint64(0, true));
  if (headerBytes > MAX_HEADER_BYTES) {
    const limit = formatBytes(MAX_HEADER_BYTES);
    throw fileError(file.path, `not a valid safetensors file: its header claims to be longer than ${limit}.`);
  }
  const dataStart = LENGTH_BYTES + headerBytes;
  if (dataStart > file.size) throw cutShort(file, dataStart);
  const text = new TextDecoder().decode(await file.read(LENGTH_BYTES, dataStart));
  try {
    return { header: z.record(z.string(), z.unknown()).parse(JSON.parse(text)), dataStart };
  } catch {
    throw fileError(file.path, 'not a valid safetensors file: its header is not a JSON object.');
  }
}
