/** A fixed gain and shift for each feature of the clip (a trial's mixture), and of its enrolment. They start neutral. */
import { clipAffine } from '../tensor/autograd/clips.ts';
import type { Clips } from '../tensor/core/clips.ts';
import type { Tensor } from '../tensor/core/tensor.ts';
import type { Pass } from './assemble.ts';
import type { HeadWriter } from './onnx.ts';
import type { Shape } from './parts.ts';
import type { Padding } from './states.ts';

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

export function scalingShapes(input: Input, columns: number): Record<string, Shape> {
  const shift = { rows: 1, columns, trained: false };
  return { [`${input}Gain`]: { ...shift, fill: 1 }, [`${input}Shift`]: shift };
}

export function scaled({ tape, parameters: p }: Pass<string>, input: Input, tensor: Tensor): Tensor {
  return clipAffine(tape, { tensor, lengths: [tensor.rows] }, p[`${input}Gain`], p[`${input}Shift`]);
}

export function scaledMix(pass: Pass<string>, padding?: Padding): Clips {
  const mixed = pass.mix(padding);
  return { ...mixed, tensor: scaled(pass, 'mixture', mixed.tensor) };
}

export function writeScaled(writer: HeadWriter, input: Input, x = writer.mixed()): string {
  const { b } = writer;
  const [gain, shift] = ['Gain', 'Shift'].map((role) => b.weight(writer.param(input + role)));
  return b.op('Add', [b.op('Mul', [x, gain]), shift]);
}
