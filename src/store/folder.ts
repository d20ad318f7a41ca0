import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { onDisk } from './disk-errors.ts';
import { FolderLayout, MARKER, MARKER_CONTENT, needsMarker, type Disk, type Path } from './folder-layout.ts';

const DRAFTS = 'superb-workbench-drafts';
const ABANDONED_AFTER_MS = 86_400_000;

/** The command line's store. Any number of processes may share the folder. */
export class FolderStore extends FolderLayout {
  constructor(folder: string) {
    super(new NodeDisk(folder));
  }
}

/** A file is written as a draft, and renamed into place. */
class NodeDisk implements Disk {
  constructor(private readonly folder: string) {
    const marker = join(folder, MARKER);
    const content = fs.existsSync(marker) ? onDisk(marker, () => fs.readFileSync(marker)) : undefined;
    const isNew = needsMarker(folder, content);
    onDisk(folder, () => {
      this.prepare(isNew);
      this.removeAbandonedDrafts();
    });
  }

  crc32 = (bytes: Uint8Array) => crc32(bytes);
  sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

  async read(path: Path): Promise<Uint8Array | undefined> {
    try {
      return fs.readFileSync(join(this.folder, ...path));
    } catch {
      return undefined;
    }
  }

  async write(path: Path, parts: readonly Uint8Array[], flush: boolean): Promise<void> {
    onDisk(this.folder, () => {
      try {
        this.replace(join(this.folder, ...path), parts, flush);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
        // The cache was deleted under a run, as scratch space is.
        this.prepare(!fs.existsSync(join(this.folder, MARKER)));
        this.replace(join(this.folder, ...path), parts, flush);
      }
    });
  }

  async list(path: Path) {
    const folder = join(this.folder, ...path);
    if (!fs.existsSync(folder)) return [];
    const entries = onDisk(this.folder, () => fs.readdirSync(folder, { withFileTypes: true }));
    return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  }

  async remove(path: Path): Promise<void> {
    onDisk(this.folder, () => fs.rmSync(join(this.folder, ...path), { force: true }));
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = onDisk(this.folder, () => fs.statfsSync(this.folder));
    return bavail * bsize;
  }

  private prepare(isNew: boolean): void {
    fs.mkdirSync(this.folder, { recursive: true });
    fs.mkdirSync(join(this.folder, DRAFTS), { recursive: true });
    fs.accessSync(join(this.folder, DRAFTS), fs.constants.W_OK);
    if (isNew) this.replace(join(this.folder, MARKER), [MARKER_CONTENT]);
  }

  private replace(path: string, parts: readonly Uint8Array[], flush = false): void {
    const draft = join(this.folder, DRAFTS, randomUUID());
    try {
      fs.writeFileSync(draft, Buffer.concat(parts), { flush });
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.renameSync(draft, path);
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }

  private removeAbandonedDrafts(): void {
    for (const name of fs.readdirSync(join(this.folder, DRAFTS))) {
      const draft = join(this.folder, DRAFTS, name);
      const stats = fs.statSync(draft, { throwIfNoEntry: false });
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) fs.rmSync(draft, { force: true });
    }
  }
}
