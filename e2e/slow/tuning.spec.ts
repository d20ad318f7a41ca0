/** LoRA on the real wav2vec 2.0 against the frozen model, with the same head, data, batches and steps. */
import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { pairResults } from '../../src/engine/compare/pair.ts';
import { modelPath } from '../../testing/paths.ts';
import { HAS_PROMPTS, shortPrompts } from '../../testing/prompts.ts';
import { runOn } from '../command.ts';

const MODEL = modelPath('facebook/wav2vec2-base-960h');

test('LoRA lowers the character error rate on Russian', async () => {
  test.skip(!HAS_PROMPTS || !existsSync(MODEL), 'It needs the prompts and the real model.');
  test.setTimeout(120 * 60_000);
  const prompts = shortPrompts(['ru'], ['ru']);
  const rows = prompts.map(({ id, split, text }) => `${id}.wav,${split},ru,"${text.replaceAll('"', '')}"`);
  const corpus = {
    'metadata.csv': ['file_name,split,language,transcription', ...rows].join('\n'),
    ...Object.fromEntries(prompts.map(({ id, audio }) => [`${id}.wav`, audio()])),
  };
  const shared = '--task multilingual-asr --lr 1e-2 --steps 300 --upstream';
  const frozen = await runOn('frozen', corpus, shared, MODEL);
  const lora = await runOn('lora', corpus, `--tune lora --lora-targets all --tune-lr 2e-3 ${shared}`, MODEL);

  const { difference, interval, p } = await pairResults(lora, frozen);
  console.log('LoRA less frozen:', difference, interval, `p = ${p}`);
  expect(interval[1]).toBeLessThan(0);
});
