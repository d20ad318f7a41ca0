/** What every frame head has in common: layer weights, an optimiser, and memory that is given back after each call. */
import { sum } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { Adam, type AdamOptions } from '../tensor/autograd/adam.ts';
import { softmax } from '../tensor/autograd/ops.ts';
import { Tape } from '../tensor/autograd/tape.ts';
import { firstRows, type Clips } from '../tensor/core/clips.ts';
import type { Core } from '../tensor/core/core.ts';
import type { Tensor } from '../tensor/core/tensor.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape, Span } from './frame-head.ts';
import { drawValues, layerShapes, type Shape } from './parts.ts';
import { mixStates, type Padding } from './states.ts';
import { withUpperLayers } from './upper-layers.ts';

export interface Pass<Name extends string> {
  tape: Tape;
  parameters: Record<Name, Tensor>;
  batch: readonly Span[];
  /** The weighted sum of the batch's layers. */
  mix(padding?: Padding): Clips;
  /** In training only. */
  random?: Random;
}

export interface Design<Name extends string, Target> {
  shapes: Record<Name, Shape>;
  maxNorm: number;
  decay?: number;
  adam?: AdamOptions;
  /** In training it also gets the targets, which a decoder reads. */
  forward(pass: Pass<Name>, targets?: readonly Target[]): Clips;
  /** As the losses of the tape. */
  addLoss(loss: Tensor, logits: Clips, targets: readonly Target[], share: number): Tensor;
  /** What `infer` makes of the forward pass's result. */
  finish(result: Tensor): Tensor;
}

export function assemble<Name extends string, Target>(
  core: Core,
  setup: FrameHeadSetup,
  design: Design<Name, Target>,
): FrameHead<Target> {
  const initial = drawValues<Name | 'layerLogits'>(
    { ...layerShapes(setup.layers), ...design.shapes },
    setup.random,
  );
  for (const [name, values] of Object.entries(setup.given ?? {})) initial[name as Name].values = values;
  return headOf(
    new Adam(
      core,
      { ...initial, ...setup.upper?.initial(setup.random) },
      setup.rate,
      design.maxNorm,
      design.decay,
      design.adam,
    ),
    setup,
    design,
  );
}

/** Apart from `assemble`, so that the head's closures do not keep the initial values alive. */
function headOf<Name extends string, Target>(
  optimiser: Adam<Name | 'layerLogits'>,
  { layers, featureWidth, upper }: FrameHeadSetup,
  design: Design<Name, Target>,
): FrameHead<Target> {
  const { state, values, parameters } = optimiser;
  const { core } = state;
  const weights = (tape: Tape) => softmax(tape, parameters.layerLogits);
  // A single layer's weight is always 1, so no gradient has to reach the frames.
  parameters.layerLogits.needsGrad = layers > 1;

  function forward(tape: Tape, spans: readonly Span[], random?: Random, targets?: readonly Target[]): Clips {
    const batch = upper
      ? withUpperLayers(spans, (pieces) => upper.run({ tape, random }, parameters, pieces))
      : spans;
    const mix = (padding?: Padding) => mixStates(tape, batch, weights(tape), featureWidth, padding);
    return design.forward({ tape, parameters, batch, mix, random }, targets);
  }

  return {
    state,
    values,
    parameters,
    accumulate: (batch, targets, share, random, loss) =>
      core.tidy(() => {
        const tape = new Tape();
        const logits = forward(tape, batch, random, targets);
        optimiser.accumulate(tape, logits.tensor, design.addLoss(loss, logits, targets, share));
      }),
    update: (rateFactor) => optimiser.update(rateFactor),
    async infer(batch) {
      if (batch.length === 0) return [];
      const { fetched, lengths, width } = core.tidy(() => {
        const { tensor, lengths } = forward(new Tape(), batch);
        return { fetched: design.finish(tensor).fetch(), lengths, width: tensor.columns };
      });
      const [data, first] = [await fetched, firstRows(lengths)];
      return lengths.map((frames, clip) => ({
        data: data.slice(first[clip] * width, first[clip + 1] * width),
        frames,
        width,
      }));
    },
    layerWeights: async () => [...(await core.tidy(() => weights(new Tape()).fetch()))],
  };
}

/** From the multiply-adds of a frame's forward pass, and the values that it holds at the peak, besides the sum's. */
export function costOf(
  { layers, featureWidth }: FrameHeadShape,
  shapes: Record<string, Shape>,
  forwardMacs: number,
  heldValues: number,
): FrameHeadCost {
  return {
    macsPerFrame: 3 * forwardMacs + 2 * layers * featureWidth,
    bytesPerFrame: 4 * (heldValues + 3 * featureWidth + layers + 2),
    parameters: layers + sum(Object.values(shapes).map(({ rows, columns }) => rows * columns)),
  };
}
