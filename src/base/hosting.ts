/** What the build, our server, the service worker and the page agree on. */

/** Threads share memory, which browsers allow only to a page that is served with these. */
export const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

export const SERVICE_WORKER = 'service-worker.js';
export const RELEASE_FILE = 'release.json';
export const LICENCES_FILE = 'LICENSES.txt';

export interface Release {
  /** A hash of all the files. */
  id: string;
  files: { path: string; bytes: number }[];
}

/** Whether the file's name changes whenever its content does. */
export function isFingerprinted(path: string): boolean {
  return path.startsWith('assets/');
}
