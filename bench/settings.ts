import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const PAGE_PORT = 4318;

const ROOT = join(import.meta.dirname, '..');
const MODELS = process.env.WORKBENCH_PEER_MODELS ?? join(ROOT, 'node_modules/.cache/peer-models');

/** Runs a script with the packages of scripts/fixtures/requirements.txt, and gives its last line of output. */
export function python(script: string, ...values: (string | number)[]): string {
  const command = process.env.WORKBENCH_PYTHON ?? 'python3';
  const output = execFileSync(command, [join(ROOT, script), ...values.map(String)], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return output.trim().split('\n').at(-1) ?? '';
}

/** Runs the built command line with `--json`. */
export function timeCommand(...values: string[]) {
  const start = performance.now();
  const output = execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...values, '--json'], {
    stdio: 'pipe',
    maxBuffer: 1e9,
  });
  return { seconds: (performance.now() - start) / 1000, answer: JSON.parse(output.toString()) };
}

/** The folder of one of the benchmark's models, which are made on first use. */
export function modelFolder(name: string): string {
  if (!existsSync(join(MODELS, name))) python('scripts/export-peer-models.py', MODELS, name);
  return join(MODELS, name);
}
