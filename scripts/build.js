/**
 * Builds the parts that are missing or out of date. It may run before anything is installed, so it is plain
 * JavaScript. It leaves standard output to npm.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { npm } from './npm.js';

const TOOLS = ['package.json', 'package-lock.json'];
const BUNDLED = [...TOOLS, 'src', 'scripts/plugins', 'licences', 'LICENSE', 'tsconfig.json'];
const PARTS = [
  {
    name: 'kernels',
    sources: [...TOOLS, 'scripts/build-kernels.ts', 'src/tensor/wasm/kernels', 'src/tensor/wasm/memory.ts'],
    output: 'src/tensor/wasm/generated',
  },
  { name: 'cli', sources: [...BUNDLED, 'vite.cli.config.ts'], output: 'dist/cli' },
  {
    name: 'app',
    sources: [...BUNDLED, 'vite.config.ts', 'index.html', 'workers', 'public'],
    output: 'dist/app',
  },
];

/**
 * @param {string} path
 * @returns {string[]} The name, size and time of each file there.
 */
function listing(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || path.endsWith('.test.ts')) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(path).flatMap((name) => listing(join(path, name)));
}

/** @param {string[]} paths */
const stateOf = (...paths) => createHash('sha256').update(paths.flatMap(listing).join('\n')).digest('hex');

for (const { name, sources, output } of PARTS) {
  const stamp = `dist/stamps/${name}`;
  // Taken first, so that a file that is saved during the build is built the next time.
  const before = stateOf(...sources);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === before + stateOf(output)) continue;
  if (!existsSync('node_modules/vite'))
    npm('.', 'ci', '--include=dev', '--include=optional', '--ignore-scripts');
  console.error(`Building ${output}`);
  npm('.', 'run', '--silent', `build:${name}`);
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, before + stateOf(output));
}
