import { expect, test } from 'vitest';
import { classFolders, fluentSpeechCommands, iemocap, speechCommands } from '../../../testing/corpora.ts';
import { vcc2020 } from '../../../testing/corpora-conversion.ts';
import { conversations, libriSpeech, snips, voxCeleb1Trials } from '../../../testing/corpora-frames.ts';
import { mlSuperbCorpus } from '../../../testing/corpora-ml-superb.ts';
import { voiceBank } from '../../../testing/corpora-sounds.ts';
import { asvspoof2019 } from '../../../testing/corpora-spoof.ts';
import { covostCorpus } from '../../../testing/corpora-voice.ts';
import { fleursCorpus } from '../../../testing/corpora-xtreme.ts';
import { MemoryStore } from '../../../testing/memory-store.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { fbank, request, run, scores, tiny } from '../../../testing/runs.ts';
import { parseResult } from '../results.ts';
import { Workbench } from '../workbench.ts';
import { checkText, recipeText } from './file.ts';
import { recipeOfResult } from './of-result.ts';

test.each([
  ['ks', speechCommands],
  ['er', iemocap],
  ['ic', fluentSpeechCommands],
  ['pr', libriSpeech],
  ['sf', snips],
  ['asv', voxCeleb1Trials],
  ['sd', conversations],
  ['qbe', classFolders],
  ['ml-asr', mlSuperbCorpus],
  ['retrieval', fleursCorpus],
  ['se', voiceBank],
  ['tse', libriSpeech],
  ['pvad', libriSpeech],
  ['ts-asr', libriSpeech],
  ['lid', fleursCorpus],
  ['spoof', asvspoof2019],
  ['covost2', covostCorpus],
  ['vc', vcc2020],
])('a smoke run of %s takes a few clips, and stores nothing', async (task, corpus) => {
  const store = new MemoryStore();
  const smoke = await new Workbench(testPlatform({ store })).smoke(
    await request(corpus(), { task, steps: 1e6 }),
  );
  expect(smoke!.clips).toBeLessThan(30);
  expect(store.usedBytes).toBe(0);
});

test.each([
  ['pooled', classFolders(6), { steps: 20, shares: [0.5, 1] }, tiny],
  ['frame', voiceBank(), { task: 'se', options: { version: '2' }, steps: 2, width: 4, lr: [0.01] }, fbank],
  [
    'tuned',
    classFolders(4),
    { tuning: { method: 'lora', rank: 2, dropout: 0.1 }, steps: 2, lr: [0.01] },
    tiny,
  ],
] as const)('the recipe of a %s result gives that result', async (kind, corpus, choices, upstream) => {
  const first = await run(corpus, structuredClone(choices) as object, { upstream });
  const [{ recipe }] = checkText(recipeText(recipeOfResult(first))).cells;
  expect([recipe.runtime, recipe.trainOn]).toEqual(['wasm', kind === 'pooled' ? undefined : 'wasm']);
  expect(scores(await run(corpus, recipe, { upstream }))).toEqual({ ...scores(first), recipe });
});

test('a recipe keeps the runtime and the training device, which older results give in a sentence', async () => {
  const result = await run(classFolders(4), { steps: 1 });
  const execution = { ...result.execution, runtimes: ['onnx'], trainingChoice: 'webgpu: a step took less.' };
  expect(recipeOfResult(parseResult({ ...result, execution }))).toMatchObject({
    runtime: 'onnx',
    trainOn: 'webgpu',
  });
});
