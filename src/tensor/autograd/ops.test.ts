/** The cases are those of scripts/fixtures/tape-ops.py. */
import { afterAll, describe, expect, test } from 'vitest';
import reference from '../../../fixtures/tensor/tape.json' with { type: 'json' };
import { expectClose } from '../../../testing/close.ts';
import { CORES } from '../../../testing/cores.ts';
import { formula, sampled } from '../../../testing/frame-heads.ts';
import { range, sum } from '../../base/collections.ts';
import type { Core } from '../core/core.ts';
import { addScaled } from '../core/pointwise.ts';
import type { Tensor } from '../core/tensor.ts';
import { Adam } from './adam.ts';
import { attention, attentivePool, sinusoids, xlAttention } from './attention.ts';
import { addPositions, clipAffine, meanOverTime, pickRows } from './clips.ts';
import { conv1d, conv2d, transposedConv1d } from './conv.ts';
import { columns, concatenate, transposeEachRow } from './layout.ts';
import { smoothedCrossEntropy } from './losses.ts';
import { batchNorm, groupNorm, layerNorm } from './norms.ts';
import { linear } from './ops.ts';
import { negativeSiSdr, signalError } from './signal-losses.ts';
import { Tape } from './tape.ts';
import { activate, scale, times, weightedSum } from './values.ts';

const [LENGTHS, ROWS] = [[19, 5, 9], 33];
const CLIP_OF_ROW = LENGTHS.flatMap((length, clip) => Array<number>(length).fill(clip));

function glu(tape: Tape, x: Tensor): Tensor {
  const half = x.columns / 2;
  return times(tape, columns(tape, x, 0, half), activate(tape, columns(tape, x, half, half), 'sigmoid'));
}

type Scored = readonly [output: Tensor, grad: Tensor];

/** One output and gradient to go back from, which stand for those of several losses. */
function jointly(tape: Tape, ...parts: Scored[]): Scored {
  const outputs = parts.map(([output]) => output);
  const joint = tape.record(outputs[0].core.zeros(1, 1), outputs, (_, pass) => {
    for (const [output, grad] of parts) pass(output, (to) => addScaled(to, undefined, grad));
  });
  return [joint, joint];
}

function toolsOn(core: Core) {
  const [tape, inputs] = [new Tape(), new Map<string, Tensor>()];
  const fixed = (name: string, rows: number, columns: number, bound = 1) =>
    core.from(formula(rows * columns, name, bound), columns);
  function t(name: string, rows: number, columns: number) {
    if (!inputs.has(name))
      inputs.set(name, Object.assign(fixed(name, rows, columns, 2), { needsGrad: true }));
    return inputs.get(name)!;
  }
  const clips = (width: number, lengths = LENGTHS, name = 'x') => ({
    tensor: t(name, sum(lengths), width),
    lengths,
  });
  const scaling = (width: number) => ({ gain: t('w', 1, width), bias: t('b', 1, width) });
  const qkv = (queries = LENGTHS, keys = LENGTHS) =>
    [tape, clips(10, queries, 'q'), clips(10, keys, 'k'), t('v', sum(keys), 10)] as const;
  return { core, tape, inputs, fixed, t, clips, scaling, qkv, loss: core.zeros(1, 1) };
}

