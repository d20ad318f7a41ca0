import { baseName, folderOf } from '../../base/files.ts';

/** Files are read in the order of their paths, so few folders are in use at a time. */
const MOST_FOLDERS = 256;

/** Opens the files below a folder again, by their paths from its parent. */
export class Reopener {
  private readonly folders = new Map<string, Promise<FileSystemDirectoryHandle>>();

  constructor(private readonly root: FileSystemDirectoryHandle) {}

  async open(path: string): Promise<File> {
    try {
      return await (await (await this.folderAt(folderOf(path))).getFileHandle(baseName(path))).getFile();
    } catch (error) {
      // The folder may be back by the next try.
      this.folders.clear();
      throw error;
    }
  }

  private async folderAt(path: string): Promise<FileSystemDirectoryHandle> {
    if (!path.includes('/')) return this.root;
    if (this.folders.size > MOST_FOLDERS) this.folders.clear();
    const folder =
      this.folders.get(path) ??
      this.folderAt(folderOf(path)).then((parent) => parent.getDirectoryHandle(baseName(path)));
    this.folders.set(path, folder);
    return folder;
  }
}
