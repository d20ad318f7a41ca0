/** Differentiable operations across the frames of clips. */
import { range } from '../../base/collections.ts';
import { firstRows, rowTable, type Clips } from '../core/clips.ts';
import { packed, plain, transposed } from '../core/gemm.ts';
import { sweepLstm } from '../core/lstm.ts';
import { PerClip } from '../core/per-clip.ts';
import { RowBlend } from '../core/row-blend.ts';
import { gatherRows } from '../core/rows.ts';
import type { Tensor } from '../core/tensor.ts';
import { add, multiply } from './ops.ts';
import type { Tape } from './tape.ts';

/** Each `together` rows of the blend lie side by side in one row of the result. */
export function blendRows(tape: Tape, x: Tensor, blend: RowBlend, together = 1): Tensor {
  const out = x.core.empty(blend.rows / together, x.columns * together);
  blend.apply(out, x);
  return tape.record(out, [x], (grad, pass) => pass(x, (to) => blend.applyTransposed(to, grad)));
}

/** Row i is row `picks[i]` of `x`, or zeros if that is negative. It also looks tokens up in an embedding. */
export function pickRows(tape: Tape, x: Tensor, picks: ArrayLike<number>): Tensor {
  const blend = new RowBlend(picks.length, x.columns);
  for (let row = 0; row < picks.length; row++) {
    if (!(picks[row] < x.rows)) throw new RangeError(`There is no row ${picks[row]} among ${x.rows}.`);
    if (picks[row] >= 0) blend.add(row, picks[row]);
  }
  return blendRows(tape, x, blend);
}

/** Adds row t of `table` to each clip's frame t. */
export function addPositions(tape: Tape, { tensor, lengths }: Clips, table: Tensor): Tensor {
  const positions = pickRows(tape, table, lengths.flatMap(range));
  const out = add(tape, tensor, positions);
  tensor.core.free(positions);
  return out;
}

/** x * gains + biases, where each has one row for each clip. */
export function clipAffine(
  tape: Tape,
  { tensor: x, lengths }: Clips,
  gains?: Tensor,
  biases?: Tensor,
): Tensor {
  const clips = new PerClip(x.core, lengths);
  const out = clips.affine(x.core.empty(x.rows, x.columns), x, gains, biases);
  return tape.record(out, [x, gains, biases], (grad, pass) => {
    pass(x, (to) => clips.affine(to, grad, gains));
    pass(gains, (to) => clips.sums(to, grad, x));
    pass(biases, (to) => clips.sums(to, grad));
  });
}

/** One row for each clip. */
export function meanOverTime(tape: Tape, { tensor, lengths }: Clips): Tensor {
  const [blend, first] = [new RowBlend(lengths.length, tensor.columns), firstRows(lengths)];
  lengths.forEach((length, clip) => {
    for (let row = first[clip]; row < first[clip + 1]; row++) blend.add(clip, row, 1 / length);
  });
  return blendRows(tape, tensor, blend);
}

/** One row for each clip: the mean of each column, and then its unbiased standard deviation. */
export function statistics(tape: Tape, { tensor: x, lengths }: Clips): Tensor {
  const { core, columns } = x;
  const [out, tasks] = [core.empty(lengths.length, 2 * columns), core.tasksFor(2 * x.size, lengths.length)];
  const source = [out.address, x.address, core.from(firstRows(lengths)).address, out.rows, columns] as const;
  core.run('statistics', tasks, ...source);
  return tape.record(out, [x], (grad, pass) => {
    pass(x, (to) => core.run('statisticsBackward', tasks, to.address, grad.address, ...source));
  });
}

/**
 * The recurrence of an LSTM. `gates` is a linear map of its input, and is overwritten. `stateWeight` is PyTorch's
 * [4 * width, width], with that of the reverse direction below it if there is one.
 */
export function lstm(tape: Tape, gates: Tensor, lengths: readonly number[], stateWeight: Tensor): Tensor {
  const { core, columns: width } = stateWeight;
  const byDirection = (both: Tensor) =>
    range(both.rows / (4 * width)).map((direction) =>
      both.view(direction * 4 * width * width, 4 * width, width),
    );
  const weights = byDirection(stateWeight);
  const [out, cells] = range(2).map(() => core.empty(gates.rows, gates.columns / 4));
  core.tidy(() => {
    const panels = weights.map((weight) => packed(core, transposed(weight)));
    sweepLstm({ out, cells, gates }, lengths, panels);
  });

  function writeWeightGrad(to: Tensor, direction: number, gateGrads: Tensor) {
    const before = (frame: number, length: number) =>
      direction ? (frame + 1 < length ? frame + 1 : -1) : frame - 1;
    const states = gatherRows(out, core.from(rowTable(lengths, lengths, before)), direction * width, width);
    const own = { ...transposed(gateGrads), address: gateGrads.at(direction * 4 * width), rows: 4 * width };
    multiply(to, own, plain(states));
  }
  return tape.record(out, [gates, stateWeight], (grad, pass) => {
    pass(gates, (gateGrads) => {
      core.tidy(() => {
        const panels = weights.map((weight) => packed(core, plain(weight)));
        sweepLstm({ out: grad, cells, gates }, lengths, panels, gateGrads);
      });
      pass(stateWeight, (both) =>
        byDirection(both).forEach((to, direction) =>
          core.tidy(() => writeWeightGrad(to, direction, gateGrads)),
        ),
      );
    });
  });
}
