/** What the heads are built from: parameters with PyTorch's initial values, and linear maps in a row. */
import type { Random } from '../base/random.ts';
import type { InitialValue } from '../tensor/autograd/adam.ts';
import { linear, matmul } from '../tensor/autograd/ops.ts';
import type { Tape } from '../tensor/autograd/tape.ts';
import type { Tensor } from '../tensor/core/tensor.ts';

/** A parameter starts uniform within `bound`, or normal with `deviation`, or else at `fill` or zero. */
export interface Shape {
  rows: number;
  columns: number;
  bound?: number;
  deviation?: number;
  fill?: number;
  /** False for what is only kept with the parameters, such as running statistics. */
  trained?: boolean;
  /** Its own learning rate. */
  rate?: number;
}

export function layerShapes(layers: number): { layerLogits: Shape } {
  return { layerLogits: { rows: 1, columns: layers } };
}

/** A layer whose logit is this far below another's has no weight, and gets no gradient. */
const MUTED = -1e4;

/** Equal weights for the layers that are kept. */
export function layerLogitsKeeping(layers: number, isKept: (layer: number) => boolean): Float32Array {
  return Float32Array.from({ length: layers }, (_, layer) => (isKept(layer) ? 0 : MUTED));
}

export function linearShapes<Name extends string>(
  name: Name,
  inputs: number,
  outputs: number,
  fanIn = inputs,
) {
  const bound = fanIn ** -0.5;
  return {
    [`${name}Weight`]: { rows: outputs, columns: inputs, bound },
    [`${name}Bias`]: { rows: 1, columns: outputs, bound },
  } as Record<`${Name}${'Weight' | 'Bias'}`, Shape>;
}

/** The second direction's rows come after the first's. */
export function lstmShapes<Name extends string>(
  name: Name,
  inputs: number,
  width: number,
  directions: number,
) {
  return {
    ...linearShapes(`${name}Input`, inputs, directions * 4 * width, width),
    ...linearShapes(`${name}State`, width, directions * 4 * width),
  };
}

function draw({ rows, columns, bound, deviation, fill = 0 }: Shape, random: Random): Float32Array {
  if (bound) return random.uniform(rows * columns, bound);
  const zeros = new Float32Array(rows * columns);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  return deviation ? zeros.map(() => deviation * normal()) : zeros.fill(fill);
}

export function drawValues<Name extends string>(shapes: Record<Name, Shape>, random: Random) {
  const entries = Object.entries<Shape>(shapes);
  return Object.fromEntries(
    entries.map(([name, shape]) => [
      name,
      {
        values: draw(shape, random),
        columns: shape.columns,
        trained: shape.trained,
        rate: shape.rate,
      },
    ]),
  ) as Record<Name, InitialValue>;
}

/** Multiply-adds of two linear maps for `rows` examples: one after the other, and joined into one first. */
export function twoLinearMacs(rows: number, inputs: number, between: number, outputs: number) {
  return { inTurn: rows * between * (inputs + outputs), joined: outputs * inputs * (between + rows) };
}

type Linear = readonly [weight: Tensor, bias: Tensor];

/** With few outputs, the same function and the same gradients cost less, for `rows` rows, when the maps are joined. */
export function twoLinear(
  tape: Tape,
  x: Tensor,
  [weight, bias]: Linear,
  second: Linear,
  rows = x.rows,
): Tensor {
  const { inTurn, joined } = twoLinearMacs(rows, x.columns, weight.rows, second[0].rows);
  return inTurn <= joined
    ? linear(tape, linear(tape, x, weight, bias), ...second)
    : linear(tape, x, matmul(tape, second[0], weight), linear(tape, bias, ...second));
}
