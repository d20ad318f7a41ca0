/** The setup that all tasks with a head on frames share. */
import { sum } from '../../base/collections.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { describeSchedule } from '../../tasks/schedule.ts';
import type { Task } from '../../tasks/task.ts';
import { clipCounts, inputsOf, type Part } from '../design.ts';
import { lengthOf, type SamplesOf } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Cost, RunRequest, Setup } from '../method.ts';
import type { Deviation } from '../result.ts';
import { edgeNotes } from '../training/notes.ts';
import { trainingOf, type Training } from '../training/setups.ts';
import { withTuning } from '../tuning/objective.ts';
import { Batches, PIECE_BYTES } from './batches.ts';
import { chooseDevice, wantedDevice } from './device.ts';
import type { Objective } from './objective.ts';
import { headBytes, heatsOf, RESIDENT_BYTES, trainParts } from './train.ts';

/** The share of the matrix product's rate that training steps reach. */
const EFFICIENCY = 0.55;

/** How many learning rates train for how much of the schedule. Losers are dropped only within their heat. */
function rateCount(batches: Batches): number {
  const counts = heatsOf(batches).map((heat) => heat.filter(({ layer }) => layer === undefined).length);
  if (!batches.training.schedule.dropsRates) return sum(counts);
  return sum(counts.map((rates) => rates / 4 + Math.ceil(rates / 2) / 4 + Math.min(1, rates) / 2));
}

function macsOf(batches: Batches): number {
  const { objective, training, shape, framesOf } = batches;
  const { steps, probe, batchSize, accumulate, evaluateEvery } = training.schedule;
  const clipFrames =
    sum(objective.train.map((excerpt) => Math.min(framesOf(excerpt), objective.spanFrames ?? Infinity))) /
    objective.train.length;
  const inferred = (excerpts: typeof objective.dev) => sum(excerpts.map(framesOf)) / 3;
  const stepFrames = batchSize * accumulate * clipFrames + inferred(objective.dev) / evaluateEvery;
  const frames =
    (rateCount(batches) * steps + training.probes * (probe?.steps ?? 0)) * stepFrames +
    (1 + training.probes) * inferred(objective.test);
  return (frames * objective.headCost(shape).macsPerFrame) / EFFICIENCY;
}

export function trainableOf({ objective, shape }: Batches): Setup<unknown>['trainable'] {
  const { upstream } = objective;
  return upstream && { upstream: upstream.parameters, head: objective.headCost(shape).parameters };
}

export function costOf(parts: Batches[], frameBytes: number): Cost {
  const main = parts[parts.length - 1];
  const { steps, batchSize, accumulate } = main.training.schedule;
  const heats = heatsOf(main);
  const { upstream } = main.objective;
  return {
    macs: () => sum(parts.map(macsOf)),
    memoryBytes:
      upstream?.memoryBytes(main.shape) ??
      heats[0].length * headBytes(main) + PIECE_BYTES / 2 + Math.min(RESIDENT_BYTES, frameBytes),
    storedBytes: headBytes(main) / 4 + 4 * (upstream?.parameters ?? 0),
    redrawnSamples: heats.length * sum(parts.map(({ training }) => training.redrawnSamples)),
    passes:
      frameBytes <= RESIDENT_BYTES && !upstream
        ? 1
        : (parts.length * heats.length * steps * batchSize * accumulate) / main.objective.train.length,
  };
}

export interface FrameChoices<Target, Reading> {
  objectiveFor(training: Training): Objective<Target, Reading>;
  deviations(main: Training): Deviation[];
  settings?: unknown;
  /** Set where longer clips are cut into examples of this length. */
  chunkSamples?: number;
}

export function setUpFrames<Target, Reading>(
  task: Task,
  { recipe, layout, upstream: { card } }: RunRequest,
  parts: Part[],
  samplesOf: SamplesOf,
  choices: FrameChoices<Target, Reading>,
): Setup<RoundedStates> {
  const all = parts.map((part) => {
    const training = trainingOf(part, task, recipe, card, samplesOf, choices.chunkSamples);
    const own = choices.objectiveFor(training);
    return new Batches(layout ? withTuning(own, layout, samplesOf) : own, training, card, samplesOf);
  });
  const main = all[all.length - 1];
  const { objective, training } = main;
  // Dev is read at every evaluation, and test once.
  const excerpts = inputsOf(
    (['dev', 'train', 'test'] as const).flatMap((split) => all.flatMap((one) => one.objective[split])),
  );
  const criterion = `${objective.devMeasure.name} on ${objective.dev === objective.test ? 'test' : 'dev'}`;
  return {
    protocol: describeSchedule(task, training.schedule, criterion),
    schedule: training.schedule,
    settings: choices.settings,
    slots: [],
    deviations: choices.deviations(training),
    excerpts,
    cost: costOf(all, sum(excerpts.map((excerpt) => ROUNDED.bytes(card, lengthOf(excerpt, samplesOf))))),
    trainable: trainableOf(main),
    ready: async (platform) => void (await wantedDevice(recipe, platform)),
    async execute(context) {
      const choice = await chooseDevice(recipe, main, context);
      const outcomes = await trainParts(all, choice, context);
      const { parameters, outputs, notes, layerScores, ...outcome } = outcomes[outcomes.length - 1];
      const shareCurve = outcomes.map(({ metrics }, index) => ({
        share: parts[index].share,
        trainClips: clipCounts(parts[index]).train,
        score: Object.values(metrics)[0],
      }));
      const head = {
        about: { task: task.id, upstream: card.hash, width: training.schedule.width, ...objective.about },
        tensors: parameters,
      };
      return {
        scores: {
          ...outcome,
          layerScores:
            card.layers.length === 1 ? [shareCurve[shareCurve.length - 1].score.value] : layerScores,
          devMeasure: objective.devMeasure,
          shareCurve,
          notes: [...edgeNotes([outcome.sweep]), ...notes],
        },
        records: {
          'head-1': head,
          ...(Object.keys(outputs).length > 0 && { outputs: { about: {}, tensors: outputs } }),
        },
        device: choice,
      };
    },
  };
}
