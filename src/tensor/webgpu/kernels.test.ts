/** Heads are tested narrow. Here each kernel meets WASM's on shapes that take several tiles, workgroups and parts. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { gpuHost, hasRealGpu, hasWebGpu } from '../../../testing/gpu.ts';
import { range, sum } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { firstRows } from '../core/clips.ts';
import { Core } from '../core/core.ts';
import { flipped, gemm, packed, plain, transposed } from '../core/gemm.ts';
import { sweepLstm } from '../core/lstm.ts';
import { activate, affine, combine } from '../core/pointwise.ts';
import { gatherRows } from '../core/rows.ts';
import { gemmEach, piled, sideBySide } from '../core/stack.ts';
import { Tensor } from '../core/tensor.ts';
import type { KernelName } from '../wasm/board.ts';
import * as kernels from './kernels/index.ts';

// With little scratch memory, a small product goes the way of a large one.
vi.mock('./kernel.ts', async (original) => ({ ...(await original<object>()), SCRATCH_VALUES: 4096 }));

function toolsOn(core: Core) {
  const random = new Random(7);
  return {
    core,
    random,
    /** Also for outputs, which shows a value that is not written. */
    noise: (rows: number, columns: number, bound = 1) =>
      core.from(random.uniform(rows * columns, bound), columns),
    integers: (values: ArrayLike<number>) => core.from(Int32Array.from(values)),
    /** Returns the tensors among the arguments. */
    run(name: KernelName, ...values: (Tensor | number)[]) {
      const numbers = values.map((value) => (value instanceof Tensor ? value.address : value));
      core.backend.run(name, 1, numbers);
      return values.filter((value) => value instanceof Tensor);
    },
  };
}
type Case = (tools: ReturnType<typeof toolsOn>) => Tensor[];

const lstmCase =
  (width: number, directions: number, lengths: number[]): Case =>
  ({ core, noise }) => {
    const rows = sum(lengths);
    const weights = range(directions).map(() => noise(4 * width, width, 0.3));
    const laidOut = (form: typeof plain) => weights.map((weight) => packed(core, form(weight)));
    const [out, cells, outGrad, gates, gateGrads] = [1, 1, 1, 4, 4].map((n) =>
      noise(rows, n * width * directions),
    );
    sweepLstm({ out, cells, gates }, lengths, laidOut(transposed));
    sweepLstm({ out: outGrad, cells, gates }, lengths, laidOut(plain), gateGrads);
    return [out, cells, gates, gateGrads];
  };

/** For the shaders that only large sizes get. A software GPU takes too long. */
const LARGE_CASES: Record<string, Case> = {
  'products of every tiling': ({ core, noise }) =>
    [530, 1030, 2100, 4100].flatMap((size) => {
      const [a, b] = [noise(size, 530), noise(size, 530)];
      const [stack, each] = [(x: Tensor) => sideBySide(x, 2), piled(noise(2 * size, size), 2)];
      gemmEach(each, stack(a), flipped(stack(b)));
      return [
        each.tensor,
        gemm(noise(size, size), plain(a), packed(core, transposed(b)), { accumulate: true }),
        gemm(noise(530, 530), transposed(a), plain(b), { bias: noise(1, 530) }),
      ].map((out) => out.view(Math.max(0, out.size - 1e6), 1, Math.min(1e6, out.size)));
    }),
  'a wide LSTM': lstmCase(
    75,
    2,
    range(19).map((clip) => 1 + ((7 * clip) % 20)),
  ),
};

