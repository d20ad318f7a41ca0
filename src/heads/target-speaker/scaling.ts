/** A fixed gain and shift for each feature of the mixture, and of the enrolment. They start neutral. */
import { clipAffine } from '../../tensor/autograd/clips.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import type { Pass } from '../assemble.ts';
import type { HeadWriter } from '../onnx.ts';
import type { Shape } from '../parts.ts';

type Input = 'mixture' | 'enrolment';

export interface Scaling {
  gain: Float32Array;
  shift: Float32Array;
}
export type Scalings = Record<Input, Scaling>;

/** Initial values by the parameters' names. */
export function scalingValues(scalings: Partial<Scalings>): Record<string, Float32Array> {
  return Object.fromEntries(
    Object.entries(scalings).flatMap(([input, own]) =>
      own
        ? [
            [`${input}Gain`, own.gain],
            [`${input}Shift`, own.shift],
          ]
        : [],
    ),
  );
}

export function scalingShapes(columns: number): Record<`${Input}${'Gain' | 'Shift'}`, Shape> {
  const shift = { rows: 1, columns, trained: false };
  const gain = { ...shift, fill: 1 };
  return { mixtureGain: gain, mixtureShift: shift, enrolmentGain: gain, enrolmentShift: shift };
}

export function scaled({ tape, parameters: p }: Pass<string>, input: Input, tensor: Tensor): Tensor {
  return clipAffine(tape, { tensor, lengths: [tensor.rows] }, p[`${input}Gain`], p[`${input}Shift`]);
}

export function writeScaled(writer: HeadWriter, input: Input, x = writer.mixed()): string {
  const { b } = writer;
  const [gain, shift] = ['Gain', 'Shift'].map((role) => b.weight(writer.param(input + role)));
  return b.op('Add', [b.op('Mul', [x, gain]), shift]);
}
