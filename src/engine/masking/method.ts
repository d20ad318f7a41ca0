/** Separation and enhancement: masks on the input's spectrum should leave each clean source. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { groupBy, mean } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { SNR_COLUMN } from '../../datasets/mixing/noisy.ts';
import { sourcedSet, type SourcedSet } from '../../datasets/sourced.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { maskCost, maskHead, type MaskTarget } from '../../heads/masking.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import { MOST_MASKED_SECONDS } from '../../tasks/masking.ts';
import { setOptionsOf } from '../../tasks/mixing.ts';
import type { Task } from '../../tasks/task.ts';
import { designOf, newSpeakers, oneSplit } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Objective } from '../frames/objective.ts';
import { setUpFrames } from '../frames/setup.ts';
import type { Method, RunRequest } from '../method.ts';
import type { Recipe } from '../recipe.ts';
import type { Breakdown } from '../result.ts';
import { upToSeconds } from '../screen.ts';
import { concludeSounds } from '../sounds/conclude.ts';
import { deliverSounds } from '../sounds/outputs.ts';
import { devSample, outputNotes, QUICK_DEV_CLIPS } from '../sounds/scorer.ts';
import type { Training } from '../training/setups.ts';
import { measuresFor, type Reading } from './scores.ts';
import { Signals } from './signals.ts';
import { binsOf, maskRecipe, type MaskRecipe } from './spectra.ts';

const QUICK_SPAN_SECONDS = 3;

/** The most dev clips that choose. */
function devLimit({ preset, options }: Recipe, { sources }: MaskRecipe): number {
  if (preset === 'quick') return QUICK_DEV_CLIPS;
  return sources > 1 && options?.version === '1' ? 1000 : Infinity;
}

function bySnr(test: Excerpt[], readings: Reading[]): Breakdown[] {
  const groups = groupBy(test.keys(), (at) => Number(test[at].clip.labels.get(SNR_COLUMN)));
  if (groups.size < 2 || groups.size > test.length / 2 || groups.has(NaN)) return [];
  const { stoi, stoi_improvement, si_sdri } = measuresFor(1);
  const measures = { stoi, stoi_improvement, si_sdri };
  const rows = [...groups]
    .sort(([a], [b]) => a - b)
    .map(([snr, own]) => ({
      name: `${snr} dB`,
      clips: own.length,
      scores: Object.fromEntries(
        Object.keys(measures).map((id) => [id, mean(own.map((at) => readings[at].scores[id]))]),
      ),
    }));
  return [{ by: 'Signal-to-noise ratio', measures, rows }];
}

function objectiveOf(training: Training, signals: Signals, recipe: Recipe): Objective<MaskTarget, Reading> {
  const { train, test } = training;
  const design = signals.recipe;
  const { sources, stride, hop } = design;
  const measures = measuresFor(sources);
  const [[headline, devMeasure]] = Object.entries(measures);
  return {
    makeHead: (core, setup) => maskHead(core, setup, design),
    headCost: (shape) => maskCost(shape, design),
    outputs: sources * binsOf(design),
    about: { design },
    train,
    dev: devSample(training.dev, devLimit(recipe, design)),
    test,
    spanFrames:
      recipe.preset === 'quick' ? Math.round((QUICK_SPAN_SECONDS * SAMPLE_RATE) / stride) : undefined,
    target: async ({ clip }, _, start) => ({
      ...(await signals.target(clip)),
      first: Math.round((start * stride) / hop),
    }),
    read: (masks, _, { clip }) => signals.read(masks, clip),
    devMeasure,
    devScore: (readings) => mean(readings.map(({ scores }) => scores[headline])),
    conclude(_, readings) {
      const speakers = newSpeakers([training], 'test');
      const conclusion = concludeSounds(
        { test, measures, outputsPerClip: sources, speakers, seed: recipe.seed },
        readings,
      );
      return {
        ...conclusion,
        intervalMethod: `${conclusion.intervalMethod}${sources > 1 && speakers ? ' A mixture goes with its first speaker.' : ''}`,
        breakdowns: sources === 1 ? bySnr(test, readings) : [],
        notes: [...conclusion.notes, ...outputNotes(test, readings, sources === 1)],
      };
    },
    deliver: deliverSounds(async (masks, { clip }) => {
      const { input, outputs, references } = await signals.separate(masks, clip);
      return {
        inputs: { [sources > 1 ? 'Mixture' : 'Noisy input']: input },
        pairs: outputs.map((output, at) => ({ output, reference: references[at] })),
      };
    }),
  };
}

function deviationsFor({ dev }: Training, recipe: Recipe, design: MaskRecipe, { departure }: SourcedSet) {
  const { sources, hop, stride } = design;
  const [isFirst, isQuick, limit] = [
    recipe.options?.version === '1',
    recipe.preset === 'quick',
    devLimit(recipe, design),
  ];
  return deviationsOf(
    [
      departure,
      !isFirst && 'This is version 2 of the recipe, and the published figures are of version 1.',
      sources === 1 && 'Dev STOI chose the head. The protocol chooses by PESQ, whose licence forbids a port.',
      isQuick && `Training took random stretches of up to ${QUICK_SPAN_SECONDS} s, not whole clips.`,
      isFirst &&
        hop !== stride &&
        `The spectrum has a frame every ${hop} samples, not at the upstream’s stride of ${stride}.`,
    ],
    [
      dev.length > limit && `Dev was a fixed sample of ${plural(limit, 'clip')}, drawn by our own generator.`,
      isFirst &&
        sources > 1 &&
        'Outputs were paired with sources for the best SI-SDR, where version 1 pairs them by BSS Eval.',
    ],
  );
}

export async function masking(task: Task, request: RunRequest, job: Job): Promise<Method<RoundedStates>> {
  const { upstream, recipe, noise } = request;
  const columns = labelColumnsFor(task, request.manifest, recipe.label);
  const options = { ...setOptionsOf(recipe), noise };
  const set = await sourcedSet(request.manifest, options, job);
  const signals = new Signals(maskRecipe(options.sources, recipe.options?.version, upstream.card.stride));
  const { answerOf, examine, withoutLeaks } = signals;
  return {
    upstream,
    manifest: set.manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(set), [], recipe, { badClips: set.manifest.badClips }),
    answerOf,
    examine,
    screen: upToSeconds(task, MOST_MASKED_SECONDS),
    withoutLeaks,
    setUp(parts, samplesOf) {
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, signals, recipe),
        deviations: (training) => deviationsFor(training, recipe, signals.recipe, set),
      });
      return signals.around(setup, parts, samplesOf, options.sources);
    },
  };
}