const CASES: Record<string, Case> = {
  'a product with overlapping rows, into some columns': ({ noise, integers }) => {
    const x = noise(100, 10);
    const rowStarts = integers(range(70).map((row) => 10 * (69 - row)));
    const left = { ...plain(x), rows: 70, columns: 300, rowStarts };
    return [gemm(noise(70, 90), left, plain(noise(300, 67)), { bias: noise(1, 90), firstColumn: 20 })];
  },
  'pointwise operations': ({ noise, run }) => {
    const row = () => noise(1, 301, 6);
    return [
      activate(row(), row(), 'gelu'),
      activate(row(), row(), 'relu'),
      affine(noise(3, 50), noise(3, 50), { gain: noise(1, 50), bias: noise(1, 50) }, noise(1, 50)),
      combine(row(), 'times', row(), row()),
      ...run('reluBackward', row(), row(), row(), 301),
      ...run('dropout', row(), row(), 301, 0xfedcba98, 0.6 * 2 ** 32, 2.5),
    ];
  },
  'picks and sums of rows': ({ core, noise, integers, run }) => {
    const [x, terms] = [noise(300, 131), core.empty(1, 6)];
    [5, 299, 0].forEach((row, term) =>
      terms.write(Int32Array.of(row), 2 * term).write(Float32Array.of(term - 0.4), 2 * term + 1),
    );
    const heads = integers([0, 1, 2, 0, 2, 0, 3]);
    return [
      gatherRows(x, integers([4, -1, 299]), 1, 130),
      ...[3, 300].map((rows) => run('sumRows', noise(1, 131), x, rows, 131)[0]),
      ...[0, noise(2, 131)].map(
        (masks) => run('blendRows', noise(3, 131), x, heads, terms, masks, 3, 131)[0],
      ),
    ];
  },
  'softmax and cross-entropy': ({ noise, integers, run }) => [
    ...run('softmax', noise(1, 200), noise(1, 200, 5), 200),
    ...run('softmaxBackward', noise(1, 200), noise(1, 200), noise(1, 200), 200),
    ...run('logSoftmaxRows', noise(3, 200), noise(3, 200, 100), 3, 200),
    ...[
      [3, 200],
      [1030, 3],
    ].flatMap(([rows, classes]) => {
      const labels = integers(range(2 * rows).map((i) => (37 * i) % classes));
      const [grad, logits] = range(2).map(() => noise(rows, classes + 1, 4));
      return run(
        'crossEntropy',
        noise(1, 1),
        grad,
        logits,
        classes + 1,
        labels,
        2,
        rows,
        classes,
        9,
        2,
      ).slice(0, 2);
    }),
  ],
  'the other losses': ({ core, random, noise, integers, run }) => [
    ...run('addTotal', noise(1, 1), noise(1, 300), 300),
    ...run('squaredError', noise(1, 1), noise(1, 300), noise(1, 300), noise(1, 300), 300),
    ...[1, 2, 3, 4].flatMap((tracks) => {
      const labels = core.from(random.uniform(200 * tracks, 1).map((value) => Number(value > 0)));
      const [grad, logits] = range(2).map(() => noise(200, tracks, 8));
      const clips = [integers([0, 150, 151, 200]), 3];
      return run('permutedBinaryEntropy', noise(1, 3), grad, logits, labels, ...clips, tracks, 0.1).slice(
        0,
        2,
      );
    }),
  ],
  pooling: ({ noise, integers, run }) => {
    const x = noise(12, 140).write(new Float32Array(280).fill(0.5));
    const [out, clips] = [noise(2, 280), [integers([0, 2, 12]), 2, 140]];
    return [
      run('statistics', out, x, ...clips)[0],
      run('statisticsBackward', noise(12, 140), noise(2, 280), out, x, ...clips)[0],
      ...run('normaliseRows', noise(12, 140), x, 12, 140, 30),
      ...run('normaliseRowsBackward', noise(12, 140), noise(12, 140), x, 12, 140, 30),
    ];
  },
  'the mix of 16-bit states': ({ core, random, noise, integers, run }) => {
    const [layers, width, padded] = [5, 131, 136];
    const frame = () => [
      core.from(new Int32Array(Int16Array.from(random.uniform(layers * padded, 32_767)).buffer)).address,
      noise(1, layers).address,
    ];
    const rows = [integers([...frame(), 0, 0, ...frame()]), 3, layers, width];
    return [
      run('mixStates', noise(3, width), ...rows, noise(1, layers))[0],
      run('mixStatesBackward', noise(3, layers), ...rows, noise(3, width))[0],
    ];
  },
  'CTC with long, repeated, empty and impossible targets': ({ core, noise, integers, run }) => {
    const targets = [range(140).map((u) => 1 + ((u * u) % 5)), [2, 2, 3], [], [1, 1], [4]];
    const lengths = [230, 4, 3, 2, 1];
    const sizes = targets.map(({ length }) => (length + 4) & ~3);
    const parts = firstRows(sizes.map((size, clip) => 2 * size * (lengths[clip] + 2)));
    const [rows, starts] = [firstRows(lengths), firstRows(sizes)];
    const table = targets.flatMap(({ length }, i) => [rows[i], lengths[i], starts[i], length, parts[i]]);
    const ids = targets.flatMap((tokens, clip) => range(sizes[clip]).map((u) => tokens[u] ?? 0));
    const [scores] = run('logSoftmaxRows', noise(240, 6), noise(240, 6, 2), 240, 6);
    const tables = [integers(table), 5, integers(ids), core.empty(1, parts[5])];
    const [losses, grad] = run('ctc', noise(1, 5), noise(240, 6), scores, 6, ...tables, 0.5, 0);
    return [losses, grad];
  },
  'an LSTM in one direction': lstmCase(5, 1, [2, 4]),
  'an LSTM in two directions': lstmCase(21, 2, [...range(18).map((clip) => 1 + (clip % 3)), 6]),
  ...(hasRealGpu && LARGE_CASES),
  'Adam, which skips a gradient that is not finite': ({ core, noise, run }) => {
    const [values, means, squares] = [noise(1, 400), core.zeros(1, 400), core.zeros(1, 400)];
    const [state, sums] = [core.zeros(1, 4), noise(1, 3)];
    for (const first of [0, NaN, 50, Infinity, 0]) {
      const grads = noise(1, 400, 0.01).write(Float32Array.of(first));
      run('sumSquares', sums, grads, 400, 3);
      run('adamPrepare', state, sums, 3, 0.1, 1);
      run('adamUpdate', values, grads, means, squares, 400, state, 0.99);
    }
    return [values, means, squares, state];
  },
};

