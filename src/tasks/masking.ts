import type { Task, TaskOption } from './task.ts';

export const MOST_MASKED_SECONDS = 120;

export const MIXTURES: TaskOption = {
  name: 'Mixtures made from each clip',
  values: { 1: 'One', 2: 'Two', 4: 'Four' },
};
const OPTIONS: Record<string, TaskOption> = {
  version: { name: 'Recipe', values: { 1: 'Version 1, the benchmark', 2: 'Version 2, a smaller head' } },
  mixtures: MIXTURES,
};

const SHARED = {
  kind: 'masking',
  family: 'SUPERB-SG',
  input: 'noise',
  options: OPTIONS,
  labels: [],
} satisfies Partial<Task>;
const TRAINING = {
  official: { width: 896, steps: 150_000, evaluateEvery: 2000, batchSize: 8, accumulate: 1, rates: [1e-4] },
  quick: {
    rates: [1e-2, 3e-3, 1e-3],
    batchSize: 4,
    epochs: 30,
    leastSteps: 800,
    leastWidth: 64,
    warmUpShare: 0.05,
  },
  probeRate: 3e-3,
};

const VERSION_2 = { width: 256, rates: [1e-3] };

const describeHead = (width: number, { version }: Record<string, string>) =>
  `Softmax layer weights, three bidirectional LSTM layers of width ${width} and a ${version === '2' ? 'sigmoid' : 'ReLU'} mask on the input’s spectrum`;

const ss: Task = {
  ...SHARED,
  id: 'ss',
  name: 'Speech separation',
  sources: 2,
  summary: 'Two voices out of one recording, on Libri2Mix or mixtures made from your clips.',
  training: {
    ...TRAINING,
    describe: (width, options) =>
      `${describeHead(width, options)} for each speaker, under a permutation-invariant squared error against the phase-sensitive target${options.version === '2' ? ', on a log scale' : ''}`,
    officialWith: ({ version }) => (version === '2' ? VERSION_2 : {}),
  },
  corpus: { layout: 'libri2mix', name: 'Libri2Mix', clips: { train: 13_900, dev: 3000, test: 3000 } },
};

const se: Task = {
  ...SHARED,
  id: 'se',
  name: 'Speech enhancement',
  sources: 1,
  summary: 'Speech out of noise, on VoiceBank-DEMAND, your own pairs, or your clips with noise added.',
  training: {
    ...TRAINING,
    describe: (width, options) =>
      `${describeHead(width, options)}, under ${options.version === '2' ? 'an absolute error against the clean magnitude, on a log scale' : 'a squared error against the phase-sensitive target'}`,
    officialWith: ({ version }) =>
      version === '2' ? { ...VERSION_2, steps: 100_000, evaluateEvery: 1250 } : {},
  },
  corpus: { layout: 'voicebank', name: 'VoiceBank-DEMAND', clips: { train: 10_802, dev: 770, test: 824 } },
  suggestedFor: ['unlabelled'],
};

export const maskingTasks: Task[] = [ss, se];
