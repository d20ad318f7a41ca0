/** Multi-head factorised attention (Peng et al., 2022): one embedding from an enrolment's hidden states. */
import { defined } from '../../base/collections.ts';
import { attentivePool } from '../../tensor/autograd/attention.ts';
import { reshape } from '../../tensor/autograd/layout.ts';
import { linear, softmax } from '../../tensor/autograd/ops.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import type { Pass } from '../assemble.ts';
import type { FrameHeadShape } from '../frame-head.ts';
import type { HeadWriter } from '../onnx.ts';
import { layerShapes, linearShapes, twoLinear, type Shape } from '../parts.ts';
import { mixStates } from '../states.ts';
import { scaled, writeScaled } from '../scaling.ts';

const COMPRESSED = 128;
const HEADS = 8;

export function speakerShapes(
  { layers, featureWidth }: FrameHeadShape,
  width: number,
): Record<string, Shape> {
  const { layerLogits } = layerShapes(layers);
  return {
    keyLayerLogits: layerLogits,
    valueLayerLogits: layerLogits,
    ...linearShapes('key', featureWidth, COMPRESSED),
    ...linearShapes('value', featureWidth, COMPRESSED),
    ...linearShapes('attention', COMPRESSED, HEADS),
    ...linearShapes('speaker', HEADS * COMPRESSED, width),
  };
}

/** Of the forward pass, for each frame of an enrolment. */
export const speakerMacs = ({ layers, featureWidth }: FrameHeadShape) => 2 * (HEADS + layers) * featureWidth;

/**
 * A row for each of the batch's enrolments. No frame is ever compressed: the keys' two maps are joined, and since
 * attention's weights add up to 1, the values' map can come after their means. That is a sixteenth of the work.
 */
export function embedSpeakers(pass: Pass<string>): Tensor {
  const { tape, parameters: p, batch } = pass;
  const enrolments = batch.map(({ enrolment }) => defined(enrolment));
  const width = p.keyWeight.columns;
  const [keys, values] = [p.keyLayerLogits, p.valueLayerLogits].map((logits) =>
    mixStates(tape, enrolments, softmax(tape, logits), width),
  );
  const maps = [
    [p.keyWeight, p.keyBias],
    [p.attentionWeight, p.attentionBias],
  ] as const;
  const scores = {
    ...keys,
    tensor: twoLinear(tape, scaled(pass, 'enrolment', keys.tensor), ...maps, COMPRESSED),
  };
  const means = scaled(pass, 'enrolment', reshape(tape, attentivePool(tape, scores, values.tensor), width));
  const joined = reshape(tape, linear(tape, means, p.valueWeight, p.valueBias), HEADS * COMPRESSED);
  return linear(tape, joined, p.speakerWeight, p.speakerBias);
}

/** `states` is the enrolment's [layers, frames, width]. Gives one row. */
export function writeSpeaker(writer: HeadWriter, states: string): string {
  const { b } = writer;
  const [keys, values] = ['key', 'value'].map((name) =>
    writer.linear(name, writeScaled(writer, 'enrolment', writer.mixed(states, `${name}LayerLogits`))),
  );
  const weights = b.op('Softmax', [b.transpose(writer.linear('attention', keys), 1, 0)]);
  return writer.linear('speaker', b.reshape(b.op('MatMul', [weights, values]), 1, -1));
}
