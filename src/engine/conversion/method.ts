/** Any-to-one voice conversion: a head learns to rebuild one speaker from features, and is then given other speakers'. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { MEL } from '../../audio/vocoder.ts';
import { defined, mean } from '../../base/collections.ts';
import { parallelSet } from '../../datasets/parallel.ts';
import { conversionHead, type Voice } from '../../heads/conversion/head.ts';
import { conversionCost } from '../../heads/conversion/shapes.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { MOST_CONVERTED_SECONDS } from '../../tasks/conversion.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import type { Frames } from '../../tensor/frames.ts';
import { clipsOf, designOf, newSpeakers, oneSplit } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Objective } from '../frames/objective.ts';
import { setUpFrames } from '../frames/setup.ts';
import type { Method, RunRequest } from '../method.ts';
import { upToSeconds } from '../screen.ts';
import type { SoundScores } from '../sounds/conclude.ts';
import { deliverSounds } from '../sounds/outputs.ts';
import { devSample } from '../sounds/scorer.ts';
import type { Training } from '../training/setups.ts';
import { conversionDesign, QUICK_DROPOUT } from './design.ts';
import { concludeConversion } from './scores.ts';
import { Voices } from './voices.ts';

const QUICK_SPAN_SECONDS = 1.5;
const QUICK_DEV_CLIPS = 30;
/** For a head that has diverged: more than any that has not. */
const WORST_ERROR = 100;

/** A dev clip has an error, and a test clip has scores. */
interface Reading {
  error?: number;
  compared?: SoundScores;
}

/** The loss, of frames that were made without the true ones. */
function rebuildingError(output: Frames, wanted: Frames, { deviation }: Voice): number {
  const count = Math.min(output.data.length, wanted.data.length);
  let total = 0;
  for (let at = 0; at < count; at++)
    total += Math.abs(output.data[at] - wanted.data[at]) / deviation[at % MEL.bands];
  return total / count < WORST_ERROR ? total / count : WORST_ERROR;
}

function objectiveOf(
  training: Training,
  voices: Voices,
  { recipe, upstream }: RunRequest,
): Objective<Frames, Reading> {
  const { train, dev, test } = training;
  const { stride } = upstream.card;
  const isQuick = recipe.preset === 'quick';
  const design = conversionDesign(stride, recipe.preset);
  let known: Voice | undefined;
  // A plan has read no audio, and never asks.
  const voice = () => (known ??= { ...voices.voiceOf(clipsOf(train)), startsAtMean: isQuick });
  return {
    makeHead: (core, setup) => conversionHead(core, setup, design, voice()),
    headCost: (shape) => conversionCost(shape, design),
    outputs: MEL.bands,
    about: { design },
    train,
    dev: devSample(dev, isQuick ? QUICK_DEV_CLIPS : Infinity),
    test,
    spanFrames: isQuick ? Math.round((QUICK_SPAN_SECONDS * SAMPLE_RATE) / stride) : undefined,
    meanOverFrames: true,
    async target({ clip }, _, start) {
      const { data, frames, width } = await voices.mel(clip);
      const first = Math.min(frames - 1, Math.round((start * design.stretch[0]) / design.stretch[1]));
      return { data: data.subarray(first * width), frames: frames - first, width };
    },
    read: async (mel, isFinal, { clip }) =>
      clip.sources
        ? { compared: await voices.compare(clip, await voices.speak(mel, isFinal)) }
        : { error: rebuildingError(mel, await voices.mel(clip), voice()) },
    devMeasure: { name: 'Mel error', unit: '', lowerIsBetter: true },
    devScore: (readings) => mean(readings.map(({ error }) => defined(error))),
    conclude: (_, readings) =>
      concludeConversion(
        { test, speakers: newSpeakers([training], 'test'), seed: recipe.seed },
        readings.map(({ compared }) => defined(compared)),
      ),
    deliver: deliverSounds(async (mel, { clip }) => {
      const { input, references } = await voices.waves(clip);
      return {
        inputs: { Input: input },
        pairs: [{ output: await voices.speak(mel, false), reference: references[0] }],
      };
    }),
  };
}

function deviationsFor({ recipe }: RunRequest) {
  return deviationsOf([
    'Waveforms come from Griffin-Lim, not from the protocol’s Parallel WaveGAN.',
    'MCD comes from our own mel-cepstrum at 16 kHz and exact DTW, not from WORLD and FastDTW, and F0 from our own pitch tracker. They do not compare with published figures.',
    'The error on the target speaker’s dev clips chose the head. The protocol chooses by MCD on the test set.',
    recipe.preset === 'quick' &&
      `Training took random stretches of up to ${QUICK_SPAN_SECONDS} s, with a dropout of ${QUICK_DROPOUT} outside the prenet, and began at the target’s mean spectrum.`,
  ]);
}

export function conversion(task: Task, request: RunRequest): Promise<Method<RoundedStates>> {
  const { upstream, recipe } = request;
  const columns = labelColumnsFor(task, request.manifest, recipe.label);
  const set = parallelSet(request.manifest, recipe.options?.target, recipe.seed);
  const { manifest, badClips, leftOut } = set;
  const voices = new Voices();
  return Promise.resolve({
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(set), [], recipe, { badClips, leftOut }),
    answerOf: voices.answerOf,
    examine: voices.examine,
    withoutLeaks: voices.withoutLeaks,
    screen: upToSeconds(task, MOST_CONVERTED_SECONDS),
    setUp(parts, samplesOf) {
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, voices, request),
        deviations: () => deviationsFor(request),
        settings: recipe.preset,
      });
      return voices.around(setup, parts, samplesOf, 1);
    },
  });
}
