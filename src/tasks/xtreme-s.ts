/** The XTREME-S average (Conneau et al., 2022). Retrieval is no part of it. */
import { mean, sum } from '../base/collections.ts';
import { spreadOf } from '../metrics/spread.ts';

export const FLEURS = {
  layout: 'fleurs',
  name: 'FLEURS',
  clips: { train: 271_798, dev: 34_452, test: 77_810 },
};

/** An error rate counts as 100 minus itself. */
const PARTS = [
  { task: 'fleurs-asr', metric: 'cer', weight: 0.4 / 3, isError: true },
  { task: 'mls', metric: 'wer', weight: 0.4 / 3, isError: true },
  { task: 'voxpopuli', metric: 'wer', weight: 0.4 / 3, isError: true },
  { task: 'covost2', metric: 'bleu', weight: 0.4 },
  { task: 'fleurs-lid', metric: 'accuracy', weight: 0.1 },
  { task: 'minds14', metric: 'accuracy', weight: 0.1 },
];

export const XTREME_FORMULA =
  'The average is 0.4 × (100 − the mean of FLEURS CER, MLS WER and VoxPopuli WER) + 0.4 × CoVoST 2 BLEU + 0.2 × the mean of the FLEURS LID and MINDS-14 accuracies. This formula is unconfirmed: it has not been checked against the paper.';

export interface XtremeAverage {
  /** Of each task's mean over its seeds. Absent while a task is missing. */
  score?: number;
  /** Of the averages under the seeds that all tasks have, if there are several. */
  deviation?: number;
  seeds: number[];
  missing: string[];
}

interface SeededRun {
  seed: number;
  metrics: Partial<Record<string, { value: number }>>;
}

/** `runs` has each task's, by its id. */
export function xtremeAverage(runs: Partial<Record<string, SeededRun[]>>): XtremeAverage {
  const parts = PARTS.map(({ task, metric, weight, isError }) => {
    const points = new Map<number, number>();
    for (const { seed, metrics } of runs[task] ?? []) {
      const value = metrics[metric]?.value;
      if (value !== undefined) points.set(seed, weight * (isError ? 100 - value : value));
    }
    return { task, points };
  });
  const missing = parts.filter(({ points }) => points.size === 0).map(({ task }) => task);
  if (missing.length > 0) return { seeds: [], missing };
  const seeds = [...parts[0].points.keys()].filter((seed) => parts.every(({ points }) => points.has(seed)));
  const bySeed = seeds.map((seed) => sum(parts.map(({ points }) => points.get(seed) ?? NaN)));
  const score = sum(parts.map(({ points }) => mean([...points.values()])));
  return { score, deviation: spreadOf(bySeed)?.deviation, seeds, missing };
}
