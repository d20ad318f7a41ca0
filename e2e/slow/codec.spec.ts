import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { median } from '../../bench/measure.ts';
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
  for (const path of paths.filter((_, at) => at % Math.ceil(paths.length / 12) === 0)) {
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

  const medianOf = (result: any, id: string) => {
    const path = place('out', `${result.codec}-${result.id.slice(0, 6)}`, 'result.json');
    return median(JSON.parse(readFileSync(path, 'utf8')).details.values[id]);
  };
  for (const [at, { bitRate }] of results.entries())
    expect(Math.abs(bitRate.kbps / KBPS[at] - 1)).toBeLessThan(0.25);
  for (const [id, { lowerIsBetter }] of Object.entries<any>(results[0].metrics)) {
    // A few frames that are voiced on one side only can wreck a file's F0 correlation, with Praat's tracker too.
    const values: number[] = results.map((result: any) =>
      id === 'f0_correlation' ? medianOf(result, id) : result.metrics[id].value,
    );
    console.log(id, values.map((value) => value.toPrecision(5)).join(', '));
    expect.soft(values, id).toEqual(values.toSorted((a, b) => (lowerIsBetter ? b - a : a - b)));
  }
});
