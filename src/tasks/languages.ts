import { pooledTraining } from './pooled.ts';
import type { Task } from './task.ts';
import { FLEURS } from './xtreme-s.ts';

const POOLED = { kind: 'classes', training: pooledTraining(200_000, 5000) } satisfies Partial<Task>;
const LID = { ...POOLED, labels: ['language'], languages: 'predicted' } satisfies Partial<Task>;
const XTREME_S = {
  family: 'XTREME-S',
  knownDifferences: ['XTREME-S fixes no head or schedule, so these are SUPERB’s for one answer per clip.'],
} satisfies Partial<Task>;

export const languageTasks: Task[] = [
  {
    ...LID,
    id: 'lid',
    name: 'Language identification',
    family: 'Your own questions',
    summary: 'The language of each clip, with a check of whether its speaker gives it away.',
  },
  {
    ...LID,
    ...XTREME_S,
    id: 'fleurs-lid',
    name: 'FLEURS language identification',
    summary: 'One of 102 languages, scored for each language and group.',
    corpus: FLEURS,
  },
  {
    ...POOLED,
    ...XTREME_S,
    id: 'minds14',
    name: 'MINDS-14 intent classification',
    summary: 'One of 14 banking intents, with one head for all languages, scored for each.',
    labels: ['intent'],
    languages: 'given',
    corpus: { layout: 'minds14', name: 'MINDS-14', clips: {} },
  },
];
