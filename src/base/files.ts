/** A file that the user gave us: on disk, dropped on the page, inside an archive, or in the store. */
export interface InputFile {
  /** Relative to its {@link FileSet}, with forward slashes. */
  path: string;
  size: number;
  /**
   * The bytes from `start` up to `end` (clamped to the size), in a buffer that the caller may keep.
   * Rejects with an InputError when the file cannot be read.
   */
  read(start?: number, end?: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** One folder with all that is below it, or some loose files. */
export interface FileSet {
  /** The folder's name (not part of the files' paths), the one file's name, or a Hub id. */
  name: string;
  /** Sorted by path. */
  files: InputFile[];
  /** The path of the file that the user named, when they named a file and not a folder. */
  chosen?: string;
  /** Finds a file that is not listed, by a relative or absolute path. Only the command line can. */
  locate?(path: string): Promise<InputFile | undefined>;
}

export function memoryFile(path: string, content: Uint8Array | string): InputFile {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return {
    path,
    size: bytes.length,
    read: (start, end) => Promise.resolve(new Uint8Array(bytes.subarray(start, end))),
  };
}

export async function readText(file: InputFile): Promise<string> {
  return new TextDecoder().decode(await file.read());
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folder part of a path; empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** In lower case and without the dot; empty when there is none. */
export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1].toLowerCase() ?? '';
}

/** Code-unit order, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

let collator: Intl.Collator | undefined;

/** As people sort names: `step-9` before `step-10`. The locale is loaded at the first use, since that is slow. */
export function naturalOrder(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}
