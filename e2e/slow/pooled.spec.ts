import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { groupBy } from '../../src/base/collections.ts';
import { Random } from '../../src/base/random.ts';
import type { Split } from '../../src/datasets/manifest.ts';
import { wilsonInterval } from '../../src/metrics/accuracy.ts';
import { asvspoof2019, type Spoofed } from '../../testing/corpora-spoof.ts';
import { fleursCorpus, minds14Corpus, type Spoken } from '../../testing/corpora-xtreme.ts';
import type { Corpus } from '../../testing/corpora.ts';
import { modelPath } from '../../testing/paths.ts';
import { findProgram } from '../../testing/programs.ts';
import { HAS_PROMPTS, shortPrompts } from '../../testing/prompts.ts';
import { runOn } from '../command.ts';

const WHISPER = modelPath('openai/whisper-tiny');
const VOICES = {
  train: ['m1', 'm2', 'm3', 'm4', 'f1', 'f2'],
  dev: ['m5', 'f3'],
  test: ['m6', 'm7', 'f4', 'f5'],
};
const PHRASES = {
  balance: { en: 'how much money', fr: 'mon solde' },
  freeze: { en: 'freeze this please', fr: 'suspendez ceci' },
  abroad: { en: 'all abroad', fr: 'partir au Canada' },
};

test.skip(!HAS_PROMPTS || !findProgram('espeak-ng'), 'It needs the Debian prompts and espeak-ng.');
test.setTimeout(1_200_000);

const espeak = (voice: string, text: string, speed = 170) =>
  execFileSync('espeak-ng', ['-v', voice, '-s', `${speed}`, '--stdout'], { input: text });

/** The result as labelled, and with each clip given another's audio within its split. */
async function control<Row extends { split: Split; audio: unknown }>(
  task: string,
  upstream: string,
  rows: Row[],
  layout: (rows: Row[]) => Corpus,
) {
  const shuffled = [...groupBy(rows, ({ split }) => split)].flatMap(([split, own]) =>
    new Random(split).shuffled(own).map(({ audio }, at) => ({ ...own[at], audio })),
  );
  const flags = `--task ${task} --lr 0.01,0.001 --steps 600 --width 32 --upstream`;
  const results = [];
  for (const [name, own] of Object.entries({ real: rows, shuffled }))
    results.push(await runOn(name, layout(own), flags, upstream));
  const [real, chance] = results.map(({ metrics }) => Object.values(metrics)[0]);
  const [lower, higher] = real.lowerIsBetter ? [real, chance] : [chance, real];
  expect(lower.interval![1]).toBeLessThan(higher.interval![0]);
  return results[0];
}

test('spoof tells espeak-ng from the prompts that it reads, in ASVspoof 2019’s layout', async () => {
  const trials = shortPrompts(['en'])
    .slice(0, 80)
    .flatMap(({ split, speaker, text, audio }, at): Spoofed[] => {
      const voice = VOICES[split][at % VOICES[split].length];
      return [
        { split, speaker, audio: audio() },
        { split, speaker, attack: voice, audio: espeak(`en-us+${voice}`, text) },
      ];
    });
  await control('spoof', 'fbank', trials, asvspoof2019);
});

test('fleurs-lid beats shuffled labels, and tells one speaker’s English from her Spanish', async () => {
  test.skip(!existsSync(WHISPER), 'It needs openai/whisper-tiny.');
  const { predictions } = await control(
    'fleurs-lid',
    WHISPER,
    shortPrompts(['en', 'es', 'fr']),
    fleursCorpus,
  );
  const hers = predictions.filter(({ expected }) => /^e[ns]_/.test(expected[0]));
  const right = hers.filter(({ expected, predicted }) => expected[0] === predicted[0]).length;
  console.log('English and Spanish:', right, 'of', hers.length);
  expect(wilsonInterval(right / hers.length, hers.length)[0]).toBeGreaterThan(0.5);
});

test('minds14 beats shuffled labels on synthesised intents in new voices', async () => {
  const voices = Object.entries(VOICES).flatMap(([split, own]) =>
    own.map((speaker) => ({ split: split as Split, speaker })),
  );
  const rows = Object.entries(PHRASES).flatMap(([intent, texts]) =>
    Object.entries(texts).flatMap(([language, text]) =>
      voices.flatMap((voice) =>
        [140, 190].map((speed): Spoken => {
          const wav = espeak(`${language}+${voice.speaker}`, text, speed);
          return { ...voice, id: intent, intent, language, text, translation: texts.en, audio: () => wav };
        }),
      ),
    ),
  );
  await control('minds14', 'fbank', rows, minds14Corpus);
});
