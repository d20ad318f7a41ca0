/** Scratch files, in the origin's private file system. */
import type { Scratch } from '../src/engine/platform.ts';

const PREFIX = 'superb-workbench-scratch-';

/** Those that a closed or crashed tab left. A file that is in use is locked, and stays. */
export async function removeAbandonedScratch(): Promise<void> {
  const root = await navigator.storage.getDirectory();
  for await (const name of root.keys())
    if (name.startsWith(PREFIX)) await root.removeEntry(name).catch(() => undefined);
}

export async function openScratch(): Promise<Scratch> {
  await removeAbandonedScratch();
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  const root = await navigator.storage.getDirectory();
  const name = PREFIX + crypto.randomUUID();
  const file = await (await root.getFileHandle(name, { create: true })).createSyncAccessHandle();
  return {
    freeBytes: quota - usage,
    read: (values, at) => file.read(values, { at }),
    write: (values, at) => file.write(values, { at }),
    async close() {
      file.close();
      await root.removeEntry(name);
    },
  };
}
