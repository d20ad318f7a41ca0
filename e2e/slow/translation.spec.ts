import { expect, test } from '@playwright/test';
import { decodeAudio } from '../../src/audio/decode.ts';
import { defined, range } from '../../src/base/collections.ts';
import { Random } from '../../src/base/random.ts';
import { pcmWav } from '../../testing/corpora.ts';
import { covostCorpus } from '../../testing/corpora-voice.ts';
import type { Spoken } from '../../testing/corpora-xtreme.ts';
import { allPrompts, HAS_PROMPTS } from '../../testing/prompts.ts';
import { runOn } from '../command.ts';

const CONTROLS = [
  { task: 'covost2', sources: ['fr', 'ru'], target: 'en' },
  { task: 'st', sources: ['en'], target: 'de' },
];
const GERMAN = 'null eins zwei drei vier fünf sechs sieben acht neun'.split(' ');
const SIZES = { train: 400, dev: 24, test: 80 };

test.skip(!HAS_PROMPTS, 'It needs the inputs in docs/translation.md.');

async function digits(sources: string[], target: string) {
  const prompts = allPrompts(sources).filter(({ id }) => /^digits\/\d$/.test(id));
  return Promise.all(
    prompts.map(async (prompt) => {
      const samples = await decodeAudio(new Uint8Array(prompt.audio()), prompt.id);
      const isLoud = (sample: number) => Math.abs(sample) > 0.02;
      const translation = target === 'de' ? GERMAN[Number(prompt.id.at(-1))] : prompt.translation;
      return {
        ...prompt,
        translation,
        samples: samples.slice(samples.findIndex(isLoud), samples.findLastIndex(isLoud)),
      };
    }),
  );
}

/** Three prompts in a row, each at a speed of its own. No sentence is said twice, in any language or split. */
async function sentences(sources: string[], target: string): Promise<Spoken[]> {
  const words = await digits(sources, target);
  const ids = [...new Set(words.map(({ id }) => id))];
  const random = new Random('sentences');
  const triples = random.shuffled(ids.flatMap((a) => ids.flatMap((b) => ids.map((c) => [a, b, c]))));
  return (['train', 'dev', 'test'] as const).flatMap((split) =>
    range(SIZES[split]).map((number) => {
      const language = sources[number % sources.length];
      const said = defined(triples.pop()).map((id) =>
        defined(words.find((word) => word.id === id && word.language === language)),
      );
      const sound = said.flatMap(({ samples }) => {
        const speed = 0.93 + 0.14 * random.next();
        const changed = range(Math.floor((samples.length - 2) / speed)).map((at) => {
          const [whole, part] = [Math.floor(at * speed), (at * speed) % 1];
          return (1 - part) * samples[whole] + part * samples[whole + 1];
        });
        return [...changed, ...range(800).fill(0)];
      });
      const written = (side: 'text' | 'translation') =>
        `${said.map((word) => word[side].replace(/\.$/, '').toLowerCase()).join(' ')}.`;
      const noise = new Random(split, number);
      const audio = () => pcmWav(sound.length, (at) => 0.9 * sound[at] + 0.002 * (noise.next() - 0.5));
      return { ...said[0], split, text: written('text'), translation: written('translation'), audio };
    }),
  );
}

for (const { task, sources, target } of CONTROLS) {
  test(`${task} translates new sentences of known words, and not after training on shuffled labels`, async () => {
    const rows = await sentences(sources, target);
    const wrong = new Random('shuffle').shuffled(rows.filter(({ split }) => split === 'train'));
    const shuffled = rows.map((row, at) => ({ ...row, translation: (wrong[at] ?? row).translation }));
    const flags = `--upstream fbank --task ${task} --width 48 --steps 1000 --lr 5e-3`;
    const real = await runOn('real', covostCorpus(rows, target), flags);
    const control = await runOn('shuffled', covostCorpus(shuffled, target), flags);

    for (const id of ['bleu', 'chrf']) {
      const [low, high] = defined(real.metrics[id].interval);
      expect(real.metrics[id].value - control.metrics[id].value).toBeGreaterThan(high - low);
      expect(low).toBeGreaterThan(defined(control.metrics[id].interval)[1]);
    }
  });
}
