import { chunks, defined } from '../../base/collections.ts';
import { Stage, type Job } from '../../base/job.ts';
import { fetchSample, SAMPLE } from './sample.ts';
import { entryNode, handleNode, walk, type FoundFile, type TreeNode } from './tree.ts';

/** One file or folder that the user dropped or picked. It can be stored, and sent to a worker. */
export interface Item {
  /** New at each drop, since the files may have changed. */
  key: string;
  name: string;
  folder: boolean;
  /** Where the browser gives one. With it, the item can be read again after the tab has closed. */
  handle?: FileSystemHandle;
}

/**
 * The next of an item's files, by their paths from the item's parent; undefined after the last. The first call may say
 * which of them its handle has given.
 */
export type NextFiles = (key: string, known?: Set<string>) => Promise<FoundFile[] | undefined>;

type Listing = Iterator<FoundFile[]> | AsyncIterator<FoundFile[]>;
type Lister = (known?: Set<string>) => Listing;

/** How to list the items that this page was given. One from an earlier page has only its handle. */
const listings = new WeakMap<Item, Lister>();

function listerOf(item: Item): Lister | undefined {
  return item.key === SAMPLE.key ? fetchSample : listings.get(item);
}

function newItem(name: string, folder: boolean, list: Lister): Item {
  const item = { key: crypto.randomUUID(), name, folder };
  listings.set(item, list);
  return item;
}

const nodeItem = (node: TreeNode) => newItem(node.name, 'children' in node, (known) => walk(node, known));
const fileItem = (file: File) => nodeItem({ name: file.name, file: () => Promise.resolve(file) });

const withHandle = (item: Item, handle?: FileSystemHandle | null) =>
  Object.assign(item, { handle: handle ?? undefined });

/** Must be called within the drop event: after it, the browser empties the transfer. */
export async function droppedItems(transfer: DataTransfer): Promise<Item[]> {
  const dropped = [...transfer.items].filter(({ kind }) => kind === 'file');
  return Promise.all(
    dropped.map(async (source): Promise<Item> => {
      const entry = source.webkitGetAsEntry();
      const file = source.getAsFile();
      const handle = await source.getAsFileSystemHandle?.().catch(() => null);
      // Only the plain file can be read where the item is a symbolic link.
      if (!entry?.isDirectory && handle?.kind !== 'directory')
        return withHandle(fileItem(defined(file)), handle);
      return withHandle(
        nodeItem(entry?.isDirectory ? entryNode(entry) : handleNode(defined(handle))),
        handle,
      );
    }),
  );
}

/** To send a picked file to a worker, Chromium asks the disk for its size, and the page waits. So few go at a time. */
const PICKED_BATCH_FILES = 16;

/** From a file input: one folder, which may be empty, or loose files. */
export function pickedItems(files: File[]): Item[] {
  const name = files.at(0)?.webkitRelativePath.split('/')[0] ?? 'The chosen folder';
  if (!name) return files.map(fileItem);
  return [
    newItem(name, true, function* () {
      for (const batch of chunks(files, PICKED_BATCH_FILES)) {
        const found = batch.map((file) => ({ path: file.webkitRelativePath, file }));
        yield found.filter(({ path }) => !path.includes('/.'));
      }
    }),
  ];
}

/**
 * Asks for a folder by its handle alone, where the browser can; nothing if the user declines. A file input holds the page
 * still while the browser opens each of its files. But no one can tell which names the handle skips.
 */
export async function pickLargeFolder(): Promise<Item[]> {
  const handle = await window.showDirectoryPicker?.({ id: 'corpus', mode: 'read' }).catch((error: Error) => {
    if (error.name !== 'AbortError') throw error;
  });
  return handle ? [{ key: crypto.randomUUID(), name: handle.name, folder: true, handle }] : [];
}

/** Lets a worker list these items once each, at its own pace. */
export function fileFeed(items: readonly Item[]): NextFiles {
  const byKey = new Map(items.map((item) => [item.key, item]));
  const started = new Map<string, Listing>();
  return async (key, known) => {
    const item = defined(byKey.get(key));
    if (known && !isAtHand(item)) return undefined;
    const listing = started.get(key) ?? listerOf(item)?.(known) ?? walk(handleNode(defined(item.handle)));
    started.set(key, listing);
    const next = await listing.next();
    // A handle that hides some of the files must not stand for the folder once the tab has closed.
    if (item.folder && next.value?.length > 0) item.handle = undefined;
    return next.done ? undefined : next.value;
  };
}

/** Whether this page was given the item itself, and not only a record of it. */
export function isAtHand(item: Item): boolean {
  return listerOf(item) !== undefined;
}

/** Whether the items can be read now. It may ask the user, so call it from a click. */
export async function regainAccess(items: readonly Item[]): Promise<boolean> {
  for (const item of items) {
    if (isAtHand(item)) continue;
    const permission = await item.handle?.requestPermission?.({ mode: 'read' }).catch(() => 'denied');
    if (permission !== 'granted') return false;
  }
  return true;
}

/** Whether the items can be read now, once the user allows it, or only if they are given again. It asks nothing. */
export async function accessTo(items: readonly Item[]): Promise<'open' | 'ask' | 'lost'> {
  const states = await Promise.all(
    items.map((item) =>
      isAtHand(item) ? 'granted' : item.handle?.queryPermission?.({ mode: 'read' }).catch(() => undefined),
    ),
  );
  if (states.every((state) => state === 'granted')) return 'open';
  return states.every((state) => state === 'granted' || state === 'prompt') ? 'ask' : 'lost';
}

/** Every file of some items, listed on the page itself: for a few clips, and not for a corpus. */
export async function filesIn(items: readonly Item[], job: Job = {}): Promise<FoundFile[]> {
  const [next, files] = [fileFeed(items), [] as FoundFile[]];
  const stage = new Stage(job, 'Listing files', Infinity, 'files');
  for (const { key } of items) {
    for (let batch; (batch = await next(key)); await stage.advance(batch.length)) files.push(...batch);
  }
  return files;
}
