import type { Task } from './task.ts';

export const qbe: Task = {
  id: 'qbe',
  name: 'Query by example',
  shortName: 'QbE',
  kind: 'search',
  family: 'SUPERB',
  summary: 'Which recordings hold a spoken query, by dynamic time warping, on QUESST 2014.',
  corpus: { layout: 'quesst14', name: 'QUESST 2014', clips: { dev: 2576, test: 2576 } },
  gainDb: -3,
  knownDifferences: [
    'MTWV is computed from its definition, as the official scorer is no longer to be had.',
    'Distances are always exponential cosines, s3prl’s default; the paper took the best of several kinds.',
  ],
};
