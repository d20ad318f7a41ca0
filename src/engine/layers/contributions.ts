/** Works out what a head makes of each layer of each scored clip. */
import { chunks, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { Stage, type Job } from '../../base/job.ts';
import { softmax } from '../../metrics/softmax.ts';
import type { Tensors } from '../../store/record.ts';
import { Core } from '../../tensor/core/core.ts';
import { gemm, plain, transposed } from '../../tensor/core/gemm.ts';
import type { Example } from '../pooled/examples.ts';
import type { Contributions, MixedFold, Mixer } from './mixer.ts';
import { rerunOf, retrainingObstacle } from './rerun.ts';
import { featuresGone, missing, type Head, type Specimen } from './specimen.ts';

/** Clips × layers × outputs. Each move of a weight reads them all, so this bounds the time to answer. */
const MOST_VALUES = 12e6;
const CLIPS_AT_ONCE = 128;

/** A head's two linear maps as one: [outputs, width], and a bias. */
function joined(core: Core, tensors: Tensors) {
  return core.tidy(() => {
    const of = (name: string) => core.from(tensors[name].data, tensors[name].shape[1]);
    const [first, second] = [of('projectorWeight'), of('classifierWeight')];
    const weight = gemm(core.empty(second.rows, first.columns), plain(second), plain(first));
    const bias = gemm(core.empty(1, second.rows), plain(of('projectorBias')), transposed(second), {
      bias: of('classifierBias'),
    });
    return { weight: weight.read(), bias: bias.read() };
  });
}

/** One for each fold. */
export async function headsOf(specimen: Specimen): Promise<Head[]> {
  const { result, roster } = specimen;
  if (!roster.pooled)
    throw new InputError(
      'This task reads every frame, so its score cannot follow the weights at once. Weights can be moved for tasks with one answer per clip.',
    );
  const heads = await Promise.all(roster.pooled.parts.map(({ fold = 1 }) => specimen.head(fold)));
  if (heads.includes(undefined)) throw missing(result, 'its head is not stored');
  return heads.filter((head) => head !== undefined);
}

export interface OpenedMixer extends Mixer {
  /** Why retraining is not offered, if it is not. */
  obstacle?: string;
}

export async function openMixer(specimen: Specimen, heads: Head[], job: Job): Promise<OpenedMixer> {
  const { result, roster } = specimen;
  const { width, layers } = result.upstream;
  const outputs = heads[0].about;
  const run = rerunOf(specimen, outputs);
  const valuesPerClip = layers.length * sum(run.question.head.slotSizes);
  const mostClips = Math.ceil(MOST_VALUES / valuesPerClip / (2 * heads.length));
  const sampleOf = (examples: Example[]) =>
    examples.toSorted((a, b) => run.placeOf(a.excerpt) - run.placeOf(b.excerpt)).slice(0, mostClips);
  const samples = run.parts.map(({ examples }) =>
    [examples.dev, run.hiddenTest ? [] : examples.test].map(sampleOf),
  );
  const stage = new Stage(job, 'Reading features', sum(samples.flat().map(({ length }) => length)), 'clips');
  const core = await Core.create();

  async function contributionsOf(examples: Example[], weight: Float32Array, of = 0): Promise<Contributions> {
    const answers: Contributions['answers'] = [];
    const values = new Float32Array(examples.length * valuesPerClip);
    for (const batch of chunks(examples, CLIPS_AT_ONCE)) {
      const means = await specimen.means(batch.map(({ excerpt }) => roster.clips[run.placeOf(excerpt)]));
      const found = means.filter((own) => own !== undefined);
      if (found.length > 0) {
        core.tidy(() => {
          const [x, map] = [core.empty(found.length * layers.length, width), core.from(weight, width)];
          found.forEach((own, row) => x.write(own, row * own.length));
          const product = gemm(core.empty(x.rows, map.rows), plain(x), transposed(map));
          values.set(product.read(), answers.length * valuesPerClip);
        });
      }
      answers.push(
        ...batch
          .filter((_, row) => means[row])
          .map(({ expected, weight, set }) => ({ expected, weight, set })),
      );
      await stage.advance(batch.length);
    }
    if (answers.length === 0 && examples.length > 0) throw featuresGone(result);
    return { answers, values, of };
  }

  try {
    const folds: MixedFold[] = [];
    for (const [index, { tensors }] of heads.entries()) {
      const { weight, bias } = joined(core, tensors);
      const logits = [...tensors.layerLogits.data];
      const part = roster.pooled?.parts[index];
      folds.push({
        layerWeights: softmax(logits),
        bias,
        dev: await contributionsOf(samples[index][0], weight, part?.dev.of),
        test: await contributionsOf(samples[index][1], weight, part?.test.of),
      });
    }
    return { outputs, folds, obstacle: retrainingObstacle(specimen, run) };
  } finally {
    core.dispose();
  }
}
