/** Retrieval by the cosine of mean features: of a sentence's recordings in another language, or of its text. */
import { defined, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatBytes, formatCount } from '../../base/format.ts';
import { Stage, type Job } from '../../base/job.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { splitClips, type Parts } from '../../datasets/split.ts';
import { rankingMacs } from '../../heads/ranking.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import { SUGGESTED_TEXT_ENCODER } from '../../tasks/retrieval.ts';
import { describeSchedule, type Schedule } from '../../tasks/schedule.ts';
import type { Task } from '../../tasks/task.ts';
import { Core } from '../../tensor/core/core.ts';
import { designOf, excerptsIn, inManifestOrder, oneSplit, usableClips } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { MEANS } from '../features/mean.ts';
import type { Method, RunRequest } from '../method.ts';
import { trainingOf } from '../training/setups.ts';
import { choose, stepsOf, type RetrievalPart } from './choose.ts';
import { keysFor, languageOf, questionsOf, sentenceOf, textOf, type Keys } from './questions.ts';
import { scoresOf } from './scores.ts';
import { openTextEncoder } from './text-encoder.ts';
import { LAYERS_BYTES, LayerVectors, vectorsIn } from './vectors.ts';

/** The share of the matrix product's rate that training reaches. */
const EFFICIENCY = 0.5;
const CHARACTERS_PER_TOKEN = 4;

/** A map that was trained on a sentence would know its answer. Test keeps what it shares, and then dev. */
function withoutKnownSentences(name: string, { train, dev, test }: Parts) {
  const leftOut: { id: string; reason: string }[] = [];
  const without = (clips: Clip[], split: string, later: Clip[]) => {
    const known = new Set(later.map(sentenceOf));
    const kept = clips.filter((clip) => {
      const reason = `${clip.id}: its sentence ${sentenceOf(clip)} is held out, so it was left out of ${split}.`;
      if (known.has(sentenceOf(clip))) leftOut.push({ id: clip.id, reason });
      return !known.has(sentenceOf(clip));
    });
    if (kept.length > 0) return kept;
    throw new InputError(
      `${name}: every sentence of ${split} is also held out. Split the data by sentence, or give no split.`,
    );
  };
  return {
    parts: { train: without(train, 'train', [...dev, ...test]), dev: without(dev, 'dev', test), test },
    leftOut,
  };
}

function protocolOf(task: Task, keys: Keys, schedule: Schedule): string {
  const searched = keys.of === 'speech' ? 'clips' : 'texts';
  return [
    `Each clip’s mean over time in one layer is ranked by its cosine with the ${searched} of its split in ${keys.language ?? 'its own language'}.`,
    keys.of === 'speech'
      ? 'Dev chooses the layer, and whether to subtract each language’s training mean and to scale the channels.'
      : 'Each language’s training mean is subtracted on both sides, and dev chooses the layer.',
    schedule.rates.length > 0 && describeSchedule(task, schedule, 'Dev mean reciprocal rank'),
    schedule.rates.length > 0 && keys.of === 'speech' && 'The map is used only if it helps on dev.',
  ]
    .filter(Boolean)
    .join(' ');
}

