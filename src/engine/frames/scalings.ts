/**
 * Log energies lie far from zero, where they saturate an LSTM and make every enrolment's embedding alike. A Transformer's
 * states may be so small that a narrow LSTM hardly hears them. So `quick` measures them, and the head standardises them.
 */
import { range } from '../../base/collections.ts';
import { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { scalingValues, type Scaling, type Scalings } from '../../heads/scaling.ts';
import { layerOf } from '../../heads/states.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Context, Setup } from '../method.ts';

const MEASURED_CLIPS = 64;
/** Keeps a feature that hardly varies from being blown up. */
const LEAST_VARIANCE = 1e-4;
/** At 1, the short schedule's high rates shake the embedding so much that the head is slow to heed it. */
const ENROLMENT_DEVIATION = 0.1;

/** A head starts with equal layer weights. */
function meanOfLayers(states: RoundedStates, width: number): Float32Array {
  const layers = states.scales.length / states.frames;
  const mean = new Float32Array(states.frames * width);
  for (const layer of range(layers)) {
    const { data } = layerOf(states, layer, width);
    for (let at = 0; at < data.length; at++) mean[at] += data[at] / layers;
  }
  return mean;
}

/** Where the upstream trains too, they are those of its frozen layers, and there are none if it has no such layer. */
export async function measureScalings(
  { cache, job }: Context<RoundedStates>,
  train: readonly Excerpt[],
  width: number,
): Promise<Partial<Scalings>> {
  const clips = new Random('scaling').shuffled(train).slice(0, MEASURED_CLIPS);
  const enrolments = clips.flatMap(({ enrolment }) => enrolment ?? []);
  const stage = new Stage(job, 'Measuring features', clips.length + enrolments.length, 'clips');

  async function scalingOf(excerpts: Excerpt[], deviation: number): Promise<Scaling | undefined> {
    const [sums, squares] = range(2).map(() => new Float64Array(width));
    let count = 0;
    for (const excerpt of excerpts) {
      const [states] = await cache.read([excerpt], stage);
      if (states.scales.length === 0) return undefined;
      const data = meanOfLayers(states, width);
      count += states.frames;
      for (let at = 0; at < data.length; at++) {
        sums[at % width] += data[at];
        squares[at % width] += data[at] ** 2;
      }
      await stage.advance(1);
    }
    if (count === 0) return undefined;
    const gain = Float32Array.from(
      squares,
      (square, at) => deviation * (square / count - (sums[at] / count) ** 2 + LEAST_VARIANCE) ** -0.5,
    );
    return { gain, shift: gain.map((own, at) => (-own * sums[at]) / count) };
  }

  return {
    mixture: await scalingOf(clips, 1),
    // Enrolments are clean, so they may lie far from noisy mixtures.
    enrolment: await scalingOf(enrolments, ENROLMENT_DEVIATION),
  };
}

/** For a setup whose heads have a gain and a shift for each feature. */
export function standardised(
  setup: Setup<RoundedStates>,
  train: readonly Excerpt[],
  width: number,
): typeof setup {
  return {
    ...setup,
    settings: [setup.settings, 'standardised'],
    execute: async (context) =>
      setup.execute({ ...context, measured: scalingValues(await measureScalings(context, train, width)) }),
  };
}
