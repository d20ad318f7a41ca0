/** Personalised VAD: for each frame, whether the enrolled speaker talks, only another, or nobody. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { defined, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { splitClips } from '../../datasets/split.ts';
import { activityCost, activityHead } from '../../heads/target-speaker/activity.ts';
import {
  averagePrecision,
  meanAveragePrecision,
  precisionOfCounts,
  type Ranked,
} from '../../metrics/average-precision.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Frames } from '../../tensor/frames.ts';
import { designOf, newSpeakers, oneSplit, usableClips } from '../design.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Conclusion, Objective } from '../frames/objective.ts';
import { setUpFrames } from '../frames/setup.ts';
import type { RunRequest } from '../method.ts';
import { resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import { onTrials } from './enrolled.ts';
import { CLASSES, classesOf, likeliestClasses, turnsOfClasses } from './frame-classes.ts';
import { byOverlap, overlapSets } from './overlaps.ts';

const MAP = { name: 'Mean average precision', unit: '%', lowerIsBetter: false };

interface Reading {
  /** Logarithms, which rank as the probabilities do. */
  scores: Frames;
  classes: Uint8Array;
}

/** Every frame's score for every class, or for the `only` one. */
export function rankedOf({ scores: { data, width }, classes }: Reading, only?: number): Ranked {
  const those = (right: boolean) =>
    data.filter(
      (_, at) =>
        (only ?? at % width) === at % width && (classes[Math.floor(at / width)] === at % width) === right,
    );
  return { positives: those(true), negatives: those(false) };
}

/** Of a head that gives every frame the classes' shares. */
function chanceOf(readings: Reading[]): number {
  const counts = CLASSES.map((_, own) =>
    sum(readings.map(({ classes }) => classes.filter((one) => one === own).length)),
  );
  return precisionOfCounts(counts.toSorted((a, b) => b - a).map((count) => [count, sum(counts) - count]));
}

function conclude(training: Training, readings: Reading[], frameSeconds: number, seed: number): Conclusion {
  const { test } = training;
  const speakers = newSpeakers([training], 'test');
  // The two trials of a mixture are not independent.
  const groupOf = ({ clip }: Excerpt) => (resamplesSpeakers(speakers) ? clip.speaker : clip.audio.path);
  const ranked = readings.map((reading, at) => ({ ...rankedOf(reading), group: groupOf(test[at]) }));
  const sets = overlapSets(test).map(({ places }) => places);
  const pick = <T>(all: T[], places: number[]) => places.map((place) => all[place]);
  const confusion = CLASSES.map(() => CLASSES.map(() => 0));
  const trials = readings.map(({ scores, classes }) => {
    const found = likeliestClasses(scores);
    classes.forEach((own, frame) => confusion[own][found[frame]]++);
    return {
      seconds: Number((classes.length * frameSeconds).toFixed(3)),
      reference: turnsOfClasses(classes, frameSeconds),
      hypothesis: turnsOfClasses(found, frameSeconds),
      error: (100 * classes.filter((own, frame) => own !== found[frame]).length) / classes.length,
    };
  });
  const precisions = CLASSES.map((_, own) =>
    averagePrecision(readings.map((reading) => rankedOf(reading, own))),
  );
  return {
    metrics: {
      map: {
        ...MAP,
        ...meanAveragePrecision(
          sets.map((places) => pick(ranked, places)),
          new Random('bootstrap', seed),
        ),
      },
    },
    ...resampling(speakers, 'mixtures'),
    chance: sum(sets.map((places) => chanceOf(pick(readings, places)))) / sets.length,
    predictions: test.map(({ id, clip }) => ({ id, speaker: clip.speaker, expected: [], predicted: [] })),
    details: {
      kind: 'activity',
      confusion,
      trials,
      precisions: precisions.map((value) => (Number.isNaN(value) ? null : value)),
    },
    breakdowns: byOverlap(test, { map: MAP }, (places) => ({ map: averagePrecision(pick(ranked, places)) })),
    notes: speakerNotes(speakers),
  };
}

function objectiveOf(training: Training, { upstream, recipe }: RunRequest): Objective<Uint8Array, Reading> {
  const { train, dev, test } = training;
  const frameSeconds = upstream.card.stride / SAMPLE_RATE;
  const target = ({ clip }: Excerpt, frames: number) =>
    classesOf(defined(clip.turns), clip.speaker, frames, frameSeconds);
  return {
    makeHead: activityHead,
    headCost: activityCost,
    outputs: CLASSES.length,
    about: {},
    train,
    dev,
    test,
    meanOverFrames: true,
    target,
    read: (scores, _, excerpt) => ({ scores, classes: target(excerpt, scores.frames) }),
    devMeasure: MAP,
    devScore: (readings) => averagePrecision(readings.map((reading) => rankedOf(reading))),
    conclude: (_, readings) => conclude(training, readings, frameSeconds, recipe.seed),
  };
}

const isTimed = ({ turns, speaker }: Clip) => turns?.some((turn) => turn.speaker === speaker) === true;

export const activity = onTrials((task, request) => {
  const { upstream, manifest, recipe } = request;
  if (!manifest.clips.some(({ turns }) => turns))
    throw new InputError(
      `${manifest.name}: it does not say who speaks when. ${task.id} needs SparseLibriMix, Libri2Mix with its RTTM files, or clips of single speakers to mix.`,
    );
  const faultOf = (clip: Clip) =>
    isTimed(clip) ? undefined : `no turn says when its speaker, ${clip.speaker}, talks.`;
  const { clips, badClips } = usableClips(manifest, () => true, faultOf);
  return {
    upstream,
    manifest,
    columns: labelColumnsFor(task, manifest, recipe.label),
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(splitClips(clips, { labels: [], seed: recipe.seed })), [], recipe, {
      badClips,
    }),
    answerOf: (clip) => clip.turns,
    setUp: (parts, samplesOf) =>
      setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, request),
        deviations: () => [],
      }),
  };
});
