/** Each loss adds its value to `loss`, and returns its gradient for the logits. `share` scales both. */
import { sum } from '../../base/collections.ts';
import { firstRows, type Clips } from '../core/clips.ts';
import { combine, logSoftmaxRows } from '../core/pointwise.ts';
import { gatherRows } from '../core/rows.ts';
import type { Tensor } from '../core/tensor.ts';
import { softmax } from './ops.ts';
import { Tape } from './tape.ts';

/**
 * The logits are groups of `slotSizes` classes side by side, and `labels` has one class per row and group. The loss is
 * the sum of the groups' mean cross-entropies, after the right classes' logits are lowered by `margin`.
 */
export function crossEntropy(
  loss: Tensor,
  logits: Tensor,
  labels: Tensor,
  slotSizes: readonly number[],
  { share = 1, margin = 0 } = {},
): Tensor {
  const { core, rows, columns } = logits;
  const grad = core.empty(rows, columns);
  slotSizes.forEach((classes, slot) => {
    const first = sum(slotSizes.slice(0, slot));
    const labelled = [labels.at(slot), slotSizes.length, rows, classes, share / rows, margin] as const;
    core.run('crossEntropy', 1, loss.address, grad.at(first), logits.at(first), columns, ...labelled);
  });
  return grad;
}

export interface EntropyOptions {
  share?: number;
  /** PyTorch's, which is spread over all the classes. fairseq's and ESPnet's e is e * classes / (classes - 1) here. */
  smoothing?: number;
  classWeights?: readonly number[];
  /** What the sum over rows is divided by. As in PyTorch, it is otherwise the sum of the labels' weights. */
  divisor?: number;
}

/** PyTorch's `cross_entropy`, with one label for each row. A row whose label is negative is left out. */
export function smoothedCrossEntropy(
  loss: Tensor,
  logits: Tensor,
  labels: ArrayLike<number>,
  { share = 1, smoothing = 0, classWeights, divisor }: EntropyOptions = {},
): Tensor {
  const { core, rows, columns } = logits;
  const ids = Int32Array.from(labels);
  const weights = classWeights ? Float32Array.from(classWeights) : new Float32Array(columns).fill(1);
  if (ids.length !== rows || weights.length !== columns || ids.some((id) => id >= columns))
    throw new RangeError('Each row needs a known label, and each class a weight.');
  const total = divisor ?? ids.reduce((soFar, id) => soFar + (id < 0 ? 0 : weights[id]), 0);
  const grad = logSoftmaxRows(core.empty(rows, columns), logits);
  core.tidy(() => {
    const losses = core.empty(1, rows);
    const targets = [core.from(ids).address, core.from(weights).address, rows, columns, smoothing] as const;
    const tasks = core.tasksFor(8 * grad.size, rows);
    core.run('smoothedEntropy', tasks, losses.address, grad.address, ...targets, total && share / total);
    core.run('addTotal', 1, loss.address, losses.address, rows);
  });
  return grad;
}

/** PyTorch's `cross_entropy` with class weights. Nothing is read back, so a step with it can be recorded and replayed. */
export function weightedCrossEntropy(
  loss: Tensor,
  logits: Tensor,
  labels: Tensor,
  classWeights: readonly number[],
): Tensor {
  const { core, rows, columns } = logits;
  // A softmax over the logarithms of the rows' weights divides each by the sum of all, and here by `columns` too.
  const logs = Float32Array.from(classWeights.flatMap((weight) => classWeights.map(() => Math.log(weight))));
  const shares = softmax(new Tape(), gatherRows(core.from(logs, columns), labels));
  const [losses, grad] = [core.empty(rows, 1), logSoftmaxRows(core.empty(rows, columns), logits)];
  const targets = [
    labels.address,
    core.from(new Float32Array(columns).fill(1)).address,
    rows,
    columns,
    0,
  ] as const;
  core.run('smoothedEntropy', 1, losses.address, grad.address, ...targets, columns);
  combine(losses, 'times', losses, gatherRows(shares, undefined, 0, 1));
  core.run('addTotal', 1, loss.address, losses.address, rows);
  return combine(grad, 'times', grad, shares);
}

