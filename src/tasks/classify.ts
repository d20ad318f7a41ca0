import { pooledTraining } from './pooled.ts';
import type { Task } from './task.ts';

export const classify: Task = {
  id: 'classify',
  name: 'Classification',
  shortName: 'Classify',
  kind: 'classes',
  family: 'Your own questions',
  summary: 'Any label of your own, with the head that KS, SID, IC and ER use.',
  training: pooledTraining(200_000, 5000),
};
