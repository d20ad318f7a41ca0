/** The built command line, for a test's own folder. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from '@playwright/test';
import type { Result } from '../src/engine/result.ts';
import { writeCorpus, type Corpus } from '../testing/corpora.ts';
import { COMMAND } from '../testing/paths.ts';

export const place = (...parts: string[]) => test.info().outputPath(...parts);

/** Gives what the command prints with `--json`. */
export function command(words: string[], env: Record<string, string> = {}) {
  const printed = execFileSync(process.execPath, [COMMAND, ...words, '--json'], {
    cwd: place(),
    env: { ...process.env, SUPERB_WORKBENCH_CACHE: place('cache'), ...env },
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: Infinity,
  });
  return JSON.parse(printed);
}

/** Runs on a path, or on a corpus that it writes, into `<name>-out`. The tests share their features. */
export async function runOn(name: string, corpus: Corpus | string, flags: string, ...paths: string[]) {
  const data = typeof corpus === 'string' ? corpus : await writeCorpus(place(name), corpus);
  const cache = join(test.info().project.outputDir, 'cache');
  const places = ['--data', data, '--cache', cache, '--out', place(`${name}-out`)];
  const result: Result = command(['run', ...places, ...flags.split(' '), ...paths]);
  const scores = Object.entries(result.metrics).map(
    ([id, { value, interval }]) => `${id} ${value.toFixed(2)} [${interval?.map((end) => end.toFixed(2))}]`,
  );
  console.log(result.task.id, name, scores.join('; '), JSON.stringify(result.data.clips));
  return result;
}
