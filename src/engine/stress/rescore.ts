/** Scores a head's new answers as its result was scored. */
import { defined, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { Random } from '../../base/random.ts';
import type { Turn } from '../../datasets/manifest.ts';
import { accuracy, accuracyInterval } from '../../metrics/accuracy.ts';
import { diarizationErrors, wrongTime } from '../../metrics/der.ts';
import { eer, eerInterval } from '../../metrics/eer.ts';
import { ratioInterval } from '../../metrics/interval.ts';
import { regressionInterval, regressionScore } from '../../metrics/regression.ts';
import { tallyInterval, tallyScore } from '../../metrics/tally.ts';
import { knownTask } from '../../tasks/registry.ts';
import type { Writing } from '../../text/alphabet.ts';
import { CER, PER, SLOT_F1, textMetric, WER } from '../frames/text-scores.ts';
import { compareVoices, type Reading } from '../heads/reading.ts';
import { asHeard, markingOf } from '../multilingual/markings.ts';
import { scoreLanguages } from '../multilingual/scores.ts';
import type { Details, Metric, Prediction, Result } from '../result.ts';
import { meanEerScore, trialsOf } from '../spoof/sets.ts';
import { hasTestScores, headline } from '../summary.ts';
import { talliesOf } from '../translation/scores.ts';
import type { STRESSED_KINDS } from './kinds.ts';

/** One of the things that the result counted. */
interface Case {
  clips: string[];
  /** Whose head answers. */
  fold?: number;
  /** A sample takes its share of each. */
  stratum?: unknown;
}

interface Scoring<Answer> {
  answerFor(clipId: string): Answer;
  /** Of the cases that are scored. */
  pick<T>(all: readonly T[]): T[];
  /** What the interval resamples, where that is not the case itself. */
  groupOf(clipId: string): string | undefined;
  random: Random;
}

export interface Rescoring<Answer = unknown> {
  noun: string;
  /** Where the metric's id does not say how it is scored. It is part of a curve's id. */
  scorer?: string;
  cases: Case[];
  /** As much of a reading as the score needs, as JSON. */
  answerOf(reading: Reading): Answer;
  /** The result's first metric. */
  score(scoring: Scoring<Answer>): Pick<Metric, 'value' | 'interval'>;
}

type Of<Union, Kind> = Extract<Union, { kind: Kind }>;
type Entry<Kind> = (result: Result & { details: Of<Details, Kind> }) => Rescoring;

const clipsOf = (predictions: Prediction[]) => ({
  noun: 'clip',
  cases: predictions.map(({ id, fold }) => ({ clips: [id], fold, stratum: fold })),
});

const RESCORINGS: { [Kind in (typeof STRESSED_KINDS)[number]]: Entry<Kind> } = {
  classes: ({ predictions }): Rescoring<string[]> => ({
    ...clipsOf(predictions),
    answerOf: ({ slots }: Of<Reading, 'classes'>) => slots.map(({ classes }) => classes[0].name),
    score({ pick, answerFor, groupOf, random }) {
      const folds = groupBy(pick(predictions), ({ fold }) => fold);
      const outcomes = pick(predictions).map(({ id, expected, fold }) => ({
        right: answerFor(id).every((name, slot) => name === expected[slot]),
        weight: folds.size > 1 ? 1 / defined(folds.get(fold)).length : 1,
        speaker: groupOf(id),
      }));
      const bySpeaker = outcomes.some(({ speaker }) => speaker !== undefined);
      return { value: accuracy(outcomes), interval: accuracyInterval(outcomes, bySpeaker, random) };
    },
  }),
  numbers: ({ predictions }): Rescoring<number> => ({
    ...clipsOf(predictions),
    answerOf: ({ value }: Of<Reading, 'number'>) => value,
    score({ pick, answerFor, groupOf, random }) {
      const estimates = pick(predictions).map(({ id, expected }) => ({
        expected: Number(expected[0]),
        predicted: answerFor(id),
        group: groupOf(id),
      }));
      return {
        value: regressionScore('rmse', estimates),
        interval: regressionInterval('rmse', estimates, random),
      };
    },
  }),
  transcripts: ({ predictions, metrics, recipe }): Rescoring<string> => ({
    ...clipsOf(predictions),
    answerOf: ({ text }: Of<Reading, 'transcript'>) => text,
    score({ pick, answerFor, groupOf }) {
      const pairs = pick(predictions).map(({ id, expected }) => ({
        reference: expected[0],
        hypothesis: answerFor(id),
        speaker: groupOf(id),
      }));
      const measure = [PER, WER, CER, SLOT_F1].find(({ id }) => id === Object.keys(metrics)[0]);
      return textMetric(defined(measure), pairs, recipe.seed);
    },
  }),
  translations: ({ predictions, details: { clips, tokeniser }, tallies }): Rescoring<string> => ({
    noun: 'clip',
    cases: predictions.map(({ id }, at) => ({ clips: [id], stratum: clips[at].language })),
    answerOf: ({ text }: Of<Reading, 'translation'>) => text,
    score({ pick, answerFor, groupOf, random }) {
      const scored = pick([...predictions.entries()]).map(([at, { id, expected }]) => ({
        reference: expected[0],
        hypothesis: answerFor(id),
        language: clips[at].language,
        group: groupOf(id),
      }));
      const own = talliesOf('bleu', scored, { tokeniser, byLanguage: tallies?.strata !== undefined });
      return {
        value: tallyScore(own),
        interval: tallyInterval(
          own,
          random,
          scored.map(({ group }) => group),
        ),
      };
    },
  }),
  verification: ({ details: { trials } }): Rescoring<number[]> => ({
    noun: 'trial',
    cases: trials.map(({ first, second, same }) => ({ clips: [first, second], stratum: same })),
    answerOf: ({ embedding }: Of<Reading, 'voice'>) => embedding,
    score({ pick, answerFor, groupOf, random }) {
      const scored = pick(trials).map(({ first, second, same }) => ({
        same,
        score: compareVoices(answerFor(first), answerFor(second), 0).score || 0,
        group: groupOf(first),
      }));
      return { value: eer(scored), interval: eerInterval(scored, random) };
    },
  }),
  spoof({ predictions, details }): Rescoring<number> {
    const trials = trialsOf(predictions, details);
    return {
      noun: 'clip',
      cases: trials.map(({ clip, set, same }) => ({ clips: [clip], stratum: `${set} ${same}` })),
      answerOf: ({ score }: Of<Reading, 'spoof'>) => score,
      score: ({ pick, answerFor, groupOf, random }) =>
        meanEerScore(
          pick(trials).map(({ clip, set, same }) => ({
            set,
            same,
            score: answerFor(clip),
            group: groupOf(clip),
          })),
          random,
        ),
    };
  },
  diarization: ({ details: { recordings } }): Rescoring<Turn[]> => ({
    noun: 'recording',
    cases: recordings.map(({ id }) => ({ clips: [id] })),
    answerOf: ({ turns }: Of<Reading, 'turns'>) => turns,
    score({ pick, answerFor, random }) {
      const each = pick(recordings).map(({ id, reference }) => {
        const errors = diarizationErrors(reference, answerFor(id));
        return { part: wrongTime(errors), whole: errors.speech };
      });
      return {
        value: tallyScore({ formula: 'ratio', rows: each.map(({ part, whole }) => [part, whole]) }),
        interval: each.length > 1 ? ratioInterval(each, random) : undefined,
      };
    },
  }),
};

/** The tasks that write characters have scorers of their own, whatever their details. */
function ofWritings({ task, details, predictions, metrics, tallies, recipe }: Result): Rescoring<Writing> {
  const marking = markingOf(task.id);
  const { counts, byLanguage } = marking.scoring;
  const count = counts.find(({ id }) => id === Object.keys(metrics)[0]) ?? counts[0];
  const languages = details.kind === 'transcripts' ? details.languages : undefined;
  // A clip that is scored apart adds nothing to the tallies.
  const clips = predictions
    .map(({ id, expected: [reference] }, at) => ({
      id,
      reference,
      language: languages ? (languages[at].spoken ?? '') : reference,
    }))
    .filter((_, at) => tallies?.rows[at].some(Boolean));
  return {
    noun: 'clip',
    scorer: task.id,
    cases: clips.map(({ id, language }) => ({ clips: [id], stratum: language })),
    answerOf: ({ written }: Of<Reading, 'transcript'>) => defined(written),
    score({ pick, answerFor, groupOf }) {
      const heard = pick(clips).map(({ id, reference, language }) => ({
        reference,
        ...asHeard(marking, answerFor(id), language),
        speaker: groupOf(id),
      }));
      return headline(scoreLanguages({ counts: [count], byLanguage }, heard, recipe.seed));
    },
  };
}

export function rescoringOf(result: Result): Rescoring {
  const entry = (RESCORINGS as Partial<Record<string, (result: never) => Rescoring>>)[result.details.kind];
  if (!entry) throw new InputError(`${result.task.name} has no stress test.`);
  if (!hasTestScores(result))
    throw new InputError(
      `The test clips of ${result.data.name} have no labels, so there is no score to follow.`,
    );
  return knownTask(result.task.id)?.kind === 'characters' ? ofWritings(result) : entry(result as never);
}
