/** LoRA on the real wav2vec 2.0 against the frozen model, with the same head, data, batches and steps. */
import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { openPath } from '../../src/cli/files.ts';
import { readDataset } from '../../src/datasets/read.ts';
import { pairResults } from '../../src/engine/compare/pair.ts';
import { parseRecipe, type RecipeInput } from '../../src/engine/recipe.ts';
import { Workbench } from '../../src/engine/workbench.ts';
import { FolderStore } from '../../src/store/folder.ts';
import { openUpstream } from '../../src/upstreams/open.ts';
import { corpusFiles } from '../../testing/corpora.ts';
import { modelPath } from '../../testing/paths.ts';
import { testPlatform } from '../../testing/platform.ts';
import { HAS_PROMPTS, shortPrompts } from '../../testing/prompts.ts';

const MODEL = modelPath('facebook/wav2vec2-base-960h');

// eslint-disable-next-line no-empty-pattern
test('LoRA lowers the character error rate on Russian', async ({}, info) => {
  test.skip(!HAS_PROMPTS || !existsSync(MODEL), 'It needs the prompts and the real model.');
  test.setTimeout(90 * 60_000);
  const prompts = shortPrompts(['ru'], ['ru']);
  const rows = prompts.map(({ id, split, text }) => `${id}.wav,${split},ru,"${text.replaceAll('"', '')}"`);
  const manifest = await readDataset(
    corpusFiles({
      'metadata.csv': ['file_name,split,language,transcription', ...rows].join('\n'),
      ...Object.fromEntries(prompts.map(({ id, audio }) => [`${id}.wav`, audio()])),
    }),
  );
  const upstream = await openUpstream(await openPath(MODEL));
  const store = new FolderStore(process.env.SUPERB_WORKBENCH_CACHE ?? info.outputPath('cache'));
  async function run(tuning?: RecipeInput['tuning']) {
    const settings = { task: 'multilingual-asr', lr: [1e-2], steps: 300, tuning };
    const recipe = parseRecipe({ upstream: 'wav2vec2', data: 'prompts', ...settings });
    const result = await new Workbench(testPlatform({ store })).run({ upstream, manifest, recipe });
    const curve = result.sweep[0].curve.map(({ dev }) => dev.toFixed(0)).join(' ');
    console.log(
      tuning ?? 'frozen',
      result.data.clips,
      result.metrics.cer,
      `dev: ${curve}`,
      result.execution.seconds,
    );
    return result;
  }
  const lora = await run({ method: 'lora', targets: 'all', lr: 2e-3 });
  const frozen = await run();

  const { difference, interval, p } = await pairResults(lora, frozen);
  console.log('LoRA less frozen:', difference, interval, `p = ${p}`);
  expect(interval[1]).toBeLessThan(0);
});
