/** TS-SUPERB (arXiv:2505.06660): each task listens for the speaker of an enrolment in a mixture of two. */
import { lettersDepth } from '../heads/target-speaker/letters.ts';
import { MIXTURES } from './masking.ts';
import type { Task } from './task.ts';

export const MOST_TRIAL_SECONDS = 120;

const SHARED = { family: 'TS-SUPERB', options: { mixtures: MIXTURES } } satisfies Partial<Task>;
const SPEAKER = 'an MHFA embedding of the enrolment, from two further sets of layer weights';
const LIBRI2MIX = { layout: 'libri2mix', clips: { train: 27_800, dev: 6000, test: 6000 } };
const SPARSE = { layout: 'sparselibrimix', name: 'SparseLibriMix with noise', clips: { test: 4000 } };
const POOL = 'A training trial’s enrolment is drawn from at most 32 of those listed for it.';

const extraction = {
  kind: 'extraction',
  ...SHARED,
  input: 'noise',
  labels: [],
  training: {
    describe: (width) =>
      `Softmax layer weights, three BLSTMs of width ${width} and a mask on 512 filters of the waveform, under the negative SI-SDR. The first BLSTM’s frames are multiplied by ${SPEAKER}`,
    official: {
      width: 256,
      steps: 150_000,
      evaluateEvery: 2000,
      batchSize: 8,
      accumulate: 1,
      rates: [1e-3],
      warmUp: { steps: 3000, then: 'line' },
    },
    quick: {
      rates: [1e-2, 3e-3],
      batchSize: 4,
      epochs: 15,
      leastSteps: 1000,
      leastWidth: 64,
      warmUpShare: 0.05,
    },
    probeRate: 3e-3,
  },
  knownDifferences: [
    POOL,
    'The head follows the protocol’s description. The filterbank’s padding and initial values, and the steps between evaluations, are our own.',
  ],
} satisfies Partial<Task>;

export const targetSpeakerTasks: Task[] = [
  {
    ...extraction,
    id: 'tse',
    name: 'Target-speech extraction',
    trials: { form: 'min', needs: 'sources' },
    summary: 'One enrolled voice out of two, on Libri2Mix or mixtures made from your clips.',
    corpus: { ...LIBRI2MIX, name: 'Libri2Mix in "min" mode' },
  },
  {
    ...extraction,
    id: 'pse',
    name: 'Personalised enhancement',
    trials: { form: 'sparse', needs: 'sources' },
    summary: 'One enrolled voice out of a noisy conversation, on SparseLibriMix or your clips and noise.',
    corpus: SPARSE,
    suggestedFor: [SPARSE.layout],
  },
  {
    id: 'pvad',
    name: 'Personalised voice activity detection',
    trials: { form: 'sparse', needs: 'turns' },
    kind: 'activity',
    ...SHARED,
    input: 'noise',
    summary: 'When the enrolled voice speaks, another, or nobody, on SparseLibriMix or your clips.',
    labels: [],
    training: {
      describe: (width) =>
        `Softmax layer weights, two BLSTMs of width ${width} and three classes for each frame, under cross-entropy. The first BLSTM’s frames are multiplied by ${SPEAKER}`,
      official: {
        width: 32,
        steps: 30_000,
        evaluateEvery: 1000,
        batchSize: 32,
        accumulate: 1,
        rates: [1e-4],
      },
      quick: { rates: [1e-2, 3e-3, 1e-3], batchSize: 8, epochs: 15, leastSteps: 1000, leastWidth: 32 },
      probeRate: 3e-3,
    },
    corpus: SPARSE,
    knownDifferences: [POOL],
  },
  {
    id: 'ts-asr',
    name: 'Target-speaker speech recognition',
    trials: { form: 'max', needs: 'transcription' },
    kind: 'targetLetters',
    ...SHARED,
    input: 'languageModel',
    summary: 'What the enrolled voice says over another, on Libri2Mix or mixtures made from your clips.',
    labels: ['transcription'],
    training: {
      describe: (width) =>
        `Softmax layer weights, SpecAugment, a linear map and ${lettersDepth(width)} BLSTMs of width ${width}, under CTC. The map’s frames are multiplied by ${SPEAKER}`,
      official: {
        width: 512,
        steps: 200_000,
        evaluateEvery: 2000,
        batchSize: 32,
        accumulate: 1,
        rates: [1e-4],
      },
      // At 1e-2 the head leads at first, and then settles on writing at the ends of a clip.
      quick: { rates: [5e-3, 2e-3], batchSize: 8, epochs: 20, leastSteps: 3000, leastWidth: 64 },
      probeRate: 3e-3,
    },
    corpus: { ...LIBRI2MIX, name: 'Libri2Mix in "max" mode' },
    knownDifferences: [
      POOL,
      'The embedding multiplies the first BLSTM’s input, as in the released recipe; the paper applied it later.',
    ],
  },
];

/** Under which a test trial's enrolment is found among its result's audio. */
export const enrolmentId = (trialId: string) => `${trialId} (enrolment)`;
