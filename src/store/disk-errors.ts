import { fileError, messageOf, type InputError } from '../base/errors.ts';
import { StorageFull } from './store.ts';

const CAUSES: Record<string, string | undefined> = {
  ENOENT: 'there is no such file or folder.',
  EACCES: 'permission is denied.',
  EPERM: 'permission is denied.',
  EROFS: 'the disk is read-only.',
  EEXIST: 'this is a file, and a folder is needed.',
  EISDIR: 'this is a folder, and a file is needed.',
  ENOTDIR: 'part of this path is a file, not a folder.',
  EFBIG: 'a file would be larger than this disk or `ulimit -f` allows.',
  ELOOP: 'its links form a loop.',
  ENAMETOOLONG: 'the name is too long.',
};

/** Linux's EDQUOT, which Node 20 has no name for. */
const OVER_QUOTA_ERRNO = -122;

/** What the operating system said about a path, in the user's words. */
export function diskError(path: string, error: unknown): InputError {
  const { code = '', errno } = error as { code?: string; errno?: number };
  if (code === 'ENOSPC' || code === 'EDQUOT' || errno === OVER_QUOTA_ERRNO) {
    return new StorageFull(`The disk that holds ${path}`);
  }
  return fileError(path, CAUSES[code] ?? messageOf(error));
}

/** Runs synchronous file-system calls, and names `path` if they fail. */
export function onDisk<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw diskError(path, error);
  }
}