export async function retrieval(
  task: Task,
  request: RunRequest,
  job: Job,
): Promise<Method<Float32Array<ArrayBuffer>>> {
  const { manifest, recipe } = request;
  if (recipe.tuning)
    throw new InputError(
      `tuning: the upstream cannot be trained with ${task.id}. Fine-tune it on another task, save it, and use that as the upstream.`,
    );
  const { name } = manifest;
  const upstream = request.upstream.forPooling ?? request.upstream;
  const { layers, width } = upstream.card;
  const columns = labelColumnsFor(task, manifest, recipe.label);
  const missingIn = (clip: Clip) => columns.find((column) => !clip.labels.has(column));
  const { clips, badClips, hiddenTest } = usableClips(
    manifest,
    (clip) => !missingIn(clip),
    (clip) => missingIn(clip) && `it has no value for "${missingIn(clip)}".`,
  );
  if (hiddenTest)
    throw new InputError(`${name}: ${task.id} needs ${columns.join(', ')} for the test clips too.`);
  const keys = keysFor(task.input ? 'text' : 'speech', name, clips, recipe.options?.keys);
  if (keys.of === 'text' && !request.textEncoder)
    throw new InputError(`${task.id} needs a text encoder, such as ${SUGGESTED_TEXT_ENCODER}.`);
  const layerBytes = 4 * clips.length * width;
  if (layerBytes > LAYERS_BYTES) {
    throw new InputError(
      `${name}: one layer of ${formatCount(clips.length)} clips takes ${formatBytes(layerBytes)}, and the limit is ${formatBytes(LAYERS_BYTES)}. Use fewer languages.`,
    );
  }
  const split = splitClips(clips, { labels: [], seed: recipe.seed, bySentence: true });
  const { parts: apart, leftOut } = withoutKnownSentences(name, split.parts);
  const encoder = request.textEncoder && (await openTextEncoder(request.textEncoder, job));

  const keyIds = new Map(
    clips.filter((clip) => languageOf(clip) === keys.language).map((clip) => [sentenceOf(clip), [clip.id]]),
  );

  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: MEANS,
    design: designOf(task, oneSplit({ ...split, parts: apart }), [], recipe, { badClips, leftOut }),
    answerOf: (clip) => columns.map((column) => clip.labels.get(column)),
    partnersOf: (clip) => (keyIds.get(sentenceOf(clip)) ?? []).filter((id) => id !== clip.id),
    setUp(given, samplesOf) {
      const parts = given.map((part): RetrievalPart => {
        const questions = questionsOf(name, part, keys);
        if (encoder && questions.train.length < 2)
          throw new InputError(`${name}: the map to the texts needs at least two training sentences.`);
        const trains = recipe.options?.map !== 'none' && questions.train.length > 1;
        // Against texts, only a probe can tell which layer to take.
        const probeLayers = encoder !== undefined || (trains && recipe.probeLayers === true);
        const { schedule } = trainingOf(part, task, { ...recipe, probeLayers }, upstream.card, samplesOf);
        const probe = schedule.probe && {
          ...schedule.probe,
          steps: recipe.steps ?? Math.ceil(schedule.steps / 4),
        };
        return {
          ...part,
          questions,
          schedule: {
            ...schedule,
            probe,
            dropsRates: false,
            breakTiesByLoss: false,
            rates: trains ? schedule.rates : [],
          },
          shape: { inputs: width, rank: schedule.width, fixedKeys: encoder?.width },
        };
      });
      const { schedule, shape } = parts[parts.length - 1];
      const excerpts = inManifestOrder(excerptsIn(given), manifest);
      const texts = encoder ? [...new Set(excerpts.map(({ clip }) => textOf(clip)))] : [];
      const steps = sum(parts.map((part) => stepsOf(part, layers.length)));
      const evaluated = parts[0].dev.length / schedule.evaluateEvery;
      const stepMacs = rankingMacs(shape) * ((encoder ? 3 : 6) * schedule.batchSize + evaluated);
      const textMacs =
        (encoder?.macs ?? 0) * sum(texts.map((text) => 2 + text.length / CHARACTERS_PER_TOKEN));
      return {
        protocol: protocolOf(task, keys, schedule),
        schedule: schedule.rates.length > 0 ? schedule : undefined,
        settings: [keys, encoder?.hash],
        slots: [],
        deviations: deviationsOf([
          'XTREME-S has no reference scorer for retrieval. The head and both schedules are this project’s own, and the keys are those of the test split, with no further distractors.',
          leftOut.length > 0 && 'Clips of held-out sentences were left out of train or dev.',
        ]),
        excerpts,
        cost: {
          macs: () => (steps * stepMacs) / EFFICIENCY + textMacs,
          memoryBytes:
            Math.min(LAYERS_BYTES, layers.length * layerBytes) +
            sum(request.textEncoder?.files.map(({ size }) => size) ?? []),
          storedBytes: 0,
          redrawnSamples: 0,
          passes: 1,
        },
        async execute({ id, platform: { store, threads }, cache, job }) {
          const core = await Core.create(threads);
          try {
            const rows = new Map(texts.map((text, row) => [text, row]));
            const embedded =
              encoder &&
              vectorsIn(await encoder.embed(core, texts, job), encoder.width, ({ clip }) =>
                defined(rows.get(textOf(clip))),
              );
            const tools = { core, store, seed: recipe.seed, layers: layers.length, texts: embedded };
            const [speech, stage] = [
              new LayerVectors(cache, excerpts),
              new Stage(job, 'Training and ranking', steps, 'steps'),
            ];
            const chosen = [];
            for (const part of parts)
              chosen.push({
                part,
                choice: await choose(part, { ...tools, speech, stage, key: `${id}/${part.share}` }),
              });
            return { scores: scoresOf(chosen, keys, recipe.seed), records: {} };
          } finally {
            core.dispose();
          }
        },
      };
    },
  };
}
