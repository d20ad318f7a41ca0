import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { groupBy } from '../../src/base/collections.ts';
import { baseName } from '../../src/base/files.ts';
import { dataPath } from '../../testing/paths.ts';
import { place, runOn } from '../command.ts';

test.skip(!existsSync(dataPath('LibriSpeech')), 'It needs LibriSpeech.');

/** The shortest utterances of each speaker: 18 speakers train, 2 are dev, and the 10 of test-other are test. */
function table(): string {
  const rows = ['train-clean-5', 'test-other'].flatMap((subset) => {
    const paths = readdirSync(dataPath('LibriSpeech', subset), { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.flac'))
      .sort()
      .map((path) => dataPath('LibriSpeech', subset, path));
    return [...groupBy(paths, (path) => baseName(path).split('-')[0])].flatMap(([speaker, own], at) => {
      const split = subset === 'test-other' ? 'test' : at < 2 ? 'dev' : 'train';
      const shortest = own
        .sort((a, b) => statSync(a).size - statSync(b).size)
        .slice(0, split === 'dev' ? 2 : 4);
      return shortest.map((path) => `${path},${speaker},${split}`);
    });
  });
  return ['file_name,speaker,split', ...rows].join('\n');
}

for (const [task, gain, steps] of [
  ['ss', 'si_sdri', 400],
  ['se', 'stoi_improvement', 250],
] as const) {
  test(`${task} beats the unprocessed input on speakers that it has not heard`, async () => {
    writeFileSync(place('clips.csv'), table());
    const flags = `--upstream fbank --task ${task} --lr 1e-2 --steps ${steps} --width 32 --train-on wasm`;
    const { metrics } = await runOn('real', place('clips.csv'), flags);
    expect(metrics[gain].interval?.[0]).toBeGreaterThan(0);
  });
}
