import { spawnSync } from 'node:child_process';

/**
 * Runs the npm that started this script, with its output on standard error. Ends the process if it fails.
 * @param {string} folder
 * @param {string[]} words
 */
export function npm(folder, ...words) {
  const script = process.env.npm_execpath;
  if (!script) throw new Error('Run this through npm: `npm run build`.');
  // The flags of the command that led here, such as `install --global`, arrive in the environment.
  const flags = ['--global=false', '--location=project', `--prefix=${folder}`, '--dry-run=false'];
  const { status } = spawnSync(process.execPath, [script, ...words, ...flags], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