test('each kernel takes the arguments of its WASM namesake', () => {
  const declarations = readFileSync(new URL('../wasm/generated/kernels.ts', import.meta.url), 'utf8');
  for (const [name, { fields }] of Object.entries(kernels)) {
    const list = new RegExp(` ${name}\\((.*)\\)`).exec(declarations)![1];
    expect(Object.keys(fields), name).toEqual(list.match(/\w+(?=:)/g)!.slice(2));
  }
});

describe.skipIf(!hasWebGpu)('WGSL gives what WASM gives, and the same bits each time', () => {
  let wasm: Core, gpu: Core;
  beforeAll(async () => {
    [wasm, gpu] = await Promise.all([Core.create(), Core.createOnGpu(gpuHost)]);
  });
  afterAll(() => gpu.dispose());

  test('for a row of a product, whatever rows come with it', async () => {
    const [few, many] = await gpu.tidy(() => {
      const { noise } = toolsOn(gpu);
      const [a, b, bias] = [noise(70, 600), noise(600, 30), noise(1, 30)];
      return Promise.all(
        [2, 70].map((rows) => gemm(noise(rows, 30), { ...plain(a), rows }, plain(b), { bias }).fetch()),
      );
    });
    expect(few).toEqual(many.subarray(0, few.length));
  });

  test.each(Object.entries(CASES))('for %s', async (_name, compute) => {
    const [expected, first, second] = await Promise.all(
      [wasm, gpu, gpu].map((core) =>
        core.tidy(() => Promise.all(compute(toolsOn(core)).map((x) => x.fetch()))),
      ),
    );
    expected.forEach((values, index) => expectClose(first[index], values, 1e-4, `result ${index}`));
    first.forEach((values, index) => expectClose(second[index], values, 0, `result ${index} again`));
  });
});