/** The mean over all values. */
export function squaredError(loss: Tensor, values: Tensor, targets: Tensor): Tensor {
  const grad = values.core.empty(values.rows, values.columns);
  values.core.run(
    'squaredError',
    1,
    loss.address,
    grad.address,
    values.address,
    targets.address,
    values.size,
  );
  return grad;
}

/** `write` is given the addresses of each clip's loss and of the gradient. */
export function clipLosses(
  loss: Tensor,
  logits: Clips,
  write: (losses: number, grad: number) => void,
): Tensor {
  const { core, rows, columns } = logits.tensor;
  const [losses, grad] = [core.empty(1, logits.lengths.length), core.empty(rows, columns)];
  core.tidy(() => write(losses.address, grad.address));
  core.run('addTotal', 1, loss.address, losses.address, losses.size);
  return grad;
}

/**
 * The mean over clips of the loss per target token or, `summed` as in ESPnet, of the whole target's. The blank is 0,
 * and a target that cannot fit counts as zero.
 */
export function ctc(
  loss: Tensor,
  logits: Clips,
  targets: readonly ArrayLike<number>[],
  share: number,
  summed = false,
): Tensor {
  const { tensor, lengths } = logits;
  const { core, rows, columns } = tensor;
  const sizes = targets.map(({ length }) => (length + 4) & ~3);
  const [first, firstIds] = [firstRows(lengths), firstRows(sizes)];
  const firstWork = firstRows(sizes.map((size, clip) => 2 * size * (lengths[clip] + 2)));
  const clips = lengths.length;
  const [ids, table] = [new Int32Array(firstIds[clips]), new Int32Array(5 * clips)];
  targets.forEach((target, clip) => {
    ids.set(target, firstIds[clip]);
    table.set([first[clip], lengths[clip], firstIds[clip], target.length, firstWork[clip]], 5 * clip);
  });
  if (ids.some((id) => id < 0 || id >= columns)) throw new RangeError('A target has an unknown token.');
  return clipLosses(loss, logits, (losses, grad) => {
    const scores = [logSoftmaxRows(core.empty(rows, columns), tensor).address, columns] as const;
    const layout = [core.from(table).address, clips, core.from(ids).address] as const;
    const workspace = core.empty(1, firstWork[clips]);
    const tasks = core.tasksFor(8 * workspace.size, clips);
    core.run(
      'ctc',
      tasks,
      losses,
      grad,
      ...scores,
      ...layout,
      workspace.address,
      share / clips,
      Number(summed),
    );
  });
}

const MOST_TRACKS = 4;

/** The mean binary cross-entropy, with each clip's tracks of labels in the order that suits it best. */
export function permutedBinaryEntropy(
  loss: Tensor,
  logits: Clips,
  labels: readonly Float32Array[],
  share: number,
): Tensor {
  const { tensor, lengths } = logits;
  const { core, columns: tracks, size } = tensor;
  if (tracks > MOST_TRACKS || lengths.some((length, clip) => labels[clip].length !== length * tracks))
    throw new RangeError(`Labels need a value for each frame and track, and at most ${MOST_TRACKS} tracks.`);
  const [first, joined] = [firstRows(lengths), new Float32Array(size)];
  labels.forEach((values, clip) => joined.set(values, first[clip] * tracks));
  return clipLosses(loss, logits, (losses, grad) => {
    const source = [tensor.address, core.from(joined).address, core.from(first).address] as const;
    const tasks = core.tasksFor(20 * size, lengths.length);
    core.run('permutedBinaryEntropy', tasks, losses, grad, ...source, lengths.length, tracks, share / size);
  });
}
