/** A cache folder that the user picked in the browser, through the File System Access API. */
import { createCRC32, createSHA256, type IHasher } from 'hash-wasm';
import { Interruption, messageOf } from '../base/errors.ts';
import { FolderLayout, MARKER, MARKER_CONTENT, needsMarker, type Disk, type Path } from './folder-layout.ts';
import { FolderClosed, StorageFull, type Bytes, type Store } from './store.ts';

/** Chromium writes a file under this ending, and renames it on closing. */
const DRAFT_ENDING = '.crswap';

const nameOf = (error: unknown) => (error as { name?: string }).name;
const isAbsent = (error: unknown) => ['NotFoundError', 'TypeMismatchError'].includes(nameOf(error) ?? '');
const isForbidden = (error: unknown) => ['NotAllowedError', 'SecurityError'].includes(nameOf(error) ?? '');

/** Rejects with {@link FolderClosed} while permission is lacking, as does each later call to the store. */
export async function openPickedFolder(root: FileSystemDirectoryHandle): Promise<Store> {
  const disk = new BrowserDisk(root, await createCRC32(), await createSHA256());
  if (needsMarker(root.name, await disk.read([MARKER]))) await disk.write([MARKER], [MARKER_CONTENT]);
  return new FolderLayout(disk);
}

class BrowserDisk implements Disk {
  /** By path. A handle only names a place, so its folder may have gone since. */
  private readonly folders = new Map<string, FileSystemDirectoryHandle>();

  constructor(
    private readonly root: FileSystemDirectoryHandle,
    private readonly crc: IHasher,
    private readonly sha: IHasher,
  ) {}

  crc32 = (bytes: Uint8Array) => parseInt(this.crc.init().update(bytes).digest(), 16);
  sha256 = (text: string) => this.sha.init().update(text).digest();

  async read(path: Path): Promise<Uint8Array | undefined> {
    try {
      return new Uint8Array(await (await (await this.fileAt(path, false)).getFile()).arrayBuffer());
    } catch (error) {
      if (isForbidden(error)) throw this.explain(error);
      return undefined;
    }
  }

  async write(path: Path, parts: readonly Bytes[]): Promise<void> {
    let draft: FileSystemWritableFileStream | undefined;
    try {
      const file = await this.fileAt(path, true).catch(() => {
        this.folders.clear();
        return this.fileAt(path, true);
      });
      draft = await file.createWritable();
      await draft.write(new Blob([...parts]));
      await draft.close();
    } catch (error) {
      await draft?.abort().catch(() => undefined);
      // A new file is there, empty, from before its draft was begun, and would be counted as cached.
      if ((await this.read(path))?.length === 0) await this.remove(path);
      throw this.explain(error);
    }
  }

  async list(path: Path) {
    const entries = [];
    try {
      for await (const { name, kind } of (await this.folderAt(path, false)).values())
        if (!name.endsWith(DRAFT_ENDING)) entries.push({ name, isFolder: kind === 'directory' });
    } catch (error) {
      if (!isAbsent(error)) throw this.explain(error);
    }
    return entries;
  }

  async remove(path: Path): Promise<void> {
    try {
      await (await this.folderAt(path.slice(0, -1), false)).removeEntry(path[path.length - 1]);
    } catch (error) {
      if (!isAbsent(error)) throw this.explain(error);
    }
  }

  /** Browsers do not say. */
  async freeBytes(): Promise<undefined> {}

  private async fileAt(path: Path, create: boolean): Promise<FileSystemFileHandle> {
    return (await this.folderAt(path.slice(0, -1), create)).getFileHandle(path[path.length - 1], { create });
  }

  private async folderAt(path: Path, create: boolean): Promise<FileSystemDirectoryHandle> {
    if (path.length === 0) return this.root;
    const known = this.folders.get(path.join('/'));
    if (known) return known;
    const parent = await this.folderAt(path.slice(0, -1), create);
    const folder = await parent.getDirectoryHandle(path[path.length - 1], { create });
    this.folders.set(path.join('/'), folder);
    return folder;
  }

  private explain(error: unknown): Error {
    const { name } = this.root;
    if (isForbidden(error)) return new FolderClosed(name);
    if (nameOf(error) === 'QuotaExceededError') return new StorageFull(`The disk that holds ${name}`);
    const cause = isAbsent(error) ? 'is no longer there' : `cannot be used (${messageOf(error)})`;
    return new Interruption(
      `${name}: this feature folder ${cause}. Put it right, or choose another under Storage.`,
    );
  }
}
