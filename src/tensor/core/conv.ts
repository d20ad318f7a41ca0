/** Convolution over time. On time-major frames a window is a run of memory, so it is one matrix product. */
import { range, sum } from '../../base/collections.ts';
import type { NodeOf } from '../graph/node.ts';
import { WasmBackend } from '../wasm/backend.ts';
import { rowTable, type Clips } from './clips.ts';
import type { Core } from './core.ts';
import { gemm, packed, roomToPack, transposed } from './gemm.ts';
import { gatherRows, mixRows } from './rows.ts';
import type { Tensor } from './tensor.ts';

/** From [count, rows, columns] to [count, columns, rows]. */
function swapLastAxes(values: Float32Array, rows: number, columns: number): Float32Array {
  if (rows === 1 || columns === 1) return values;
  const swapped = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += rows * columns) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        swapped[start + column * rows + row] = values[start + row * columns + column];
      }
    }
  }
  return swapped;
}

/** For kernel 3 and stride 2, where neighbouring outputs share a product. Pairs never cross clips. */
function preparePairs(core: Core, weight: Float32Array, inputs: number, bias?: Tensor) {
  const width = weight.length / 3 / inputs;
  const taps = swapLastAxes(weight, width * inputs, 3);
  const [w0, w1, w2] = range(3).map((tap) => taps.subarray(tap * width * inputs, (tap + 1) * width * inputs));
  const [first, middle, last, outerSum] = [w0, w1, w2, w0.map((value, i) => value + w2[i])].map((values) => {
    const raw = core.from(values, inputs);
    const { address } = packed(core, transposed(raw));
    core.free(raw);
    return address;
  });
  return (x: Tensor, starts: Int32Array, outLengths: number[]) => {
    const out = core.empty(starts.length, width);
    const pairs = outLengths.map((length) => Math.ceil(length / 2));
    const rows = rowTable(outLengths, pairs, (pair) => 2 * pair);
    const tasks = Math.min(
      rows.length,
      Math.ceil(rows.length / core.blockRows / core.threads) * core.threads,
    );
    const workspace = core.empty(core.threads, core.blockRows * (2 * width + inputs + 1));
    const bounds = new Int32Array(rows.length + 1).fill(out.rows);
    bounds.set(rows);
    const tables = [rows.map((row) => starts[row]), bounds].map((table) => core.from(table).address);
    const weights = [first, middle, last, outerSum, bias?.address ?? 0] as const;
    core.run(
      'pairedConv',
      tasks,
      out.address,
      x.address,
      tables[0],
      tables[1],
      rows.length,
      inputs,
      width,
      ...weights,
      workspace.address,
      workspace.columns,
    );
    return out;
  };
}

export const isDepthwise = ({ groups, width, weight }: NodeOf<'conv'>) =>
  groups > 1 && groups === width && weight.shape[1] === 1;

/** Lays the weights out, and gives the function that applies them. */
export function prepareConv(
  core: Core,
  node: NodeOf<'conv'>,
  weight: Float32Array,
  biasValues?: Float32Array,
) {
  const { groups, stride, padding, width } = node;
  const [, groupInputs, kernel] = node.weight.shape;
  const bias = biasValues && core.from(biasValues);
  const [before, after] = padding;

  /** Calls `use` with one group's channels, padded, and the row at which each window starts there. */
  function withWindows<T>(
    x: Clips,
    outLengths: number[],
    step: number,
    use: (windows: (first: number, count: number) => Tensor, starts: Tensor) => T,
  ): T {
    const lengths = x.lengths.map((length) => before + length + after);
    const inside = (frame: number, length: number) => (frame - before < length ? frame - before : -1);
    const picks = before + after > 0 ? core.from(rowTable(x.lengths, lengths, inside)) : undefined;
    const starts = core.from(rowTable(lengths, outLengths, (frame) => frame * stride, step));
    const channels = (first: number, count: number) =>
      picks || count < x.tensor.columns ? gatherRows(x.tensor, picks, first, count) : x.tensor;
    return use(channels, starts);
  }

  if (isDepthwise(node)) {
    const taps = core.from(swapLastAxes(weight, width, kernel), width);
    return (x: Clips, outLengths: number[]) =>
      withWindows(x, outLengths, 1, (channels, starts) =>
        mixRows(channels(0, width), starts, width, taps, true, bias),
      );
  }

  if (groups === 1 && kernel === 3 && stride === 2 && core.backend instanceof WasmBackend) {
    const apply = preparePairs(core, weight, groupInputs, bias);
    return (x: Clips, outLengths: number[]) =>
      withWindows(x, outLengths, groupInputs, (channels, starts) =>
        apply(channels(0, groupInputs), starts.readIntegers(), outLengths),
      );
  }

  const groupOutputs = width / groups;
  const depth = kernel * groupInputs;
  // What stays is placed first. Otherwise each layer would leave a hole of its own size, and double the model's memory.
  const rooms = range(groups).map(() => roomToPack(core, depth, groupOutputs));
  const raw = core.from(swapLastAxes(weight, groupInputs, kernel), depth);
  const weights = range(groups).map((group) =>
    packed(core, transposed(raw.view(group * groupOutputs * depth, groupOutputs, depth)), rooms[group]),
  );
  core.free(raw);
  return (x: Clips, outLengths: number[]) =>
    withWindows(x, outLengths, groupInputs, (channels, rowStarts) => {
      const out = core.empty(sum(outLengths), width);
      weights.forEach((groupWeight, group) =>
        core.tidy(() => {
          const { address } = channels(group * groupInputs, groupInputs);
          const windows = { address, rows: out.rows, columns: depth, rowStep: 0, columnStep: 1, rowStarts };
          gemm(out, windows, groupWeight, { bias, firstColumn: group * groupOutputs });
        }),
      );
      return out;
    });
}
