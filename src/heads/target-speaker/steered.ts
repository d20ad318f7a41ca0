/** A network that the speaker's embedding steers, by multiplying its frames at one place. */
import { clipAffine } from '../../tensor/autograd/clips.ts';
import type { Clips } from '../../tensor/core/clips.ts';
import { costOf, type Pass } from '../assemble.ts';
import { InOnnx } from '../encoders/in-onnx.ts';
import type { Layers } from '../encoders/layers.ts';
import { OnTape, taped } from '../encoders/on-tape.ts';
import { Sizes } from '../encoders/sizes.ts';
import type { FrameHeadCost, FrameHeadShape } from '../frame-head.ts';
import type { HeadWriter } from '../onnx.ts';
import type { Shape } from '../parts.ts';
import { scaledMix, scalingShapes, writeScaled } from '../scaling.ts';
import { embedSpeakers, speakerMacs, speakerShapes, writeSpeaker } from './speaker.ts';

export type Steered = <V extends { width: number }>(net: Layers<V>, x: V, steer: (x: V) => V) => V;

/** The name of an exported head's second input. */
export const ENROLMENT_STATES = 'enrolment_states';

function sizesOf(network: Steered, shape: FrameHeadShape): Sizes {
  const sizes = new Sizes();
  network(sizes, { width: shape.featureWidth, rate: 1 }, (x) => {
    Object.assign(
      sizes.shapes,
      speakerShapes(shape, x.width),
      scalingShapes('mixture', shape.featureWidth),
      scalingShapes('enrolment', shape.featureWidth),
    );
    return sizes.times(x);
  });
  return sizes;
}

export const steeredShapes = (network: Steered, shape: FrameHeadShape) => sizesOf(network, shape).shapes;

/** `more` is what the head has besides the network. An enrolment is taken to be as long as its mixture. */
export function steeredCost(
  network: Steered,
  shape: FrameHeadShape,
  more: { shapes?: Record<string, Shape>; macs?: number; heldValues: number },
): FrameHeadCost {
  const { shapes, macs, heldValues } = sizesOf(network, shape);
  return costOf(
    shape,
    { ...shapes, ...more.shapes },
    macs + speakerMacs(shape) + (more.macs ?? 0),
    heldValues + 2 * shape.featureWidth + more.heldValues,
  );
}

export function runSteered(network: Steered, pass: Pass<string>, frames = scaledMix(pass)): Clips {
  const { tape, parameters, random } = pass;
  return network(new OnTape(tape, parameters, random), taped(frames), (x) => ({
    ...x,
    tensor: clipAffine(tape, x, embedSpeakers(pass)),
  }));
}

export function writeSteered(
  network: Steered,
  writer: HeadWriter,
  width: number,
  name = writeScaled(writer, 'mixture'),
): string {
  return network(new InOnnx(writer), { name, width }, (x) => ({
    ...x,
    name: writer.b.op('Mul', [x.name, writeSpeaker(writer, ENROLMENT_STATES)]),
  })).name;
}
