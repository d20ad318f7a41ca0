/** Differentiable operations value by value. None overwrites its input. */
import { PerClip } from '../core/per-clip.ts';
import * as pointwise from '../core/pointwise.ts';
import { sumRows } from '../core/rows.ts';
import type { Tensor } from '../core/tensor.ts';
import type { Activation } from '../graph/node.ts';
import { clipAffine } from './clips.ts';
import type { Tape } from './tape.ts';

const { addScaled, combine } = pointwise;
const like = ({ core, rows, columns }: Tensor) => core.empty(rows, columns);

export function activate(tape: Tape, x: Tensor, kind: Activation): Tensor {
  return tape.record(pointwise.activate(like(x), x, kind), [x], (grad, pass) => {
    pass(x, (to) => pointwise.activateBackward(to, grad, x, kind));
  });
}

export function times(tape: Tape, a: Tensor, b: Tensor): Tensor {
  return tape.record(combine(like(a), 'times', a, b), [a, b], (grad, pass) => {
    pass(a, (to) => combine(to, 'times', grad, b));
    pass(b, (to) => combine(to, 'times', grad, a));
  });
}

/** x * factor, plus `start` if there is one. */
export function scale(tape: Tape, x: Tensor, factor: number, start?: Tensor): Tensor {
  if (start && start.size !== x.size) throw new Error(`Cannot add ${x.size} values to ${start.size}.`);
  return tape.record(addScaled(like(x), start, x, factor), [x, start], (grad, pass) => {
    pass(x, (to) => addScaled(to, undefined, grad, factor));
    pass(start, (to) => addScaled(to, undefined, grad));
  });
}

/** x * gain + bias, where each is one row. */
export function affine(tape: Tape, x: Tensor, gain?: Tensor, bias?: Tensor): Tensor {
  return clipAffine(tape, { tensor: x, lengths: [x.rows] }, gain, bias);
}

/** `weights` has one value for each of the terms, which are of one size. */
export function weightedSum(tape: Tape, terms: readonly Tensor[], weights: Tensor): Tensor {
  const { core } = weights;
  const out = like(terms[0]);
  if (terms.length !== weights.size || terms.some(({ size }) => size !== out.size))
    throw new Error('A weighted sum needs terms of one size, and a weight for each.');
  const weightOf = (index: number) => weights.view(index, 1, 1);
  terms.forEach((term, index) => addScaled(out, index > 0 ? out : undefined, term, 1, weightOf(index)));
  return tape.record(out, [...terms, weights], (grad, pass) => {
    terms.forEach((term, index) => pass(term, (to) => addScaled(to, undefined, grad, 1, weightOf(index))));
    pass(weights, (to) =>
      core.tidy(() => {
        const [all, sums] = [new PerClip(core, [out.rows]), core.empty(out.columns, 1)];
        terms.forEach((term, index) => sumRows(to.view(index, 1, 1), all.sums(sums, grad, term)));
      }),
    );
  });
}
