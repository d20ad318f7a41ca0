/** Matrices of one size at equal distances in memory, such as one for each head, and their products. */
import type { Operand } from './gemm.ts';
import type { Tensor } from './tensor.ts';

export interface Stack extends Operand {
  tensor: Tensor;
  count: number;
  /** From one matrix to the next, in values. */
  itemStep: number;
}

/** Written out in full, since spreading an operand here is slow enough to hold up a GPU. */
function stackOf(tensor: Tensor, count: number, rows: number, columns: number, itemStep: number): Stack {
  const { address, columns: rowStep } = tensor;
  return { address, rows, columns, rowStep, columnStep: 1, tensor, count, itemStep };
}

/** The columns of `tensor` in equal parts. */
export function sideBySide(tensor: Tensor, count: number): Stack {
  const columns = tensor.columns / count;
  return stackOf(tensor, count, tensor.rows, columns, columns);
}

/** The rows of `tensor` in equal parts. */
export function piled(tensor: Tensor, count: number): Stack {
  return stackOf(tensor, count, tensor.rows / count, tensor.columns, tensor.size / count);
}

/** Tasks with fewer rows would spend their time on laying the right-hand operand out. */
const LEAST_ROWS = 48;

/** out[i] = a[i] b[i], or with `accumulate` what it held plus that. `out` must not be flipped. */
export function gemmEach(out: Stack, a: Stack, b: Stack, accumulate = false): void {
  const { tensor, count } = out;
  const [m, n, k] = [a.rows, b.columns, a.columns];
  if (k !== b.rows || m !== out.rows || n !== out.columns)
    throw new Error(`${m} × ${k} times ${b.rows} × ${n} does not give ${out.rows} × ${out.columns}.`);
  const wanted = tensor.core.tasksFor((count * m * n * k) / 4);
  const rowParts = Math.ceil(Math.min(wanted / count, m / LEAST_ROWS));
  const operands = [a.address, 0, a.rowStep, a.columnStep, b.address, b.rowStep, b.columnStep] as const;
  const target = [accumulate ? out.address : 0, out.rowStep, out.address, out.rowStep] as const;
  const items = [count, a.itemStep, b.itemStep, out.itemStep] as const;
  tensor.core.run(
    'gemmEach',
    wanted > 1 ? count * rowParts : 1,
    rowParts,
    m,
    n,
    k,
    ...operands,
    ...target,
    ...items,
  );
}
