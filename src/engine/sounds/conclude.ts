/** The scores of a task whose output is sound: means over the test clips, beside those of the unprocessed input. */
import { groupBy, range } from '../../base/collections.ts';
import { baseName } from '../../base/files.ts';
import { Random } from '../../base/random.ts';
import { isAudioPath } from '../../audio/formats.ts';
import { tallyInterval, tallyScore, type Tallies } from '../../metrics/tally.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Conclusion } from '../frames/objective.ts';
import type { Measure, Metric } from '../result.ts';
import { resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';

const MOST_NAME_LETTERS = 100;

/** Of one clip, by metric id. All are finite. */
export interface SoundScores {
  scores: Record<string, number>;
  unprocessed: Record<string, number>;
}

export interface SoundTest {
  test: readonly Excerpt[];
  /** By metric id, the headline first. */
  measures: Record<string, Measure>;
  outputsPerClip: number;
  /** From `newSpeakers`. */
  speakers: Set<string> | undefined;
  seed: number;
  /** Each test clip's set, counted from 0, where a score is the plain mean of several sets'. */
  strata?: number[];
}

const talliesOf = (values: readonly number[], strata?: number[]): Tallies => ({
  formula: 'mean',
  rows: values.map((value) => [value, 1]),
  ...(strata && { strata }),
});

/** Values that share one of `groups` are drawn together. */
export function meanMetric(
  measure: Measure,
  values: readonly number[],
  seed: number,
  groups?: readonly (string | undefined)[],
  strata?: number[],
): Metric {
  const tallies = talliesOf(values, strata);
  const interval =
    values.length > 1 ? tallyInterval(tallies, new Random('bootstrap', seed), groups) : undefined;
  return { ...measure, value: tallyScore(tallies), interval };
}

/** For each clip's outputs: safe on any system, and distinct even where letter case is not told apart. */
export function outputNames(ids: readonly string[]): (clip: number, outputs: number) => string[] {
  const stems = ids.map((id) =>
    baseName(isAudioPath(id) ? id.replace(/\.\w+$/, '') : id)
      .replace(/[^\p{L}\p{N}_-]+/gu, '_')
      .slice(0, MOST_NAME_LETTERS),
  );
  const isTaken = (stem: string) => /^(con|prn|aux|nul|(com|lpt)\d|)$/i.test(stem);
  const distinct = groupBy(stems, (stem) => stem.toLowerCase()).size === stems.length;
  const arePlain = distinct && !stems.some(isTaken);
  return (clip, outputs) =>
    range(outputs).map(
      (at) => `${arePlain ? '' : `${clip + 1}-`}${stems[clip]}${outputs > 1 ? `_${at + 1}` : ''}.wav`,
    );
}

/** `readings` has one for each test excerpt. `deliverSounds` adds the examples. */
export function concludeSounds(
  { test, measures, outputsPerClip, speakers, seed, strata }: SoundTest,
  readings: readonly SoundScores[],
): Conclusion {
  const ids = Object.keys(measures);
  const scores = Object.fromEntries(ids.map((id) => [id, readings.map((one) => one.scores[id])]));
  const unprocessed = Object.fromEntries(
    ids
      .filter((id) => id in readings[0].unprocessed)
      .map((id) => [
        id,
        tallyScore(
          talliesOf(
            readings.map((one) => one.unprocessed[id]),
            strata,
          ),
        ),
      ]),
  );
  const bySpeaker = resamplesSpeakers(speakers);
  const groups = bySpeaker ? test.map(({ clip }) => clip.speaker) : undefined;
  const namesOf = outputNames(test.map(({ id }) => id));
  return {
    metrics: Object.fromEntries(
      ids.map((id) => [id, meanMetric(measures[id], scores[id], seed, groups, strata)]),
    ),
    ...resampling(speakers),
    chance: unprocessed[ids[0]],
    predictions: test.map(({ id, clip }, at) => ({
      id,
      speaker: clip.speaker,
      expected: [],
      predicted: namesOf(at, outputsPerClip),
    })),
    tallies: talliesOf(scores[ids[0]], strata),
    details: { kind: 'sounds', scores, unprocessed, bySpeaker, examples: [] },
    notes: speakerNotes(speakers),
  };
}
