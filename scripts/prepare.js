/**
 * npm runs this after `npm ci`, before `npm pack`, and twice in the clone that it makes to install from git.
 *
 * That clone's own `npm install` inherits `--global`. It then replaces the folder that is being installed with a
 * link to the clone, which is deleted at the end. So the first run puts a folder back, and the second gives it the
 * dependencies that were lost.
 */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.js';

const EMPTIED = '.global-folder-emptied';

const { name } = JSON.parse(readFileSync('package.json', 'utf8'));
const { npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: preparingClone } = process.env;
const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);

if (preparingClone && existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
  unlinkSync(installed);
  mkdirSync(installed, { recursive: true });
  writeFileSync(EMPTIED, '');
} else {
  await import('./build.js');
  if (existsSync(EMPTIED)) {
    for (const file of ['package.json', 'package-lock.json']) copyFileSync(file, join(installed, file));
    npm(installed, 'ci', '--omit=dev', '--include=optional', '--ignore-scripts');
  }
}
