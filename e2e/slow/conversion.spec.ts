import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { range } from '../../src/base/collections.ts';
import { Random } from '../../src/base/random.ts';
import { findProgram } from '../../testing/programs.ts';
import { place, runOn } from '../command.ts';

test.skip(!findProgram('espeak-ng'), 'It needs espeak-ng.');

const VOICES = { SEM1: 'en-us+m3', TEF1: 'en-us+f3' };
const PHRASES = [
  'The baker|A small child|My neighbour|Our teacher|The old judge|Your sister|That sailor',
  'found|painted|dropped|wanted|carried|showed|measured',
  'seven|two heavy|some yellow|five cheap|those wooden|many round',
  'boxes|chairs|spoons|windows|baskets|jugs|ladders',
].map((choices) => choices.split('|'));

/** 50 sentences train, 4 are dev and 12 are test, and no two are the same. */
function writeCorpus(folder: string): void {
  const random = new Random('sentences');
  const ids = [
    ...range(50).map((n) => 20_001 + n),
    ...range(4).map((n) => 10_061 + n),
    ...range(12).map((n) => 30_001 + n),
  ];
  const texts = new Set<string>();
  while (texts.size < ids.length)
    texts.add(PHRASES.map((choices) => choices[random.below(choices.length)]).join(' '));
  for (const [speaker, voice] of Object.entries(VOICES)) {
    mkdirSync(join(folder, speaker), { recursive: true });
    [...texts].forEach((text, at) => {
      if (speaker.startsWith('T') || ids[at] > 30_000)
        execFileSync('espeak-ng', ['-v', voice, '-w', join(folder, speaker, `E${ids[at]}.wav`), text]);
    });
  }
}

test('vc brings one synthesised voice nearer to another than it was', async () => {
  writeCorpus(place('vcc2020'));
  const flags = '--upstream fbank --task vc --lr 1e-2 --steps 300 --width 96 --train-on wasm';
  const { metrics, chance = NaN } = await runOn('real', place('vcc2020'), flags);
  console.log('Unconverted:', chance);
  expect(metrics.mcd.interval?.[1]).toBeLessThan(chance);
  expect(metrics.mcd_improvement.interval?.[0]).toBeGreaterThan(0);
});
