/** A model or a table stays open between runs, while its file may be written again. */
import { chunks } from '../../base/collections.ts';
import type { FileSet, InputFile } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { changedSinceDrop } from './local-files.ts';

const FILES_AT_ONCE = 64;

export interface Watched<T> {
  value: T;
  /** A browser notices only a new time or size, and only on reading. So each file's last read is made again. */
  ensureUnchanged: () => Promise<void>;
}

/** Watches the files that `open` reads, comparing at most `mostBytes` of each. */
export async function watched<T>(
  set: FileSet,
  open: (set: FileSet) => Promise<T>,
  mostBytes = Infinity,
): Promise<Watched<T>> {
  const reads = new Map<InputFile, { start: number; end: number; hash: string }>();
  let isOpening = true;
  const files = set.files.map((file) => ({
    ...file,
    async read(start = 0, end?: number) {
      const bytes = await file.read(start, end);
      const sample = bytes.subarray(0, mostBytes);
      if (isOpening) reads.set(file, { start, end: start + sample.length, hash: await sha256(sample) });
      return bytes;
    },
  }));
  const value = await open({ ...set, files });
  isOpening = false;
  async function ensureUnchanged(): Promise<void> {
    for (const some of chunks([...reads], FILES_AT_ONCE)) {
      const checks = some.map(async ([file, { start, end, hash }]) => {
        if ((await sha256(await file.read(start, end))) !== hash) throw changedSinceDrop(file.path);
      });
      await Promise.all(checks);
    }
  }
  return { value, ensureUnchanged };
}
