import { expect, test } from 'vitest';
import { libriSpeech } from '../../../testing/corpora-frames.ts';
import { covostCorpus } from '../../../testing/corpora-voice.ts';
import { classFolders } from '../../../testing/corpora.ts';
import { folderFiles } from '../../../testing/files.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { request } from '../../../testing/runs.ts';
import { upstreamFixture } from '../../../testing/upstreams.ts';
import { StorageFull } from '../../store/store.ts';
import { openUpstream } from '../../upstreams/open.ts';
import type { RecipeInput } from '../recipe.ts';
import { Workbench } from '../workbench.ts';
import { blaming, checkAgainstFiles, checkBySmoke, orFaults } from './validate.ts';

const workbench = new Workbench(testPlatform());
const [words, speech, translated] = [classFolders(4), libriSpeech(), covostCorpus()];

test.each<[string, Partial<RecipeInput>, typeof words]>([
  ['width', { task: 'asr', width: 4096 }, speech],
  ['trainOn', { task: 'asr', trainOn: 'webgpu' }, speech],
  ['options.beam', { task: 'covost2', options: { beam: '0' } }, translated],
  ['options.target', { task: 'covost2', options: { target: 'zz' } }, translated],
  ['tuning', { upstream: 'apc/s3prl', tuning: { method: 'full' } }, words],
  ['tuning', { upstream: 'apc/s3prl', tuning: { method: 'random', depth: 2 } }, words],
  ['tuning.convWidth', { upstream: 'hf-whisper/bare', tuning: { method: 'random', convWidth: 8 } }, words],
])('%s is blamed in %j', async (field, choices, corpus) => {
  const { manifest, recipe, upstream: fbank } = await request(corpus, choices);
  const open = {
    upstream: async () =>
      choices.upstream ? openUpstream(await folderFiles(upstreamFixture(recipe.upstream)), recipe) : fbank,
    request: async (upstream: typeof fbank) => ({ upstream, manifest, recipe }),
  };
  const faults = await orFaults(async () =>
    checkBySmoke(workbench, (await checkAgainstFiles(workbench, recipe, open, {})).request, {}),
  );
  expect(faults).toMatchObject([{ field }]);
});

test('a full disk is no fault of a recipe', async () => {
  const work = () => Promise.reject(new StorageFull('The disk'));
  await expect(blaming('upstream', {}, work)).rejects.toThrow(StorageFull);
});
