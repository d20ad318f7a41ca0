/**
 * The package's install script. On Linux x64, onnxruntime-node's own script downloads CUDA libraries, and if it
 * cannot, npm removes that package with the CPU runtime that came in it. npm runs every `install` before any
 * `postinstall`, so there is time to keep a spare, as hard links. src/cli/onnxruntime.ts falls back on it.
 */
import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const SPARE = join(ROOT, 'dist/spare/node_modules');

/**
 * @param {string} name
 * @param {string} user The folder of the package that depends on it.
 */
function findPackage(name, user) {
  const folders = createRequire(join(user, 'package.json')).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * @param {string} from
 * @param {string} name
 */
function keep(from, name) {
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true })) {
    const source = join(entry.parentPath, entry.name);
    const path = relative(from, source);
    if (!entry.isFile() || !/^(package\.json$|dist\/|bin\/[^/]+\/linux\/x64\/)/.test(path)) continue;
    const target = join(SPARE, name, path);
    mkdirSync(dirname(target), { recursive: true });
    try {
      linkSync(source, target);
    } catch {
      // Some clusters' file systems have no hard links.
      copyFileSync(source, target);
    }
  }
}

// A checkout does not run onnxruntime-node's script.
if (process.platform === 'linux' && process.arch === 'x64' && !existsSync(join(ROOT, 'src'))) {
  const native = findPackage('onnxruntime-node', ROOT);
  const common = native && findPackage('onnxruntime-common', native);
  if (native && common) {
    rmSync(SPARE, { recursive: true, force: true });
    keep(native, 'onnxruntime-node');
    keep(common, 'onnxruntime-common');
  }
}
