/** The heads that write characters under CTC. A target is token ids. */
import { ctc } from '../../tensor/autograd/losses.ts';
import type { Core } from '../../tensor/core/core.ts';
import { assemble, costOf } from '../assemble.ts';
import { CTC_VALUES, WITH_CTC } from '../ctc.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape } from '../frame-head.ts';
import type { HeadWriter } from '../onnx.ts';
import { scaledMix, scalingShapes } from '../scaling.ts';
import { easedMasks, specAugment } from '../spec-augment.ts';
import { InOnnx } from './in-onnx.ts';
import type { Network } from './layers.ts';
import { blstmNetwork, espnetNetwork, LEAST_FRAMES, type Encoder } from './networks.ts';
import { OnTape, taped } from './on-tape.ts';
import { Sizes } from './sizes.ts';

/** Stored with the head. */
export type Architecture = { encoder: Encoder } | { encoder: 'blstm'; frameStep: number };

const ESPNET = {
  maxNorm: 5,
  adam: { penalty: 1e-6 },
  addLoss: ((loss, logits, targets, share) => ctc(loss, logits, targets, share, true)) as typeof ctc,
};
const espnetMasks = (longest: number) => ({
  channels: { count: 2, widths: 27 },
  time: { count: 10, widths: Math.floor(0.05 * longest) },
});

/** How many of the upstream's frames make one of the head's. */
export function frameStepOf(architecture: Architecture): number {
  return architecture.encoder === 'blstm' ? architecture.frameStep : 2;
}

/** How many frames the head gives for so many of the upstream's. */
export function framesOut(architecture: Architecture, frames: number): number {
  const padded = Math.max(frames, leastFrames(architecture));
  return architecture.encoder === 'blstm'
    ? Math.floor(padded / architecture.frameStep)
    : ((padded - 1) >> 1) - 2;
}

function leastFrames(architecture: Architecture): number {
  return architecture.encoder === 'blstm' ? architecture.frameStep : LEAST_FRAMES;
}

function networkOf(
  architecture: Architecture,
  { width, outputs }: Pick<FrameHeadShape, 'width' | 'outputs'>,
): Network {
  const body =
    architecture.encoder === 'blstm'
      ? blstmNetwork(architecture.frameStep, width)
      : espnetNetwork(architecture.encoder, width);
  return (net, x) => net.linear('classifier', body(net, x), outputs);
}

function sizesOf(architecture: Architecture, shape: FrameHeadShape): Sizes {
  const sizes = new Sizes();
  networkOf(architecture, shape)(sizes, { width: shape.featureWidth, rate: 1 });
  return sizes;
}

/** `isEased` is for the BLSTM, as in `blstmCtcHead`. */
export function charactersHead(
  architecture: Architecture,
  core: Core,
  setup: FrameHeadSetup,
  isEased = false,
): FrameHead<ArrayLike<number>> {
  const network = networkOf(architecture, setup);
  const isEspnet = architecture.encoder !== 'blstm';
  return assemble(core, setup, {
    ...WITH_CTC,
    ...(isEspnet && ESPNET),
    shapes: {
      ...sizesOf(architecture, setup).shapes,
      ...(isEased && scalingShapes('mixture', setup.featureWidth)),
    },
    forward(pass) {
      const { tape, parameters, random } = pass;
      const padding = { least: leastFrames(architecture) };
      const mixed = isEased ? scaledMix(pass, padding) : pass.mix(padding);
      const masks = isEspnet
        ? espnetMasks(Math.max(...mixed.lengths))
        : isEased
          ? easedMasks(mixed)
          : undefined;
      const tensor = random ? specAugment(tape, mixed, random, masks) : mixed.tensor;
      return network(new OnTape(tape, parameters, random), taped({ ...mixed, tensor }));
    },
  });
}

export function charactersCost(architecture: Architecture, shape: FrameHeadShape): FrameHeadCost {
  const { shapes, macs, heldValues } = sizesOf(architecture, shape);
  const forLoss = (2 * shape.outputs + CTC_VALUES) / frameStepOf(architecture);
  return costOf(shape, shapes, macs, heldValues + 2 * shape.featureWidth + forLoss);
}

/** Gives the value that holds the log-probabilities. */
export function writeCharacters(
  architecture: Architecture,
  shape: Omit<FrameHeadShape, 'layers'>,
  writer: HeadWriter,
): string {
  const x = { name: writer.repeated(writer.mixed(), leastFrames(architecture)), width: shape.featureWidth };
  return writer.b.op('LogSoftmax', [networkOf(architecture, shape)(new InOnnx(writer), x).name]);
}
