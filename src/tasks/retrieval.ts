import type { Task } from './task.ts';
import { FLEURS } from './xtreme-s.ts';

export const SUGGESTED_TEXT_ENCODER = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

const LOSS = 'and an additive-margin softmax over the other sentences of the batch';

/** XTREME-S fixes no head or schedule for retrieval, so `official` is only the longer of our own two. */
const SCHEDULES = {
  official: {
    width: 256,
    steps: 10_000,
    evaluateEvery: 250,
    batchSize: 128,
    accumulate: 1,
    rates: [1e-2, 3e-3, 1e-3, 3e-4, 1e-4],
  },
  quick: { rates: [1e-2, 1e-3, 1e-4], batchSize: 128, epochs: 10, leastSteps: 200 },
  probeRate: 1e-3,
};

const SHARED = {
  kind: 'retrieval',
  family: 'XTREME-S',
  corpus: FLEURS,
} as const;

export const retrievalTasks: Task[] = [
  {
    ...SHARED,
    id: 'retrieval',
    name: 'Speech-to-speech retrieval',
    summary: 'Finds the same sentence spoken in another language, on FLEURS or any parallel speech.',
    labels: ['language', 'sentence_id'],
    options: {
      keys: { name: 'Language to search in', hint: 'As the data names it. English unless given.' },
      map: {
        name: 'Linear map',
        values: { auto: 'Learned, if that helps on dev', none: 'None: nothing is trained' },
      },
    },
    training: {
      ...SCHEDULES,
      describe: (width) => `A linear map for both sides (the identity plus a part of rank ${width}) ${LOSS}`,
    },
  },
  {
    ...SHARED,
    id: 'text-retrieval',
    name: 'Speech-to-text retrieval',
    summary: 'Finds the text of a spoken sentence among a text encoder’s embeddings, on FLEURS.',
    labels: ['language', 'sentence_id', 'transcription'],
    input: 'textEncoder',
    options: {
      keys: { name: 'Language of the texts', hint: 'As the data names it. Each clip’s own unless given.' },
    },
    training: {
      ...SCHEDULES,
      describe: (width) => `A linear map of rank ${width} into the frozen text encoder’s space ${LOSS}`,
    },
  },
];
