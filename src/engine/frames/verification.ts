/** ASV: an x-vector network learns the training speakers, and the cosine of two embeddings decides a trial. */
import { SAMPLE_RATE } from '../../audio/decode.ts';
import { defined, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { Random } from '../../base/random.ts';
import type { Trial } from '../../datasets/manifest.ts';
import { verificationParts } from '../../datasets/verification.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { xVectorCost, xVectorHead } from '../../heads/x-vector.ts';
import { eer, eerInterval } from '../../metrics/eer.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import { designOf, oneSplit } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Excerpt, SamplesOf } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Method, RunRequest } from '../method.ts';
import { withoutLeaks } from '../screen.ts';
import { resampling, speakerNotes } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import type { Objective } from './objective.ts';
import { setUpFrames } from './setup.ts';

const EER = { name: 'Equal error rate', unit: '%', lowerIsBetter: true };
/** On VoxCeleb1, the protocol trains only on clips that are longer than this after trimming. */
const OFFICIAL_LEAST_SAMPLES = 32_000;
/** Shorter clips are not trimmed, and are padded to this length. */
export const LEAST_SAMPLES = 1600;
const QUICK_SPAN_SECONDS = 2;

/** Gives the trials whose clips are all there, scored by the cosine of embeddings of unit length. */
function trialScorer(name: string, split: string, trials: Trial[], excerpts: Excerpt[]) {
  const places = new Map(excerpts.map(({ id }, place) => [id, place]));
  const usable = trials.filter(({ first, second }) => places.has(first) && places.has(second));
  if (new Set(usable.map(({ same }) => same)).size < 2)
    throw new InputError(`${name}: too few usable clips are left for ${split} trials of both kinds.`);
  return (embeddings: Float32Array[]) =>
    usable.map((trial) => {
      const [first, second] = [trial.first, trial.second].map((id) => defined(places.get(id)));
      const score = embeddings[first].reduce((total, value, i) => total + value * embeddings[second][i], 0);
      // Scores that are not numbers would keep the list's order, which may be targets first.
      return { ...trial, score: Math.fround(score) || 0, group: excerpts[first].clip.speaker };
    });
}

function objectiveOf(
  training: Training,
  trials: Record<'dev' | 'test', Trial[]>,
  { manifest, recipe, upstream }: RunRequest,
  trainsOn: (excerpt: Excerpt) => boolean,
): Objective<number, Float32Array> {
  const { test } = training;
  const train = training.train.filter(trainsOn);
  const speakers = [...new Set(train.map(({ clip }) => defined(clip.speaker)))].sort();
  if (speakers.length < 2)
    throw new InputError(
      `${manifest.name}: fewer than two speakers have clips that are long enough to train on.`,
    );
  const numbers = new Map<string | undefined, number>(speakers.map((speaker, number) => [speaker, number]));
  const scoreTest = trialScorer(manifest.name, 'test', trials.test, test);
  // With no dev set, as under `official`, test chooses.
  const [dev, scoreDev] =
    training.dev.length > 0
      ? [training.dev, trialScorer(manifest.name, 'dev', trials.dev, training.dev)]
      : [test, scoreTest];
  const tested = new Set(test.flatMap(({ clip }) => clip.speaker ?? []));
  return {
    makeHead: xVectorHead,
    headCost: xVectorCost,
    outputs: speakers.length,
    about: { speakers },
    train,
    dev,
    test,
    spanFrames:
      recipe.preset === 'quick'
        ? Math.round((QUICK_SPAN_SECONDS * SAMPLE_RATE) / upstream.card.stride)
        : undefined,
    target: ({ clip }) => defined(numbers.get(clip.speaker)),
    read: ({ data }) => data,
    devMeasure: EER,
    devScore: (embeddings) => eer(scoreDev(embeddings)),
    conclude(_, embeddings) {
      const scored = scoreTest(embeddings);
      return {
        metrics: {
          eer: {
            ...EER,
            value: eer(scored),
            interval: eerInterval(scored, new Random('bootstrap', recipe.seed)),
          },
        },
        ...resampling(tested, 'trials', ', and never narrower than Wilson’s interval'),
        chance: 50,
        predictions: [],
        details: {
          kind: 'verification',
          trials: scored.map(({ first, second, same, score }) => ({ first, second, same, score })),
        },
        notes: [
          ...(dev === test
            ? [
                'As in the protocol, the test trials chose the step and the learning rate, which flatters the score.',
              ]
            : []),
          ...speakerNotes(tested),
        ],
      };
    },
  };
}

export async function verification(task: Task, request: RunRequest): Promise<Method<RoundedStates>> {
  const { upstream, manifest, recipe } = request;
  const isQuick = recipe.preset === 'quick';
  const drawn = verificationParts(manifest, { seed: recipe.seed, holdOutDev: isQuick });
  const leastSamples = !isQuick && manifest.layout === task.corpus?.layout ? OFFICIAL_LEAST_SAMPLES : 0;
  const trialsFrom = groupBy([...drawn.trials.dev, ...drawn.trials.test], ({ first }) => first);
  const trainsOn =
    (samplesOf: SamplesOf) =>
    ({ clip }: Excerpt) =>
      samplesOf(clip) > leastSamples;
  return {
    upstream,
    manifest,
    columns: labelColumnsFor(task, manifest, recipe.label),
    conditioning: { gainDb: task.gainDb ?? 0, trimToAtLeast: Math.max(LEAST_SAMPLES, upstream.minSamples) },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(drawn), ['speaker'], recipe, { badClips: manifest.badClips }),
    answerOf: ({ id }) => trialsFrom.get(id),
    partnersOf: ({ id }) =>
      [true, false].flatMap((same) => trialsFrom.get(id)?.find((trial) => trial.same === same)?.second ?? []),
    // A trial that we drew between two copies of a clip could not be missed.
    withoutLeaks: (parts, fingerprintOf) => withoutLeaks(parts, fingerprintOf, !manifest.trials),
    setUp: (parts, samplesOf) =>
      setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, drawn.trials, request, trainsOn(samplesOf)),
        settings: leastSamples,
        deviations({ train }) {
          const short = train.length - train.filter(trainsOn(samplesOf)).length;
          return deviationsOf(
            [
              isQuick &&
                `Training took random runs of ${QUICK_SPAN_SECONDS} s from each clip’s frames, and dev trials chose the step.`,
            ],
            [
              short > 0 &&
                `As in the protocol, ${plural(short, 'clip')} of 2 s or less had no part in training.`,
            ],
          );
        },
      }),
  };
}
