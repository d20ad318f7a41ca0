import { Interruption } from '../base/errors.ts';

/**
 * `audio`: each clip's length and fingerprint. `features`: by upstream and audio. `heads`, `results`: by result id. `training`: the state of
 * unfinished training. `models`: downloaded files, in chunks. `settings`: what was learnt about this device.
 * `indexes`: for searching by example, by upstream and audio. `replies`: what systems and judges answered, by system.
 * `summaries`: what lists show of each result, made again from it when missing.
 * `datasets`: which clips' features belong to which dataset.
 * `tasks`: instruction tasks downloaded from the Hub, in chunks, and the imported leaderboard.
 */
export const SHELVES = [
  'audio',
  'features',
  'heads',
  'results',
  'training',
  'models',
  'settings',
  'indexes',
  'replies',
  'tasks',
  'summaries',
  'datasets',
] as const;
export type Shelf = (typeof SHELVES)[number];

/** What follows from a model and audio alone. In the app, a folder may hold these. */
export const FEATURE_SHELVES: readonly Shelf[] = ['datasets', 'audio', 'features', 'indexes'];

/** What took long to make, and so is on the disk before a write resolves. A power cut may damage the others. */
export const FLUSHED_SHELVES: readonly Shelf[] = ['results', 'heads', 'training'];

const KEY_PART = /^(?!\.+$)[a-z0-9._-]{1,255}$/;

export function isKey(key: string): boolean {
  return key.split('/').every((part) => KEY_PART.test(part));
}

export const firstPart = (key: string) => key.split('/', 1)[0];

/** Of the `features` shelf. These entries are by far the largest. `below` has a tuned model's frozen frames. */
export const holdsFrames = (key: string) => /\/(frames-|below)/.test(key);

export type Entries = readonly (readonly [key: string, value: Bytes])[];

export type Bytes = Uint8Array<ArrayBuffer>;

/**
 * Bytes by shelf and key: IndexedDB in the app, a folder for the command line. A key is one or more parts of
 * `[a-z0-9._-]` joined by `/`, and is never a leading part of another key. Values should stay under 16 MB or so.
 */
export interface Store {
  /** Undefined for an entry that is absent, unreadable or damaged. */
  get(shelf: Shelf, keys: readonly string[]): Promise<(Bytes | undefined)[]>;
  /**
   * Resolves once written. Each entry is written whole or not at all. Rejects with {@link StorageFull}; for results and
   * heads, only after caches have given way.
   */
  put(shelf: Shelf, entries: Entries): Promise<void>;
  /** Sorted. A prefix is empty or ends with `/`. */
  keys(shelf: Shelf, prefix?: string): Promise<string[]>;
  delete(shelf: Shelf, keys: readonly string[]): Promise<void>;
  /** What may still be written, where the platform says. */
  freeBytes(): Promise<number | undefined>;
}

export class StorageFull extends Interruption {
  constructor(place: string) {
    super(`${place} is full. Finished work is kept: free some space and run again to carry on.`);
  }
}

export class FolderClosed extends Interruption {
  constructor(folder: string) {
    super(
      `The browser has no permission to use the feature folder ${folder}. Finished work is kept: allow it, and run again to carry on.`,
    );
  }
}
