import { pooledTraining } from './pooled.ts';
import type { Task } from './task.ts';

export const regress: Task = {
  id: 'regress',
  name: 'Regression',
  shortName: 'Regress',
  kind: 'number',
  family: 'Your own questions',
  summary: 'A number of your own, such as a rating, with the head that classification uses.',
  training: pooledTraining(200_000, 5000),
};
