/** What a result from elsewhere must hold before any list or page reads it. Fields that are not named here are kept. */
import { z } from 'zod';
import { InputError } from '../../base/errors.ts';
import { FORMULAS, MOST_STRATA } from '../../metrics/tally.ts';
import { codecDetails } from '../codec/details.ts';
import { remarksSchema } from '../codec/remarks.ts';
import { instructionDetails } from '../instructions/schema.ts';
import { ensureKnownFormat, isResultId } from '../results.ts';
import { FAILURES } from '../scoring/details.ts';
import { hasTestScores } from '../summary.ts';
import { isSystemResult, type AnyResult } from '../system-result.ts';
import { spoofDetails } from '../spoof/details.ts';
import { translationsDetails } from '../translation/details.ts';
import { retrievalDetails } from '../retrieval/details.ts';
import { soundsDetails } from '../sounds/details.ts';
import { activityDetails } from '../target-speaker/details.ts';
import { tuningSchema } from '../tuning/schema.ts';
import { upgraded } from '../upgrade.ts';

const MOST_NESTING = 32;

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const texts = z.array(text);
const count = z.int().min(0);
/** JSON writes what is not a number as null. */
const score = number.nullable();
const listOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape));

const measure = z.object({ name: text, unit: text, lowerIsBetter: flag });
const metric = measure.extend({ value: score, interval: z.tuple([score, score]).optional() });
const turns = listOf({ speaker: text, start: number, end: number });

const shared = z.object({
  id: text.refine(isResultId, 'expected up to 128 of a-z, 0-9, ".", "_" and "-"'),
  createdAt: z.iso.datetime({ offset: true }),
  task: z.object({ id: text, name: text, protocol: text }),
  metrics: z.record(text, metric),
  intervalMethod: text,
  bySpeaker: flag.optional(),
  chance: score.optional(),
  predictions: listOf({
    id: text,
    expected: texts,
    predicted: texts,
    speaker: text.optional(),
    fold: count.optional(),
  }),
  tallies: z
    .object({
      formula: z.enum(Object.keys(FORMULAS)),
      rows: z.array(z.array(number)),
      strata: z
        .array(
          z
            .int()
            .min(0)
            .max(MOST_STRATA - 1),
        )
        .optional(),
    })
    .optional(),
  details: z.object({ kind: text }),
  deviations: listOf({ description: text, matters: flag }),
  notes: texts,
});

const systemResult = shared.extend({
  system: z.object({ name: text, description: text }),
  data: z.object({ name: text, description: text }),
  hashes: z.object({ system: text, testSet: text }),
  signature: text,
  upstream: z.never().optional(),
});

const probeResult = shared.extend({
  recipe: z.object({
    upstream: text,
    preset: text,
    seed: count,
    label: text.optional(),
    width: count.optional(),
    tuning: tuningSchema.optional(),
  }),
  tuning: z
    .object({
      description: text,
      trainable: z.object({ upstream: count, head: count }),
      hashes: z.record(text, text),
    })
    .optional(),
  hashes: z.object({ upstream: text, data: text, testSet: text }),
  upstream: z.object({
    name: text,
    architecture: text,
    summary: text,
    container: text,
    hash: text,
    layers: texts,
    width: count,
    stride: number,
    normalisation: z.object({ description: text, source: text }),
    longAudio: text,
    parameters: count,
    gmacs: number.min(0).nullable(),
    tensors: z.object({ used: texts, ignored: texts }),
    notes: texts,
  }),
  data: z.object({
    name: text,
    description: text,
    splitRule: text,
    drawnFrom: text.nullish(),
    clips: z.object({ train: count, dev: count, test: count }),
    audioSeconds: number,
    excluded: listOf({ id: text, reason: text }),
  }),
  headWidth: count.optional(),
  layerWeights: z.array(number),
  layerScores: z.array(score),
  layerNorms: z.array(score).optional(),
  speakerLayerWeights: z.object({ keys: z.array(number), values: z.array(number) }).optional(),
  devMeasure: measure,
  sweep: listOf({
    fold: count.optional(),
    lr: number.positive(),
    chosen: flag,
    bestStep: count,
    dev: score,
    test: score.optional(),
    curve: listOf({ step: count, loss: score, dev: score }),
  }),
  folds: listOf({ fold: count, score }).optional(),
  shareCurve: listOf({ share: number.positive(), trainClips: count, score: metric }),
  breakdowns: listOf({
    by: text,
    about: text.optional(),
    measures: z.record(text, measure),
    rows: listOf({ name: text, clips: count, group: text.optional(), scores: z.record(text, score) }),
  }).optional(),
  slots: listOf({ name: text, classes: texts }),
  execution: z.object({
    runtimes: texts,
    runtimeChoice: text.optional(),
    trainedOn: z.enum(['wasm', 'webgpu']).optional(),
    trainingChoice: text.optional(),
    threads: count,
    extractedClips: count,
    cachedClips: count,
    seconds: z.object({ features: number, training: number, total: number }),
  }),
});

