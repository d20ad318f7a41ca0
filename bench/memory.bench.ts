import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import { contestant, megabytes, pageMemory } from './measure.ts';
import { modelFolder } from './settings.ts';

test.skip(process.platform !== 'linux', 'Reads memory from /proc.');

for (const [model, seconds] of [
  ['wav2vec2-base-960h', 12],
  ['large', 30],
] as const) {
  test(`loading: ${model}`, async ({ context }) => {
    const { page, call } = await contestant(context, 'ours', modelFolder(model));
    const ready = await call('load');
    await call('extract', seconds, 1);
    const peak = megabytes((await pageMemory(page)).peakBytes);
    console.log(
      `${model}: checked, hashed and loaded in ${ready.toFixed(2)} s; peak of ${peak} MB with a ${seconds} s clip`,
    );
  });
}

test('soak: large', async ({ context }) => {
  const { page, call } = await contestant(context, 'ours', modelFolder('large'));
  await call('load');
  const readings = [];
  for (const quarter of range(4)) {
    await call('extractVaried', 500, quarter);
    readings.push(megabytes((await pageMemory(page)).bytes));
  }
  console.log(`large: ${readings.join(', ')} MB after each 500 of 2,000 clips of varied length`);
});

test('hours of training audio', () => {
  const peaks = [1, 10].map((hours) =>
    Number(execFileSync('tsx', [join(import.meta.dirname, 'hours.ts'), String(hours)])),
  );
  console.log(
    `one pass over 1 and 10 hours of frames, on the command line: peaks of ${peaks.map(megabytes).join(' and ')} MB`,
  );
});
