import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { baseName } from '../../src/base/files.ts';
import { folderFiles } from '../../testing/files.ts';
import { DATA, dataPath } from '../../testing/paths.ts';
import { findProgram } from '../../testing/programs.ts';
import { command, place } from '../command.ts';

const KBPS = [6, 12, 24, 48];
const FFMPEG = findProgram('ffmpeg');

test.skip(!DATA || !FFMPEG, 'It needs real speech and ffmpeg.');

test('every metric ranks Opus at rising bit rates in order', async () => {
  const corpus = dataPath('LibriSpeech', 'test-other');
  const paths = (await folderFiles(corpus)).files
    .map(({ path }) => path)
    .filter((path) => path.endsWith('.flac'));
  const folders = KBPS.map((kbps) => place(`opus-${kbps}k`));
  for (const folder of [place('original'), ...folders]) mkdirSync(folder, { recursive: true });
  for (const path of paths) {
    copyFileSync(join(corpus, path), place('original', baseName(path)));
    const name = baseName(path).replace('.flac', '.opus');
    const outputs = KBPS.flatMap((kbps, at) => [
      '-c:a',
      'libopus',
      '-b:a',
      `${kbps}k`,
      join(folders[at], name),
    ]);
    execFileSync(FFMPEG!, ['-v', 'error', '-i', join(corpus, path), ...outputs]);
  }
  const { results } = command(['codec', 'original', ...folders, '--out', 'out']);

  for (const [at, { bitRate }] of results.entries())
    expect(Math.abs(bitRate.kbps / KBPS[at] - 1)).toBeLessThan(0.25);
  for (const [id, { lowerIsBetter }] of Object.entries<any>(results[0].metrics)) {
    const values: number[] = results.map((result: any) => result.metrics[id].value);
    console.log(id, values.map((value) => value.toPrecision(5)).join(', '));
    expect.soft(values, id).toEqual(values.toSorted((a, b) => (lowerIsBetter ? b - a : a - b)));
  }
});
