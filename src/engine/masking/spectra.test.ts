import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { inScope, QUICK_CORES } from '../../../testing/cores.ts';
import { formula } from '../../../testing/frame-heads.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { range } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { maskHead } from '../../heads/masking.ts';
import { loadStates, roundStates } from '../../heads/states.ts';
import { applyMasks, binsOf, maskRecipe, maskTarget, removeEndClick } from './spectra.ts';

const reference = JSON.parse(readFileSync(fixturePath('heads/masking.json'), 'utf8'));
const { stride, layers, featureWidth: width } = reference;

const clips = (reference.samples as number[]).map((samples, clip) => {
  const voices = range(2).map((voice) =>
    formula(samples, `clip${clip}voice${voice}`, 0.1 * (1 + ((clip + voice) % 2))),
  );
  const frames = Math.floor((samples - 400) / stride) + 1;
  const states = range(layers).map((layer) => ({
    data: formula(frames * width, `clip${clip}layer${layer}`),
    frames,
    width,
  }));
  return {
    samples,
    frames,
    voices,
    input: voices[0].map((value, i) => value + voices[1][i]),
    states: roundStates(states),
  };
});
const soundSamples = (wave: Float32Array) => wave.findLastIndex((sample) => sample !== 0) + 1;

describe.each(QUICK_CORES)('on $name', async ({ create }) => {
  const core = await create();
  afterAll(() => core.dispose());

  test.each<any>(reference.cases)(
    'version $version with $sources sources follows s3prl from waves to losses and back to a wave',
    { timeout: 120_000 },
    (expected) =>
      inScope(core, async (make) => {
        const recipe = { ...maskRecipe(expected.sources, expected.version, stride), dropout: 0 };
        const setup = { ...reference, outputs: recipe.sources * binsOf(recipe), random: new Random(0) };
        const head = make(() => maskHead(core, setup, recipe));
        for (const [name, tensor] of Object.entries(head.parameters).slice(1))
          tensor.write(formula(tensor.size, name, 0.5));
        const spans = make(() =>
          clips.map((clip) => ({ ...clip, states: loadStates(core, clip.states), start: 0 })),
        );
        const targets = clips.map(({ input, voices }) => ({
          ...maskTarget(input, voices.slice(0, recipe.sources), recipe),
          first: 0,
        }));
        const losses = make(() => core.zeros(1, expected.losses.length));
        const lastingBytes = core.usedBytes;
        for (const step of range(losses.size)) {
          head.accumulate(spans, targets, 1, new Random(0), losses.view(step, 1, 1));
          head.update();
        }
        expectClose(
          (await losses.fetch()).map((loss, step) => loss / expected.losses[step]),
          expected.losses.map(() => 1),
          1e-4,
        );
        expectClose(await head.layerWeights(), expected.layerWeights, 1e-4);
        const wave = applyMasks((await head.infer(spans))[1], clips[1].input, recipe).at(-1)!;
        expectClose(
          wave.filter((_, i) => i % 25 === 0),
          expected.wave,
          1e-3,
        );
        expect([soundSamples(wave), core.usedBytes]).toEqual([expected.soundSamples, lastingBytes]);
      }),
  );
});

test.each<any>(reference.clicks)(
  'a click at $click of $samples before $silent of silence goes as in s3prl',
  (expected) => {
    const wave = formula(expected.samples, 'click', 0.1);
    [wave[0], wave[expected.click]] = [0.2, 0.5];
    expect(soundSamples(removeEndClick(wave.fill(0, expected.samples - expected.silent)))).toBe(
      expected.soundSamples,
    );
  },
);

test.each([160, 320, 640])('masks of one give the input back at a stride of %i', (own) => {
  const { input } = clips[0];
  for (const recipe of [maskRecipe(1, '1', own), maskRecipe(1, '2', own)]) {
    const [frames, bins] = [1 + Math.floor(input.length / recipe.hop), binsOf(recipe)];
    const [output] = applyMasks(
      { data: new Float32Array(frames * bins).fill(1), frames, width: bins },
      input,
      recipe,
    );
    expectClose(output.subarray(0, -512), input.subarray(0, -512), 1e-5);
  }
});
