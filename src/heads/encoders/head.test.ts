import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { inScope, QUICK_CORES } from '../../../testing/cores.ts';
import { Draws, formula, sampled, wholeNumbers } from '../../../testing/frame-heads.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { range } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { loadStates, roundStates } from '../states.ts';
import { charactersCost, charactersHead, framesOut } from './head.ts';

/** From scripts/fixtures/encoder-heads.py. */
const { cases, official } = JSON.parse(readFileSync(fixturePath('heads/encoders.json'), 'utf8'));
const FRAMES = 61;

describe.each(QUICK_CORES)('on $name', async ({ create }) => {
  const core = await create();
  afterAll(() => core.dispose());

  test.each<any>(cases)(
    'the $encoder head, $width wide, gives the reference’s values, gradients and losses',
    { timeout: 120_000 },
    (expected) =>
      inScope(core, async (make) => {
        const { layers, featureWidth: width, outputs } = expected;
        const head = make(() => charactersHead(expected, core, { ...expected, random: new Random(0) }));
        expect(Object.keys(head.parameters).sort()).toEqual(Object.keys(expected.afterOneStep).sort());
        for (const [name, tensor] of Object.entries(head.parameters).slice(1)) {
          const values = formula(tensor.size, name, name.endsWith('Weight') ? tensor.columns ** -0.5 : 0.3);
          tensor.write(/(Gain|Variance)$/.test(name) ? values.map((value) => value + 1) : values);
        }
        const spans = range(3).map((clip) => {
          const data = (layer: number) => formula(FRAMES * width, `clip${clip}layer${layer}`);
          const rounded = roundStates(range(layers).map((at) => ({ data: data(at), frames: FRAMES, width })));
          return { states: make(() => loadStates(core, rounded)), start: 0, frames: FRAMES };
        });
        const losses = make(() => core.zeros(1, expected.losses.length));
        const lastingBytes = core.usedBytes;

        const lengths = [7, 30, 1];
        const inferred = await head.infer(lengths.map((frames, clip) => ({ ...spans[clip], frames })));
        expected.inferred.forEach((values: number[], clip: number) =>
          expectClose(inferred[clip].data, values, 2e-5),
        );
        expect(inferred.map(({ frames }) => frames)).toEqual(
          lengths.map((frames) => framesOut(expected, frames)),
        );

        const targets = range(3).map((clip) =>
          wholeNumbers(8, `target${clip}`, outputs - 1).map((id) => id + 1),
        );
        const draws = new Draws();
        for (const step of range(losses.size)) {
          head.accumulate(spans, targets, 1, draws, losses.view(step, 1, 1));
          head.update();
          if (step > 0) continue;
          const state = await head.state.fetch();
          for (const [name, { address, size, needsGrad }] of Object.entries(head.parameters)) {
            const at = (address - head.state.address) / 4 + (needsGrad ? head.values.size : 0);
            const [found, wanted] = [sampled(state.slice(at, at + size), 6), expected.afterOneStep[name]];
            // A bias that a softmax or a batch norm cancels has only rounding for a gradient.
            if (/(Key|ConvTaps)Bias/.test(name)) expect(Math.hypot(...found), name).toBeLessThan(1e-6);
            else expectClose(found, wanted, 2e-3, name);
          }
        }
        expectClose(await losses.fetch(), expected.losses, 1e-4);
        expect(core.usedBytes).toBe(lastingBytes);
      }),
  );
});

test.each<any>(official)(
  'the $encoder head has ESPnet’s number of parameters',
  ({ encoder, width, parameters }) => {
    const cost = charactersCost({ encoder }, { layers: 1, featureWidth: 1024, width, outputs: 100 });
    expect(cost.parameters).toBe(parameters + 1);
  },
);
