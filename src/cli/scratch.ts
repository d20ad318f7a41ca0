import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, statfsSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../engine/platform.ts';

/** The file loses its name at once, so it goes with the process, however that ends. */
export async function openScratch(folder: string): Promise<Scratch> {
  const { bavail, bsize } = statfsSync(folder);
  const path = join(folder, `scratch-${randomUUID()}`);
  const file = openSync(path, 'wx+');
  unlinkSync(path);
  return {
    freeBytes: bavail * bsize,
    read: (values, at) => readSync(file, values, 0, values.byteLength, at),
    write: (values, at) => writeSync(file, values, 0, values.byteLength, at),
    close: async () => closeSync(file),
  };
}
