import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { build, type Plugin } from 'vite';
import { RELEASE_FILE, SERVICE_WORKER, type Release } from '../../src/base/hosting.ts';

function describeRelease(folder: string): Release {
  const hash = createHash('sha256');
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort()
    .map((path) => {
      const content = readFileSync(join(folder, path));
      hash.update(path).update(content);
      return { path, bytes: content.length };
    });
  return { id: hash.digest('hex').slice(0, 16), files };
}

/** Adds what working offline needs to the built app: the list of its files, and the service worker. */
export const release: Plugin = {
  name: 'release',
  apply: 'build',
  async writeBundle({ dir = '' }) {
    writeFileSync(join(dir, RELEASE_FILE), JSON.stringify(describeRelease(dir)));
    const lib = { entry: 'workers/service.ts', name: 'service', fileName: () => SERVICE_WORKER };
    await build({
      configFile: false,
      publicDir: false,
      logLevel: 'warn',
      build: { outDir: dir, emptyOutDir: false, lib: { ...lib, formats: ['iife'] } },
    });
  },
};
