/** The heads that are trained with CTC: PR's linear one, and the BLSTM of ASR and SF. A target is token ids. */
import { lstm } from '../tensor/autograd/clips.ts';
import { ctc } from '../tensor/autograd/losses.ts';
import { add, dropout, linear } from '../tensor/autograd/ops.ts';
import type { Core } from '../tensor/core/core.ts';
import { logSoftmaxRows } from '../tensor/core/pointwise.ts';
import type { Tensor } from '../tensor/core/tensor.ts';
import { assemble, costOf } from './assemble.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape } from './frame-head.ts';
import { linearShapes, lstmShapes, twoLinear, twoLinearMacs } from './parts.ts';
import { scaledMix, scalingShapes } from './scaling.ts';
import { easedMasks, specAugment } from './spec-augment.ts';

const DROPOUT = 0.2;
/** Inference joins linear maps or not as for this many frames, so that a clip's result never depends on its batch. */
const USUAL_FRAMES = 1000;
/** For estimates: a training batch's frames, and the values that CTC keeps per frame for a target of 300 tokens. */
const BATCH_FRAMES = 8000;
export const CTC_VALUES = 600;

export const WITH_CTC = {
  maxNorm: 1,
  addLoss: ctc,
  finish: (logits: Tensor) => logSoftmaxRows(logits.core.empty(logits.rows, logits.columns), logits),
};

function twoLinearPerFrame(inputs: number, between: number, outputs: number): number {
  const { inTurn, joined } = twoLinearMacs(BATCH_FRAMES, inputs, between, outputs);
  return Math.min(inTurn, joined) / BATCH_FRAMES;
}

const linearCtcShapes = ({ featureWidth, width, outputs }: FrameHeadShape) => ({
  ...linearShapes('projector', featureWidth, width),
  ...linearShapes('classifier', width, outputs),
});

export function linearCtcHead(core: Core, setup: FrameHeadSetup): FrameHead<ArrayLike<number>> {
  return assemble(core, setup, {
    ...WITH_CTC,
    shapes: linearCtcShapes(setup),
    forward({ tape, parameters: p, mix, random }) {
      const { tensor: x, lengths } = mix();
      const maps = [
        [p.projectorWeight, p.projectorBias],
        [p.classifierWeight, p.classifierBias],
      ] as const;
      return { tensor: twoLinear(tape, x, ...maps, random ? x.rows : USUAL_FRAMES), lengths };
    },
  });
}

export function linearCtcCost(shape: FrameHeadShape): FrameHeadCost {
  const { featureWidth, width, outputs } = shape;
  const macs = twoLinearPerFrame(featureWidth, width, outputs);
  return costOf(shape, linearCtcShapes(shape), macs, 2 * width + 3 * outputs + CTC_VALUES);
}

const blstmShapes = ({ featureWidth, width, outputs }: FrameHeadShape) => ({
  ...linearShapes('projector', featureWidth, width),
  ...lstmShapes('lower', width, width, 2),
  ...lstmShapes('upper', 2 * width, width, 2),
  ...linearShapes('classifier', 2 * width, outputs),
});

/** `isEased` for a short schedule, on which the protocol's head may never find CTC's alignments. */
export function blstmCtcHead(
  core: Core,
  setup: FrameHeadSetup,
  isEased = false,
): FrameHead<ArrayLike<number>> {
  return assemble(core, setup, {
    ...WITH_CTC,
    shapes: {
      ...blstmShapes(setup),
      ...(isEased && scalingShapes('mixture', setup.featureWidth)),
    },
    forward(pass) {
      const { tape, parameters: p, random } = pass;
      const mixed = isEased ? scaledMix(pass) : pass.mix();
      const { lengths } = mixed;
      const x = random
        ? specAugment(tape, mixed, random, isEased ? easedMasks(mixed) : undefined)
        : mixed.tensor;
      const recur = (gates: Tensor, stateWeight: Tensor) => {
        const out = lstm(tape, gates, lengths, stateWeight);
        return random ? dropout(tape, out, DROPOUT, random.below(2 ** 32)) : out;
      };
      const maps = [
        [p.projectorWeight, p.projectorBias],
        [p.lowerInputWeight, add(tape, p.lowerInputBias, p.lowerStateBias)],
      ] as const;
      const lower = recur(twoLinear(tape, x, ...maps, random ? x.rows : USUAL_FRAMES), p.lowerStateWeight);
      const upperBias = add(tape, p.upperInputBias, p.upperStateBias);
      const upper = recur(linear(tape, lower, p.upperInputWeight, upperBias), p.upperStateWeight);
      return { tensor: linear(tape, upper, p.classifierWeight, p.classifierBias), lengths };
    },
  });
}

export function blstmCtcCost(shape: FrameHeadShape): FrameHeadCost {
  const { featureWidth, width, outputs } = shape;
  const macs = twoLinearPerFrame(featureWidth, width, 8 * width) + 32 * width * width + 2 * width * outputs;
  return costOf(shape, blstmShapes(shape), macs, 41 * width + featureWidth + 3 * outputs + CTC_VALUES);
}
