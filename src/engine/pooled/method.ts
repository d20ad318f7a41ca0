/** Tasks that give one answer per clip, from its mean features. */
import { sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatBytes } from '../../base/format.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { forwardMacs, type UtteranceShape } from '../../heads/utterance.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import { describeSchedule } from '../../tasks/schedule.ts';
import type { Task } from '../../tasks/task.ts';
import type { ModelCard } from '../../upstreams/upstream.ts';
import {
  clipsOf,
  designOf,
  excerptsIn,
  inManifestOrder,
  mainParts,
  splitsOf,
  usableClips,
} from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { MEANS } from '../features/mean.ts';
import type { Cost, Method, RunRequest } from '../method.ts';
import { withoutUnseenClasses } from '../screen.ts';
import { spoofQuestion } from '../spoof/question.ts';
import { trainingOf } from '../training/setups.ts';
import { tunedPooled } from '../tuning/pooled.ts';
import { classesQuestion, ensureClassCount } from './classes.ts';
import { ROWS_AT_ONCE } from './feature-table.ts';
import { languagesQuestion } from './languages.ts';
import { numberColumn, numberFault, numberQuestion } from './number.ts';
import type { Question } from './question.ts';
import { scoresOf } from './scores.ts';
import { pooledPart, trainParts, type PooledRun } from './train.ts';

/** Features beyond this stay on disk, and are read as batches need them. */
const TABLE_BYTES = 1.5e9;
const MAX_HEADS_BYTES = 2e9;
/** The share of the matrix product's rate that training steps reach. */
const EFFICIENCY = 0.6;
/** Adam's update of one parameter, as multiply-adds of the same duration. */
const UPDATE_MACS = 12;

const parametersOf = ({ featureWidth, projection, slotSizes }: UtteranceShape) =>
  projection * (featureWidth + sum(slotSizes));

/** Refuses heads that would not fit. */
function costOf({ parts, tableRows }: PooledRun, card: ModelCard): Cost {
  const { shape, training } = parts[parts.length - 1];
  const heads = training.schedule.rates.length + training.probes;
  const headsBytes = 16 * parametersOf(shape) * heads;
  if (headsBytes > MAX_HEADS_BYTES) {
    throw new InputError(
      `width: the heads would need ${formatBytes(headsBytes)} of memory, and the limit is ${formatBytes(MAX_HEADS_BYTES)}. Use a smaller width or fewer learning rates.`,
    );
  }
  const { inTurn, joined } = forwardMacs(shape, training.schedule.batchSize);
  const stepMacs = (3 * Math.min(inTurn, joined) + UPDATE_MACS * parametersOf(shape)) / EFFICIENCY;
  const trainings = parts.map((part) => part.training);
  return {
    macs: (threads) =>
      sum(trainings.map(({ schedule }) => schedule.steps)) * Math.ceil(heads / threads) * threads * stepMacs,
    memoryBytes: headsBytes + tableRows * MEANS.bytes(card, 0),
    storedBytes: 4 * parametersOf(shape) * mainParts(trainings).length,
    redrawnSamples: sum(trainings.map(({ redrawnSamples }) => redrawnSamples)),
    passes: 1,
  };
}

function questionFor({ kind, languages }: Task, name: string, columns: string[], train: Clip[]): Question {
  if (kind === 'spoof') return spoofQuestion;
  if (kind === 'number') return numberQuestion(name, columns[0], train);
  return languages
    ? languagesQuestion(columns[0], train, languages === 'predicted')
    : classesQuestion(columns, train);
}

export async function pooled(task: Task, request: RunRequest): Promise<Method<Float32Array<ArrayBuffer>>> {
  const { manifest, recipe } = request;
  const upstream = request.upstream.forPooling ?? request.upstream;
  const { card } = upstream;
  const isNumber = task.kind === 'number';
  const columns = labelColumnsFor(
    task,
    manifest,
    recipe.label ?? (isNumber ? numberColumn(manifest) : undefined),
  );
  const classColumns = isNumber ? [] : columns;
  const missingIn = (clip: Clip) => columns.find((column) => !clip.labels.has(column));
  const faultOf = (clip: Clip) =>
    missingIn(clip)
      ? `it has no value for "${missingIn(clip)}".`
      : isNumber
        ? numberFault(clip, columns[0])
        : undefined;
  const { clips, ...found } = usableClips(manifest, (clip) => !missingIn(clip), faultOf);
  for (const column of classColumns) ensureClassCount(manifest.name, column, clips);
  const design = designOf(task, splitsOf(clips, classColumns, recipe.seed), classColumns, recipe, found);
  const balanced = task.balanced ?? false;

  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: task.gainDb ?? 0, repeatTo: task.repeatTo },
    reduction: MEANS,
    design,
    answerOf: (clip) => columns.map((column) => clip.labels.get(column)),
    screen: (parts) => withoutUnseenClasses(parts, classColumns),
    setUp(parts, samplesOf) {
      const trainClips = clipsOf(excerptsIn(parts, ['train']));
      for (const column of classColumns) ensureClassCount(`${manifest.name}, in train`, column, trainClips);
      const question = questionFor(task, manifest.name, columns, trainClips);
      const trainings = parts.map((part) => trainingOf(part, task, recipe, card, samplesOf));
      const excerpts = inManifestOrder(excerptsIn(parts), manifest);
      const wantedRows =
        excerpts.length + (trainings.some(({ redrawnSamples }) => redrawnSamples > 0) ? ROWS_AT_ONCE : 0);
      const run: PooledRun = {
        question,
        hiddenTest: design.hiddenTest,
        tableRows: Math.min(
          wantedRows,
          Math.max(ROWS_AT_ONCE, Math.floor(TABLE_BYTES / MEANS.bytes(card, 0))),
        ),
        parts: trainings.map((training) => pooledPart(training, card, question, balanced, samplesOf)),
      };
      const [{ schedule }] = mainParts(trainings);
      const tuned = request.layout && tunedPooled(run, request.layout, recipe, balanced, samplesOf);
      return {
        protocol: describeSchedule(task, schedule, `Dev ${question.measure.name.toLowerCase()}`),
        schedule,
        slots: question.slots,
        deviations: deviationsOf(
          [],
          [
            upstream !== request.upstream &&
              'Per-clip mean removal was left out of the front end, as it would make every pooled vector zero.',
            parts[0].dev.some(({ clip }) => clip.background) &&
              'Dev silence is a fixed set of windows from the background recordings.',
          ],
        ),
        excerpts,
        cost: tuned?.cost ?? costOf(run, card),
        trainable: tuned?.trainable,
        async execute(context) {
          const { scored, device } = tuned
            ? await tuned.train(context)
            : { scored: await trainParts(run, context), device: undefined };
          const heads = mainParts(scored).map(({ head, fold }) => [
            `head-${fold ?? 1}`,
            { about: { task: task.id, upstream: card.hash, ...question.about }, tensors: head },
          ]);
          return {
            scores: scoresOf(scored, run, recipe.seed, balanced),
            records: Object.fromEntries(heads),
            device,
          };
        },
      };
    },
  };
}