const dropout = { rate: 0.25, seed: 7 };
/** A loss gives its output and the gradient of that. */
const CASES: Record<string, (tools: ReturnType<typeof toolsOn>) => Tensor | readonly [Tensor, Tensor]> = {
  activations: ({ tape, t }) => {
    const kinds = ['gelu', 'relu', 'tanh', 'sigmoid', 'swish', 'logCompress'] as const;
    return concatenate(
      tape,
      kinds.map((kind) => activate(tape, scale(tape, t('x', ROWS, 5), 3), kind)),
    );
  },
  'GLU and a weighted sum': ({ tape, t }) =>
    glu(tape, weightedSum(tape, [t('x', ROWS, 10), t('y', ROWS, 10)], t('w', 1, 2))),
  'a row for each clip': ({ tape, t, clips }) => {
    const x = addPositions(
      tape,
      { tensor: clipAffine(tape, clips(70), t('w', 3, 70)), lengths: LENGTHS },
      t('b', 19, 70),
    );
    return meanOverTime(tape, {
      tensor: times(tape, x, pickRows(tape, t('v', 3, 70), CLIP_OF_ROW)),
      lengths: LENGTHS,
    });
  },
  layerNorm: ({ tape, t, scaling }) => layerNorm(tape, t('x', ROWS, 131), scaling(131)),
  groupNorm: ({ tape, clips, scaling }) => groupNorm(tape, clips(6), 2, scaling(6)),
  'batchNorm, training and then not': ({ core, tape, t, scaling }) => {
    const values = {
      ...scaling(6),
      mean: core.zeros(1, 6),
      variance: core.from(new Float32Array(6).fill(1)),
    };
    return concatenate(
      tape,
      [true, false].map((training) => batchNorm(tape, t('x', ROWS, 6), values, training)),
    );
  },
  conv1d: ({ tape, t, clips }) =>
    conv1d(tape, clips(6), t('w', 10, 15), t('b', 1, 10), { stride: 2, groups: 2, padding: [2, 1] }).tensor,
  'depthwise conv1d': ({ tape, t, clips }) =>
    conv1d(tape, clips(6, [300, 3]), t('w', 6, 15), t('b', 1, 6), { groups: 6, padding: [9, 5] }).tensor,
  conv2d: ({ tape, t, clips }) => {
    const first = conv2d(tape, clips(12, [19, 8]), t('w', 5, 9), t('b', 1, 5), { stride: 2 });
    return transposeEachRow(tape, conv2d(tape, first, t('v', 6, 45)).tensor, 6);
  },
  'transposed conv1d': ({ tape, t, clips }) =>
    transposedConv1d(tape, clips(6), t('w', 6, 14), t('b', 1, 2), { stride: 3, channels: 2, padding: 2 })
      .tensor,
  'attention with dropout': ({ qkv }) => attention(...qkv(), { heads: 2, dropout }),
  'causal attention': ({ qkv }) => attention(...qkv([19, 2], [19, 7]), { heads: 2, causal: true }),
  'cross attention over many keys': ({ qkv }) => attention(...qkv([3, 70], [520, 4]), { heads: 2, dropout }),
  'Transformer-XL attention': ({ core, tape, t, qkv }) => {
    const positions = linear(
      tape,
      core.from(
        sinusoids(
          range(37).map((row) => 18 - row),
          10,
        ),
        10,
      ),
      t('w', 10, 10),
    );
    return xlAttention(...qkv(), {
      heads: 2,
      positions,
      contentBias: t('u', 1, 10),
      positionBias: t('b', 1, 10),
    });
  },
  'attentive pooling': ({ tape, t, clips }) => attentivePool(tape, clips(3), t('v', ROWS, 5)),
  'smoothed cross-entropy': ({ loss, t }) => {
    const [x, labels] = [t('x', ROWS, 5), range(ROWS).map((row) => (row % 6) - 1)];
    return [
      x,
      smoothedCrossEntropy(loss, x, labels, { smoothing: 0.1, classWeights: [0.1, 0.9, 2, 1, 0.5] }),
    ];
  },
  'two errors jointly': ({ tape, loss, clips, fixed }) => {
    const [x, y] = [clips(10), fixed('y', ROWS, 10)];
    const squared = signalError(loss, x, y, 'squared', { sources: 2, meanOver: 'clips' });
    return jointly(tape, [x.tensor, signalError(loss, x, y, 'absolute')], [x.tensor, squared]);
  },
  'SI-SDR': ({ loss, clips, fixed }) => [clips(3).tensor, negativeSiSdr(loss, clips(3), fixed('y', ROWS, 3))],
};

describe.each(CORES)('on $name', async ({ create }) => {
  const core = await create();
  afterAll(() => core.dispose());

  test.each(Object.entries(reference.ops))('%s: PyTorch’s values and gradients', async (name, expected) => {
    const fetched = core.tidy(() => {
      const tools = toolsOn(core);
      const result = CASES[name](tools);
      const [out, grad] =
        'core' in result
          ? [result, tools.fixed('grad', result.rows, result.columns)]
          : jointly(tools.tape, result);
      const grads = new Map(
        [...tools.inputs.values()].map((x) => [x, tools.fixed('stale', x.rows, x.columns)]),
      );
      tools.tape.backward(out, grad, grads);
      const named = [...tools.inputs].map(([key, x]) => [key, grads.get(x)!.fetch()] as const);
      return new Map([['out', ('core' in result ? out : tools.loss).fetch()], ...named]);
    });
    for (const [key, values] of Object.entries(expected))
      expectClose(sampled(await fetched.get(key)!, 47), values, 1e-4, key);
  });

  test.each(['penalty', 'decay'] as const)(
    'Adam follows a schedule with a %s, and leaves what is not trained',
    async (kind) => {
      const [x, kept] = await core.tidy(() => {
        const initial = {
          kept: { values: Float32Array.of(3), columns: 1, trained: false },
          x: { values: formula(21, 'x'), columns: 21 },
        };
        const adam =
          kind === 'decay'
            ? new Adam(core, initial, 0.1, 1, 0.3)
            : new Adam(core, initial, 0.1, 1, 0, { penalty: 0.3 });
        [0, 0.5, 1, 0.25].forEach((factor, step) => {
          const tape = new Tape();
          adam.accumulate(tape, scale(tape, adam.parameters.x, 1), core.from(formula(21, `grad${step}`)));
          adam.update(factor);
        });
        return Promise.all([adam.parameters.x.fetch(), adam.parameters.kept.fetch()]);
      });
      expectClose(x, reference.adam[kind], 1e-5);
      expect([...kept]).toEqual([3]);
    },
  );
});
