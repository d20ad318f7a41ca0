/** A run on means, put together again from its list of clips. */
import { defined, mean, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { memoryFile } from '../../base/files.ts';
import { formatCount } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { SPLITS, type Clip } from '../../datasets/manifest.ts';
import type { Store } from '../../store/store.ts';
import { findTask } from '../../tasks/registry.ts';
import type { ThreadHost } from '../../tensor/wasm/host.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { MeanSource } from '../pooled/feature-table.ts';
import type { Outputs } from '../pooled/question.ts';
import { scoresOf } from '../pooled/scores.ts';
import { pooledPart, trainParts, type PooledRun } from '../pooled/train.ts';
import type { Recipe } from '../recipe.ts';
import type { Metric, SweepRun } from '../result.ts';
import { trainingOf } from '../training/setups.ts';
import { questionOf } from './mixer.ts';
import { LISTED_PER_SPLIT } from './roster.ts';
import { featuresGone, type Head, type Specimen } from './specimen.ts';

/** Of all learning rates and folds: a minute or two. */
const MOST_HEAD_STEPS = 200_000;

/** Training that is over in seconds is not resumed, and must leave nothing that could pass for a result. */
const NOWHERE: Store = {
  get: async (_, keys) => keys.map(() => undefined),
  put: async () => undefined,
  keys: async () => [],
  delete: async () => undefined,
  freeBytes: async () => undefined,
};

export interface Rerun extends PooledRun {
  balanced: boolean;
  /** In the roster. */
  placeOf(excerpt: Excerpt): number;
}

export interface Retraining extends Pick<PooledRun, 'muted' | 'pauseMs'> {
  /** In place of the result's own settings. Layers are not probed unless this says so. */
  settings?: Partial<Pick<Recipe, 'lr' | 'steps' | 'probeLayers'>>;
}

export interface Retrained {
  /** The mean over the folds, at the steps that dev chose. */
  dev: number;
  /** Absent where test has no labels. */
  test?: Metric;
  chance?: number;
  chosen: SweepRun[];
  layerWeights: number[];
  layerScores: number[];
  heads: Head[];
}

export function rerunOf(
  { result, roster }: Specimen,
  outputs: Outputs,
  settings?: Retraining['settings'],
): Rerun {
  const { hiddenTest, parts } = defined(roster.pooled);
  const excerpts = roster.clips.map(({ id, labels: values }): Excerpt => {
    const labels = new Map(
      values.flatMap((value, at) => (value === null ? [] : [[roster.columns[at], value]])),
    );
    return {
      id,
      clip: { id, audio: memoryFile(id, new Uint8Array()), labels, speaker: labels.get('speaker') },
    };
  });
  const places = new Map(excerpts.map(({ clip }, place) => [clip, place]));
  const samplesOf = (clip: Clip) => roster.clips[defined(places.get(clip))].samples;
  const task = findTask(result.task.id);
  const recipe = { ...result.recipe, probeLayers: false, ...settings };
  const [question, balanced] = [questionOf(outputs), task.balanced ?? false];
  return {
    question,
    hiddenTest,
    balanced,
    tableRows: excerpts.length,
    placeOf: ({ clip }) => defined(places.get(clip)),
    parts: parts.map((part) => {
      const [train, dev, test] = SPLITS.map((split) => part[split].clips.map((place) => excerpts[place]));
      const own = { fold: part.fold, share: 1, train, dev, test };
      const training = trainingOf(own, task, recipe, result.upstream, samplesOf);
      return pooledPart(training, result.upstream, question, balanced, samplesOf);
    }),
  };
}

/** Why the head cannot be trained again on the spot, if it cannot. */
export function retrainingObstacle({ roster }: Specimen, { parts }: Rerun): string | undefined {
  if (
    defined(roster.pooled).parts.some((part) =>
      SPLITS.some((split) => part[split].clips.length < part[split].of),
    )
  )
    return `Retraining is offered where no split has over ${formatCount(LISTED_PER_SPLIT)} clips, and no crops are drawn anew.`;
  if (sum(parts.map(({ training }) => training.headSteps)) > MOST_HEAD_STEPS)
    return `Retraining is offered for schedules of up to ${formatCount(MOST_HEAD_STEPS)} steps in all.`;
  return undefined;
}

/** With the run's own trainer, splits and seed, so with nothing changed it gives the result's score. */
export async function retrain(
  specimen: Specimen,
  outputs: Outputs,
  { settings, muted = [], pauseMs }: Retraining,
  threads: ThreadHost,
  job: Job,
): Promise<Retrained> {
  const { result, roster } = specimen;
  const run = { ...rerunOf(specimen, outputs, settings), muted, pauseMs };
  const obstacle = retrainingObstacle(specimen, run);
  if (obstacle) throw new InputError(obstacle);
  if (result.upstream.layers.every((_, layer) => muted.includes(layer)))
    throw new InputError('Every layer is muted. Leave at least one to train on.');
  const cache: MeanSource = {
    upstream: { card: result.upstream },
    async read(excerpts) {
      const means = await specimen.means(excerpts.map((excerpt) => roster.clips[run.placeOf(excerpt)]));
      if (means.includes(undefined)) throw featuresGone(result);
      return means.map(defined);
    },
  };
  const scored = await trainParts(run, { id: result.id, platform: { store: NOWHERE, threads }, cache, job });
  const { metrics, sweep, chance, layerWeights, layerScores } = scoresOf(
    scored,
    run,
    result.recipe.seed,
    run.balanced,
  );
  const chosen = sweep.filter((one) => one.chosen);
  return {
    dev: mean(chosen.map(({ dev }) => dev)),
    test: run.hiddenTest ? undefined : Object.values(metrics)[0],
    chance,
    chosen,
    layerWeights,
    layerScores,
    heads: scored.map(({ head }) => ({ about: outputs, tensors: head })),
  };
}
