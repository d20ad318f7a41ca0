/** Equal error rates over several sets of trials, each with a threshold of its own. */
import { groupBy, mean, sum } from '../../base/collections.ts';
import type { Random } from '../../base/random.ts';
import { BONA_FIDE } from '../../datasets/spoofing/keys.ts';
import { asvspoofEer, meanEerInterval } from '../../metrics/asvspoof-eer.ts';
import type { ScoredTrial } from '../../metrics/eer.ts';
import type { Tallies } from '../../metrics/tally.ts';
import type { Prediction } from '../result.ts';
import type { SpoofDetails } from './details.ts';

/** `same` marks bona fide speech. */
export interface SpoofTrial extends ScoredTrial {
  set?: string | number;
  /** What the interval resamples, where that is not the trial. */
  group?: string;
}

export const hasBothKinds = (trials: readonly ScoredTrial[]) =>
  trials.some(({ same }) => same !== trials[0].same);

/** Those that have an error rate; or, if none has, all trials as one set. */
function scoredSets(trials: SpoofTrial[]): SpoofTrial[][] {
  const sets = [...groupBy(trials, ({ set }) => set).values()].filter(hasBothKinds);
  return sets.length > 0 ? sets : [trials];
}

export const meanEer = (trials: SpoofTrial[]) =>
  mean(scoredSets(trials).map((own) => asvspoofEer(own).value));

export function meanEerScore(trials: SpoofTrial[], random: Random) {
  return { value: meanEer(trials), interval: meanEerInterval(scoredSets(trials), random) };
}

/** Each set's trials of one kind weigh the same in all, so the plain sums give the mean of the sets' rates. */
export function meanEerTallies(trials: SpoofTrial[]): Tallies {
  const sets = scoredSets(trials);
  const size = sum(sets.map(({ length }) => length)) / sets.length / 2;
  const rows = new Map<SpoofTrial, number[]>();
  for (const own of sets) {
    const bonaFide = own.filter(({ same }) => same).length;
    const weightOf = ({ same }: SpoofTrial) =>
      sets.length > 1 ? size / (same ? bonaFide : own.length - bonaFide) : 1;
    asvspoofEer(own).tallies.rows.forEach((row, at) =>
      rows.set(
        own[at],
        row.map((count) => count * weightOf(own[at])),
      ),
    );
  }
  return { formula: 'halfTotal', rows: trials.map((trial) => rows.get(trial) ?? [0, 0, 0, 0]) };
}

/** A finished result's trials. */
export function trialsOf(predictions: readonly Prediction[], { trials }: SpoofDetails) {
  return trials.map(({ set, id }, at) => {
    const { id: clip, expected, predicted } = predictions[at];
    return { set, clip, id: id ?? clip, same: expected[0] === BONA_FIDE, score: Number(predicted[0]) };
  });
}
