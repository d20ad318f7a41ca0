/** Target-speaker ASR's head. A target is token ids. */
import { range } from '../../base/collections.ts';
import type { Core } from '../../tensor/core/core.ts';
import { assemble } from '../assemble.ts';
import { CTC_VALUES, WITH_CTC } from '../ctc.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape } from '../frame-head.ts';
import type { Shape } from '../parts.ts';
import { scaledMix } from '../scaling.ts';
import { easedMasks, specAugment } from '../spec-augment.ts';
import { runSteered, steeredCost, steeredShapes, type Steered } from './steered.ts';

const DROPOUT = 0.2;
/** Maps with hundreds of inputs, whose outputs a high rate shakes most, take these shares of it. */
const RATE_SHARES: Record<string, number> = {
  projector: 0.1,
  key: 0.03,
  value: 0.03,
  attention: 0.03,
  speaker: 0.03,
};

/** The protocol's four at its width of 512. On the little data that a narrow head is for, CTC would not start on four. */
export const lettersDepth = (width: number) => Math.max(2, Math.min(4, Math.floor(width / 128)));

export function lettersNetwork({ width, outputs }: Pick<FrameHeadShape, 'width' | 'outputs'>): Steered {
  return (net, x, steer) => {
    const states = range(lettersDepth(width)).reduce(
      (soFar, layer) => net.dropout(net.blstm(`lstm${layer}`, soFar, width), DROPOUT),
      steer(net.linear('projector', x, width)),
    );
    return net.linear('classifier', states, outputs);
  };
}

/** The embedding starts near 1, where it lets every frame through, and not near 0. */
function easedShapes(shapes: Record<string, Shape>, rate: number): Record<string, Shape> {
  const started = { ...shapes, speakerBias: { ...shapes.speakerBias, bound: undefined, fill: 1 } };
  return Object.fromEntries(
    Object.entries(started).map(([name, shape]) => [
      name,
      { ...shape, rate: rate * (RATE_SHARES[name.replace(/(Weight|Bias)$/, '')] ?? 1) },
    ]),
  );
}

/** `isEased` for a short schedule at high rates, on which the protocol's head never finds CTC's alignments. */
export function targetLettersHead(
  core: Core,
  setup: FrameHeadSetup,
  isEased = false,
): FrameHead<ArrayLike<number>> {
  const network = lettersNetwork(setup);
  const shapes = steeredShapes(network, setup);
  return assemble(core, setup, {
    ...WITH_CTC,
    shapes: isEased ? easedShapes(shapes, setup.rate) : shapes,
    forward(pass) {
      const { tape, random } = pass;
      const mixed = scaledMix(pass);
      const masks = isEased ? easedMasks(mixed) : undefined;
      const tensor = random ? specAugment(tape, mixed, random, masks) : mixed.tensor;
      return runSteered(network, pass, { ...mixed, tensor });
    },
  });
}

export function targetLettersCost(shape: FrameHeadShape): FrameHeadCost {
  const heldValues = shape.featureWidth + 2 * shape.outputs + CTC_VALUES;
  return steeredCost(lettersNetwork(shape), shape, { heldValues });
}
