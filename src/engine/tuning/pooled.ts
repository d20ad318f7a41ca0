/** A task on mean features, when the upstream trains too: the means change, so its head trains as one on frames does. */
import { range, sum } from '../../base/collections.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { meanHead, meanHeadCost } from '../../heads/mean.ts';
import type { Frames } from '../../tensor/frames.ts';
import type { Excerpt, SamplesOf } from '../features/excerpt.ts';
import { Batches } from '../frames/batches.ts';
import { chooseDevice, type DeviceChoice } from '../frames/device.ts';
import type { Objective } from '../frames/objective.ts';
import { costOf, trainableOf } from '../frames/setup.ts';
import { trainParts } from '../frames/train.ts';
import type { Context } from '../method.ts';
import type { Example } from '../pooled/examples.ts';
import type { Answer, Question } from '../pooled/question.ts';
import type { PooledPart, PooledRun, ScoredPart } from '../pooled/train.ts';
import type { Recipe } from '../recipe.ts';
import type { Layout } from './layout.ts';
import { withTuning } from './objective.ts';

const answersOf = (examples: Example[], readings: number[][]): Answer[] =>
  examples.map(({ expected, weight }, row) => ({ expected, weight, predicted: readings[row] }));

function answerIn({ data }: Frames, { slotSizes, regress }: Question['head']): number[] {
  if (regress) return [...data];
  return slotSizes.map((size, slot) => {
    const logits = data.subarray(sum(slotSizes.slice(0, slot))).subarray(0, size);
    return logits.reduce((best, logit, at) => (logit > logits[best] ? at : best), 0);
  });
}

function objectiveOf(
  { training: { train, dev, test }, examples }: PooledPart,
  { question, hiddenTest }: PooledRun,
  balanced: boolean,
): Objective<number[], number[]> {
  const { head, measure } = question;
  const target = ({ clip }: Excerpt) => question.encode(clip);
  const table = (rows: number[][]) => ({ shape: [rows.length], data: Float32Array.from(rows.flat()) });
  return {
    makeHead: (core, setup) => meanHead(core, setup, head),
    headCost: meanHeadCost,
    outputs: sum(head.slotSizes),
    about: question.about,
    train,
    dev,
    test,
    classOf: balanced ? (excerpt) => target(excerpt).join() : undefined,
    target,
    read: (output) => answerIn(output, head),
    devMeasure: measure,
    devScore: (readings) => question.score(answersOf(examples.dev, readings)),
    // Only the sweep shows this score. The result's are made from the outputs of all folds.
    conclude(onDev, onTest) {
      const value = question.score(
        hiddenTest ? answersOf(examples.dev, onDev) : answersOf(examples.test, onTest),
      );
      return {
        metrics: { score: { ...measure, value } },
        intervalMethod: '',
        bySpeaker: false,
        predictions: [],
        details: question.details,
        notes: [],
        outputs: { dev: table(onDev), test: table(onTest) },
      };
    },
  };
}

export function tunedPooled(
  run: PooledRun,
  layout: Layout,
  recipe: Recipe,
  balanced: boolean,
  samplesOf: SamplesOf,
) {
  const all = run.parts.map((part) => {
    const objective = withTuning(objectiveOf(part, run, balanced), layout, samplesOf);
    return new Batches(objective, part.training, layout.upstream.card, samplesOf);
  });
  const main = all[all.length - 1];
  const slots = run.question.head.slotSizes.length;
  const rowsOf = ({ data }: { data: Float32Array }) =>
    range(data.length / slots).map((row) => [...data.subarray(row * slots, (row + 1) * slots)]);

  async function train(context: Context<unknown>): Promise<{ scored: ScoredPart[]; device: DeviceChoice }> {
    // The runner has given the cache the frozen layers' frames, in place of means.
    const onFrames = context as Context<RoundedStates>;
    const device = await chooseDevice(recipe, main, onFrames);
    const outcomes = await trainParts(all, device, onFrames);
    const parts = outcomes.map(({ sweep, layerWeights, parameters, outputs }, index) => {
      const { training, examples } = run.parts[index];
      const split = run.hiddenTest ? 'dev' : 'test';
      const scored = answersOf(examples[split], rowsOf(outputs[split]));
      const predicted = rowsOf(outputs.test);
      return {
        ...training,
        examples,
        sweep,
        scored,
        predicted,
        layerWeights,
        layerScores: [],
        head: parameters,
      };
    });
    return { scored: parts, device };
  }
  return { cost: costOf(all, Infinity), trainable: trainableOf(main), train };
}
