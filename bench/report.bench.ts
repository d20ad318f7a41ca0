import { join } from 'node:path';
import { expect, test } from '../e2e/app.ts';
import type { Result } from '../src/engine/result.ts';
import { DATA, dataPath } from '../testing/paths.ts';
import { pageMemory, printRatio } from './measure.ts';
import { modelFolder, python, timeCommand } from './settings.ts';

const LEAST_ACCURACY = 96;

/** The whole command, with an empty cache. */
function timeRun(model: string, folder: string): number {
  const flags = {
    upstream: model,
    task: 'classify',
    data: dataPath('fsdd'),
    label: 'digit',
    steps: '2000',
    cache: join(folder, 'cache'),
    out: join(folder, 'out'),
  };
  const words = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]);
  const { seconds, answer } = timeCommand('run', ...words);
  const { metrics, execution } = answer as Result;
  console.log(
    `command line: digit accuracy ${metrics.accuracy.value.toFixed(1)}%`,
    execution.runtimes,
    execution.seconds,
  );
  expect(metrics.accuracy.value).toBeGreaterThanOrEqual(LEAST_ACCURACY);
  return seconds;
}

test('checkpoint to report', async ({ app, page }, info) => {
  test.skip(!DATA, 'Needs the spoken digits in WORKBENCH_DATA.');
  const model = modelFolder('wav2vec2-base-960h');
  const droppedAt = performance.now();
  await app.drop(model, dataPath('fsdd'));
  await app.set({ Steps: '2000' });
  await app.button('Run').click();
  await page.locator('article.report').waitFor();
  const seconds = (performance.now() - droppedAt) / 1000;
  const first = await app.result();
  const peak =
    process.platform === 'linux'
      ? `; peak of ${Math.round((await pageMemory(page)).peakBytes / 1e6)} MB`
      : '';
  console.log(`digit accuracy ${first.metrics.accuracy.value.toFixed(1)}%${peak}`, first.execution.seconds);
  expect(first.metrics.accuracy.value).toBeGreaterThanOrEqual(LEAST_ACCURACY);

  await app.view('Benchmark');
  const cached = await app.run();
  const commandSeconds = timeRun(model, info.outputPath());
  const peer = JSON.parse(python('bench/peers/pooled.py', model, dataPath('fsdd/metadata.csv'), 'digit'));
  printRatio(
    '4 learning rates and 13 probes × 2,000 steps',
    cached.execution.seconds.training,
    'PyTorch',
    peer.trainingSeconds,
    3,
  );
  printRatio(
    'checkpoint to report',
    seconds,
    'a PyTorch script that caches',
    peer.extractionSeconds + peer.trainingSeconds,
  );
  printRatio(
    'checkpoint to report, on the command line',
    commandSeconds,
    'a PyTorch script that caches',
    peer.extractionSeconds + peer.trainingSeconds,
    2,
  );
  printRatio(
    'checkpoint to report',
    seconds,
    's3prl’s way, extrapolated from its steps',
    4 * 2000 * peer.uncachedStepSeconds,
    250,
  );
});
