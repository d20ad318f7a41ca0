/** The tasks that write characters, or a language's name, under CTC. */
import { languageOfRun, MONOLINGUAL_RUNS } from './ml-superb/corpus.ts';
import {
  ENCODER_OPTION,
  MONOLINGUAL_TRAINING,
  MULTILINGUAL_TRAINING,
  VERSION_2_TRAINING,
} from './ml-superb/training.ts';
import type { Task, TaskOption } from './task.ts';
import { FLEURS } from './xtreme-s.ts';

const SIZE: TaskOption = {
  name: 'Training set',
  values: { '10min': '10 minutes of each language and dataset', '1h': '1 hour of each language and dataset' },
};
const RUN: TaskOption = {
  name: 'Run',
  values: Object.fromEntries(
    Object.entries(MONOLINGUAL_RUNS).map(([run, dataset]) => [
      run,
      `${languageOfRun(run)}, trained on ${dataset}`,
    ]),
  ),
};

const ESPNET = {
  kind: 'characters',
  labels: ['transcription'],
  options: { encoder: ENCODER_OPTION },
  training: VERSION_2_TRAINING,
  knownDifferences: [
    'The head reads no padding. ESPnet’s reads some at the ends of a batch’s shorter clips.',
  ],
} satisfies Partial<Task>;

const ML_SUPERB = {
  ...ESPNET,
  family: 'ML-SUPERB',
  options: { size: SIZE, ...ESPNET.options },
  training: MULTILINGUAL_TRAINING,
  corpus: { layout: 'ml-superb', name: 'ML-SUPERB', clips: {} },
} satisfies Partial<Task>;

function xtremeTask(id: string, corpus: NonNullable<Task['corpus']>, summary: string): Task {
  return {
    ...ESPNET,
    id,
    name: `${corpus.name} recognition`,
    family: 'XTREME-S',
    summary,
    corpus,
    suggestedFor: [corpus.layout],
  };
}

export const multilingualTasks: Task[] = [
  {
    ...ESPNET,
    id: 'multilingual-asr',
    name: 'Transcription in any language',
    family: 'Your own questions',
    summary: 'The characters of each transcript, in any script, scored for each language.',
  },
  {
    ...ML_SUPERB,
    id: 'ml-mono',
    name: 'Monolingual recognition',
    summary: 'One language’s characters, from 10 minutes or an hour. There are 13 runs.',
    options: {
      run: RUN,
      language: { name: 'Language', hint: 'A value of your own “language” column, in place of the run’s.' },
      ...ML_SUPERB.options,
    },
    training: MONOLINGUAL_TRAINING,
  },
  {
    ...ML_SUPERB,
    id: 'ml-asr',
    name: 'Multilingual recognition',
    summary: 'The characters of 143 languages with one head. Twenty have only five training clips.',
    suggestedFor: ['ml-superb'],
  },
  {
    ...ML_SUPERB,
    id: 'ml-lid',
    name: 'Language identification under CTC',
    summary: 'Which of 143 languages is spoken, written as one token.',
    labels: ['language'],
  },
  {
    ...ML_SUPERB,
    id: 'ml-joint',
    name: 'Joint language identification and recognition',
    summary: 'The language, and then the characters.',
    labels: ['transcription', 'language'],
  },
  {
    ...ML_SUPERB,
    ...ESPNET,
    id: 'ml-superb-2',
    name: 'ML-SUPERB 2.0',
    summary: 'The language and the characters, scored for each language, the worst ones and dialects.',
    labels: ['transcription', 'language'],
  },
  xtremeTask('fleurs-asr', FLEURS, 'The characters of read sentences in 102 languages.'),
  xtremeTask(
    'mls',
    { layout: 'mls', name: 'MLS', clips: {} },
    'The words of audiobooks in 8 languages, from 10 hours of each.',
  ),
  xtremeTask(
    'voxpopuli',
    { layout: 'voxpopuli', name: 'VoxPopuli', clips: {} },
    'The words of parliamentary speeches in 14 languages.',
  ),
  {
    id: 'ood-asr',
    name: 'Out-of-domain recognition',
    kind: 'characters',
    family: 'SUPERB-SG',
    summary: 'Spanish, Mandarin or Arabic from Common Voice, or spontaneous English, with a recurrent head.',
    labels: ['transcription'],
    options: { language: { name: 'Language', hint: 'Where the data has several: es, zh-CN or ar.' } },
    training: {
      describe: (width) =>
        `Softmax layer weights, SpecAugment, a projection and two bidirectional LSTM layers of width ${width}, each with a linear map and tanh, under CTC`,
      official: {
        width: 1024,
        steps: 500_000,
        evaluateEvery: 2000,
        batchSize: 16,
        accumulate: 1,
        order: 'buckets',
        rates: [1e-4],
      },
      quick: {
        // At 1e-2 this head stays on CTC's plateau.
        rates: [3e-3, 1e-3],
        batchSize: 8,
        epochs: 20,
        leastSteps: 1200,
        leastWidth: 64,
        warmUpShare: 0.1,
      },
      probeRate: 3e-3,
    },
    corpus: { layout: 'common-voice', name: 'Common Voice 7.0', clips: {} },
    knownDifferences: ['The vocabulary is the training texts’ characters, not s3prl’s fixed list.'],
  },
];
