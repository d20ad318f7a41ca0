/** The two choices that `auto` keeps on the `settings` shelf: made if they are not there, and otherwise read. */
import { defined } from '../src/base/collections.ts';
import { memoryFile } from '../src/base/files.ts';
import type { Job } from '../src/base/job.ts';
import { openPath } from '../src/cli/files.ts';
import { readDataset } from '../src/datasets/read.ts';
import { loadUpstream } from '../src/engine/features/choose-runtime.ts';
import { parseRecipe } from '../src/engine/recipe.ts';
import { Workbench } from '../src/engine/workbench.ts';
import type { Store } from '../src/store/store.ts';
import { openUpstream } from '../src/upstreams/open.ts';
import { fixturePath } from './paths.ts';
import { testPlatform } from './platform.ts';

/** Neither onnxruntime nor the GPU can be opened, so every trial ends on the CPU, on any machine. */
function refuse(): never {
  throw new Error('it is made up');
}

const GPU = {
  name: 'made up',
  software: false,
  get adapter() {
    return refuse();
  },
};

/** `tones` is a stored fixture's folder of clips. Gives the reason for each choice. */
export async function deviceChoices(store: Store, tones: string, job: Job = {}): Promise<string[]> {
  const platform = testPlatform({ store, onnx: { hasGpu: async () => false, open: refuse } });
  const model = await openUpstream(await openPath(fixturePath('upstreams/hf-wav2vec2/bare')));
  const work = { firstClips: [new Float32Array(1600).fill(0.1)], clipCount: Infinity };
  const { session, reason } = await loadUpstream(platform, model, 'auto', work, job);
  await session.dispose();

  const { name, files } = await openPath(tones);
  const rows = files.map(({ path }) => `${path},${path[0]}\n`);
  const table = memoryFile('metadata.csv', `file_name,transcription\n${rows.join('')}`);
  const request = {
    upstream: await openUpstream('fbank'),
    manifest: await readDataset({ name, files: [...files, table] }),
    recipe: parseRecipe({ upstream: 'fbank', data: name, task: 'asr', lr: [0.01], steps: 1, width: 4 }),
  };
  const { execution } = await new Workbench({ ...platform, gpu: { find: async () => GPU } }).run(
    request,
    job,
  );
  return [reason, defined(execution.trainingChoice)];
}
