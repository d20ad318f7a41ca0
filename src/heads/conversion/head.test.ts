import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { CORES, inScope } from '../../../testing/cores.ts';
import { formula } from '../../../testing/frame-heads.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { range } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import type { Core } from '../../tensor/core/core.ts';
import { wholeSpan } from '../frame-head.ts';
import { loadStates, roundStates } from '../states.ts';
import { conversionHead } from './head.ts';

const reference = JSON.parse(readFileSync(fixturePath('heads/conversion.json'), 'utf8'));
const { layers, featureWidth, outputs } = reference;
const voice = {
  mean: formula(outputs, 'mean'),
  deviation: formula(outputs, 'deviation', 0.5).map((value) => 1 + value),
};
const made = (frames: number, width: number, name: string, bound = 1) => ({
  data: formula(frames * width, name, bound),
  frames,
  width,
});

function lesson(core: Core, { stride, frames, names }: any, rate = 0) {
  const design = {
    stretch: [3 * stride, 512] as [number, number],
    dropout: { encoder: rate, prenet: rate, decoder: rate },
  };
  const head = conversionHead(core, { ...reference, random: new Random(0) }, design, voice);
  for (const name of names) head.parameters[name].write(formula(head.parameters[name].size, name, 0.5));
  const spans = (frames as number[]).map((count, clip) =>
    wholeSpan(
      loadStates(
        core,
        roundStates(range(layers).map((layer) => made(count, featureWidth, `clip${clip}layer${layer}`))),
      ),
    ),
  );
  return { head, spans, targets: spans.map((span, clip) => made(2 * span.frames, outputs, `mel${clip}`, 2)) };
}

// Compiling the shaders takes a software GPU longer than all the rest, so WebGPU is tested only on request.
const cores = CORES.filter(({ fullWidth }) => fullWidth || process.env.WORKBENCH_ALL_CORES);

describe.each(cores)('on $name', async ({ create, fullWidth }) => {
  const core = await create();
  afterAll(() => core.dispose());

  // A software GPU is slow at so many small calls, so it takes two steps of one case.
  test.each<any>(fullWidth ? reference.cases : [reference.cases[1]])(
    'follows s3prl at stride $stride on clips of $frames frames',
    { timeout: 120_000 },
    (expected) =>
      inScope(core, async (make) => {
        const { head, spans, targets } = make(() => lesson(core, expected));
        const losses = make(() => core.zeros(1, fullWidth ? expected.losses.length : 2));
        for (const step of range(losses.size)) {
          head.accumulate(spans, targets, 1, new Random(step), losses.view(step, 1, 1));
          head.update();
        }
        expectClose(await losses.fetch(), expected.losses.slice(0, losses.size));
        if (!fullWidth) return;
        expectClose(await head.layerWeights(), expected.layerWeights);
        (await head.infer(spans)).forEach(({ data }, clip) =>
          expectClose(data, expected.outputs[clip], 1e-3),
        );
      }),
  );

  test.runIf(fullWidth)(
    'with dropout, a step goes downhill, and an output does not depend on its batch',
    () =>
      inScope(core, async (make) => {
        const { head, spans, targets } = make(() => lesson(core, reference.cases[1], 0.3));
        const losses = make(() => core.zeros(1, 6));
        for (const step of range(losses.size)) {
          head.accumulate(spans, targets, 1, new Random(1), losses.view(step, 1, 1));
          head.update(0.1);
        }
        const inTurn = [...(await losses.fetch())];
        expect(inTurn).toEqual(inTurn.toSorted((a, b) => b - a));
        expectClose((await head.infer([spans[2]]))[0].data, (await head.infer(spans))[2].data, 1e-5);
      }),
  );
});
