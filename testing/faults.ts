/** What the fault tests share. Every point of failure follows from a seed, which is in the test's name. */
import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { range } from '../src/base/collections.ts';
import type { Random } from '../src/base/random.ts';

/** `WORKBENCH_FAULT_SEEDS=7` replays one, and `2-50` tries others. */
const [first, last = first] = (process.env.WORKBENCH_FAULT_SEEDS ?? '1').split('-').map(Number);
export const FAULT_SEEDS = range(last - first + 1).map((offset) => first + offset);

export const oneOf = <T>(random: Random, items: readonly T[]) => items[random.below(items.length)];

/** With one bit turned, cut short, or with zeros from some place on. */
export function damaged(random: Random, bytes: Uint8Array): Uint8Array {
  const at = random.below(bytes.length);
  const turned = bytes.with(at, bytes[at] ^ (1 << random.below(8)));
  return oneOf(random, [turned, bytes.subarray(0, at), turned.slice().fill(0, at + 1)]);
}

/** Gives a file a time of modification that {@link overwrite} can restore exactly. */
export const backdate = (path: string) => utimesSync(path, 1e9, 1e9);

/** Changes a backdated file, but neither its size nor its time of modification. */
export function overwrite(path: string, content: Uint8Array | string): void {
  if (Buffer.byteLength(content) !== statSync(path).size) throw new Error(`${path} would change in size.`);
  writeFileSync(path, content);
  backdate(path);
}

/** A safetensors file as after more training: the same size, and every weight a little different. */
export function retrained(file: Uint8Array): Uint8Array {
  const bytes = Buffer.from(file);
  for (let at = 8 + bytes.readUInt32LE(0); at < bytes.length; at += 4)
    bytes.writeFloatLE(1.05 * bytes.readFloatLE(at), at);
  return bytes;
}

/** A table for a folder per class. Its rows have one length whatever `swapped` is, which exchanges two clips' labels. */
export function labelTable(paths: string[], swapped = false): string {
  const labels = paths.map((path) => path[0]);
  const last = labels.length - 1;
  if (swapped) [labels[0], labels[last]] = [labels[last], labels[0]];
  return ['file_name,pitch', ...paths.map((path, at) => `${path},${labels[at]}`)].join('\n');
}
