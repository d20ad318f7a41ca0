import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { groupBy } from '../../src/base/collections.ts';
import { Random } from '../../src/base/random.ts';
import { SUGGESTED_TEXT_ENCODER } from '../../src/tasks/retrieval.ts';
import { fleursCorpus, type Spoken } from '../../testing/corpora-xtreme.ts';
import { modelPath } from '../../testing/paths.ts';
import { HAS_PROMPTS, shortPrompts } from '../../testing/prompts.ts';
import { embeddingsOf } from '../../testing/text-encoders.ts';
import { runOn } from '../command.ts';

/** Whisper pads each clip to 30 s, so every further language costs minutes. */
const LANGUAGES = ['en', 'es', 'fr'];
const [UPSTREAM, ENCODER] = ['openai/whisper-tiny', SUGGESTED_TEXT_ENCODER].map(modelPath);

test.skip(
  !HAS_PROMPTS || ![UPSTREAM, ENCODER].every((path) => existsSync(path)),
  'It needs the inputs in docs/xtreme-s.md.',
);

/** Each clip gets another's audio, within its language and split. */
function shuffled(rows: Spoken[]): Spoken[] {
  return [...groupBy(rows, ({ language, split }) => language + split)].flatMap(([name, own]) =>
    new Random(name).shuffled(own).map(({ audio }, at) => ({ ...own[at], audio })),
  );
}

test('the real text encoder embeds as sentence-transformers does', async () => {
  const [ours, theirs] = await embeddingsOf(ENCODER, 'real');
  const worst = Math.max(...ours.map((value, at) => Math.abs(value - theirs[at])));
  console.log('largest difference', worst);
  expect(worst).toBeLessThan(1e-4);
});

for (const [task, ...flags] of [['retrieval'], ['text-retrieval', '--text-encoder', ENCODER]]) {
  test(`${task} on the Debian prompts beats shuffled labels`, async () => {
    test.setTimeout(1_200_000);
    const scoreOn = async (name: string, rows: Spoken[]) => {
      const { metrics } = await runOn(
        name,
        fleursCorpus(rows),
        `--task ${task} --upstream`,
        UPSTREAM,
        ...flags,
      );
      return metrics.precision_at_1.interval!;
    };
    const [real, control] = [
      await scoreOn('real', shortPrompts(LANGUAGES)),
      await scoreOn('shuffled', shuffled(shortPrompts(LANGUAGES))),
    ];
    expect(real[0]).toBeGreaterThan(control[1]);
  });
}