/** By kind. Any other kind is shown from its predictions. */
const DETAILS = new Map<string, z.ZodType>([
  ['activity', activityDetails],
  ['codec', codecDetails],
  ['instructions', instructionDetails],
  ['sounds', soundsDetails],
  ['retrieval', retrievalDetails],
  ['translations', translationsDetails],
  ['spoof', spoofDetails],
  [
    'transcripts',
    z.object({
      tokens: z.enum(['phones', 'words', 'slots', 'characters']),
      missingWords: listOf({ word: text, clips: count }),
      withLanguageModel: texts.optional(),
      languages: listOf({ spoken: text.optional(), heard: text.optional() }).optional(),
    }),
  ],
  [
    'verification',
    z.object({ trials: listOf({ first: text, second: text, same: flag, score: number }).min(2) }),
  ],
  [
    'diarization',
    z.object({
      threshold: number,
      medianWidth: count,
      recordings: listOf({ id: text, seconds: number, reference: turns, hypothesis: turns, der: score }),
    }),
  ],
  [
    'search',
    z.object({
      layer: count,
      devLayerScores: z.array(score),
      curve: listOf({ threshold: score, value: score }),
      documents: texts,
      queries: listOf({
        id: text,
        targets: count,
        hits: listOf({ id: text, score: number, relevant: flag }),
      }),
      example: z
        .object({
          query: text,
          document: text,
          rows: count.min(1),
          columns: count.min(1),
          distances: z.array(score),
          path: z.array(z.tuple([number, number])),
        })
        .refine(
          ({ rows, columns, distances }) => rows * columns === distances.length,
          'expected every distance',
        ),
    }),
  ],
  [
    'scoring',
    z.object({
      settings: z.object({ metric: text }),
      noun: text,
      rows: count,
      wrong: count,
      failures: z.record(z.enum(Object.keys(FAILURES)), texts),
      extra: texts,
      remarks: remarksSchema.optional(),
      parts: listOf({ name: text, amount: score, points: score }).optional(),
      threshold: score.optional(),
      curve: listOf({ falseAlarm: score, miss: score }).optional(),
      worst: listOf({
        id: text,
        verdict: text,
        steps: listOf({ kind: text }).optional(),
        timeline: z.object({ seconds: number, reference: turns, hypothesis: turns }).optional(),
      }),
      commonest: listOf({ name: text, count }),
    }),
  ],
]);

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MOST_NESTING || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function shapeFault(schema: z.ZodType | undefined, value: unknown, ...above: string[]): string | undefined {
  const [issue] = schema?.safeParse(value, { reportInput: true }).error?.issues ?? [];
  if (!issue) return undefined;
  const place = z.core.toDotPath([...above, ...issue.path]);
  return issue.code === 'invalid_type' && issue.input === undefined
    ? `${place} is missing`
    : `${place}: ${issue.message.replace(/^Invalid (input|option): /, '')}`;
}

/** Where the parts of a result must agree with each other. */
function agreementFault(result: AnyResult): string | undefined {
  const { metrics, predictions, tallies, details } = result;
  if (typeof Object.values(metrics).at(0)?.value !== 'number') return 'it has no score';
  const cases = details.kind === 'search' ? details.queries : predictions;
  if (tallies && (tallies.rows.length !== cases.length || details.kind === 'diarization'))
    return 'its tallies are not one for each prediction';
  if (tallies?.strata && tallies.strata.length !== cases.length)
    return 'its strata are not one for each prediction';
  if (tallies?.rows.some((row) => row.length !== tallies.rows[0].length))
    return 'its tallies differ in length';
  if (
    details.kind === 'sounds' &&
    Object.values(details.scores).some(({ length }) => length !== cases.length)
  )
    return 'its scores are not one for each prediction';
  if (details.kind === 'activity' && details.trials.length !== predictions.length)
    return 'its trials are not one for each prediction';
  if (details.kind === 'instructions' && details.rows.length !== predictions.length)
    return 'its rows are not one for each prediction';
  if (isSystemResult(result)) return undefined;
  const { layerWeights, layerScores, upstream, slots } = result;
  const byLayer = [layerWeights, layerScores, ...Object.values(result.speakerLayerWeights ?? {})];
  if (byLayer.some(({ length }) => length > 0 && length !== upstream.layers.length))
    return 'its layer weights or scores are not one for each layer';
  if (details.kind === 'spoof' && details.trials.length !== (hasTestScores(result) ? predictions.length : 0))
    return 'its trials are not one for each prediction';
  if (details.kind === 'translations' && details.clips.length !== predictions.length)
    return 'its details are not one for each prediction';
  if (!['classes', 'numbers', 'translations', 'transcripts'].includes(details.kind)) return undefined;
  const [answers, labelled] = [Math.max(1, slots.length), hasTestScores(result)];
  const short = predictions.find(
    ({ expected, predicted }) => predicted.length !== answers || (labelled && expected.length !== answers),
  );
  if (short) return `the prediction for ${short.id} lacks an answer`;
  if (
    details.kind === 'transcripts' &&
    (details.withLanguageModel ?? predictions).length !== predictions.length
  )
    return 'its transcripts with the language model are not one for each prediction';
  return undefined;
}

/** Refuses what is not a whole result, and says where it fails. */
export function checkResult(result: unknown): AnyResult {
  ensureKnownFormat(result);
  if (!('metrics' in result) && 'upstream' in result)
    throw new InputError('This is a recipe, not a result. The result.json beside it is the one to take.');
  const fault = isTooDeep(result)
    ? `it nests over ${MOST_NESTING} levels deep`
    : (shapeFault(isSystemResult(result) ? systemResult : probeResult, result) ??
      shapeFault(DETAILS.get(result.details.kind), result.details, 'details') ??
      agreementFault(result));
  if (fault) throw new InputError(`This result is damaged: ${fault}.`);
  return upgraded(result);
}
