import { openPath } from '../src/cli/files.ts';
import type { NextFiles } from '../src/ui/files/items.ts';

/** Gives a service a folder on disk once, as the page would after its drop. */
export async function folderFeed(folder: string): Promise<NextFiles> {
  const { name, files } = await openPath(folder);
  const found = files.map(async ({ path, read }) => ({
    path: `${name}/${path}`,
    file: new File([await read()], path),
  }));
  const batches = [await Promise.all(found)];
  return async () => batches.shift();
}
