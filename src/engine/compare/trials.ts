/** Verification trials as decisions, at the threshold where a result's two error rates are equal. */
import { groupBy, linked } from '../../base/collections.ts';
import type { Trial } from '../../datasets/manifest.ts';
import { eer } from '../../metrics/eer.ts';
import { FORMULAS } from '../../metrics/tally.ts';
import type { Case, Cases } from './cases.ts';

type Scored = Trial & { score: number };

/** Blames a share of the trials, the most misleading first. Those that tie on the threshold divide what is left. */
function blame(worstFirst: Scored[], share: number): [Scored, number][] {
  let left = share * worstFirst.length;
  return [...groupBy(worstFirst, ({ score }) => score).values()].flatMap((tied) => {
    const part = Math.max(0, Math.min(1, left / tied.length));
    left -= tied.length;
    return tied.map((trial): [Scored, number] => [trial, part]);
  });
}

export function trialCases(trials: readonly Scored[]): Cases {
  const share = eer(trials) / 100;
  const rising = trials.toSorted((a, b) => a.score - b.score);
  const targets = rising.filter(({ same }) => same);
  const others = rising.filter(({ same }) => !same).reverse();
  const blames = new Map([...blame(targets, share), ...blame(others, share)]);
  const threshold = targets.at(Math.min(targets.length - 1, Math.floor(share * targets.length)))?.score ?? 0;
  // Trials do not name speakers, but those of one speaker link that speaker's clips.
  const speakerOf = linked(targets.map(({ first, second }) => [first, second]));
  const answer = (same: boolean) => [same ? 'one speaker' : 'two speakers'];

  const cases = trials.map((trial): Case => {
    const { first, second, same, score } = trial;
    const wrong = (blames.get(trial) ?? 0) >= 0.5;
    return {
      id: `${first} and ${second}`,
      clips: [first, second],
      speaker: `as in ${speakerOf(first)}`,
      expected: answer(same),
      predicted: answer(same !== wrong),
      cost: Number(wrong),
      severity: same ? threshold - score : score - threshold,
      score,
    };
  });
  const rows = trials.map((trial) => {
    const part = blames.get(trial) ?? 0;
    return trial.same ? [part, 1, 0, 0] : [0, 0, part, 1];
  });
  return {
    noun: ['trial', 'trials'],
    graded: false,
    hasClasses: true,
    measure: { name: 'Score', unit: '' },
    cases,
    counts: { formula: FORMULAS.halfTotal, rows },
  };
}
