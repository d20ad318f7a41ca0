/** One evaluation of any task: check the clips, extract, train and score, store. */
import { SAMPLE_RATE } from '../audio/decode.ts';
import { sum } from '../base/collections.ts';
import { sha256 } from '../base/hash.ts';
import type { Job } from '../base/job.ts';
import { SPLITS, type BadClip, type Split } from '../datasets/manifest.ts';
import { BadClips } from './bad-clips.ts';
import {
  clipCounts,
  clipsOf,
  excerptsIn,
  heardWith,
  inManifestOrder,
  mainParts,
  type Part,
} from './design.ts';
import { listDeviations } from './deviations.ts';
import { FeatureCache } from './features/cache.ts';
import type { Excerpt } from './features/excerpt.ts';
import { Survey } from './features/survey.ts';
import { keep, reuse } from './keep.ts';
import { measureNorms } from './layers/norms.ts';
import { inSampleOrder, rosterOf } from './layers/roster.ts';
import type { Method, RunRequest, Scores } from './method.ts';
import type { Platform } from './platform.ts';
import { prepare } from './prepare.ts';
import { RESULT_FORMAT_VERSION, type Result } from './result.ts';
import { ensureNoneEmptied, withoutLeaks, withoutUnusable, type Screened } from './screen.ts';
import { noteTraining } from './training/unfinished.ts';
import { worthStoring } from './training/setups.ts';

/** Raise this when a head, its training or its scoring changes, so that no run carries on from an older one's state. */
const METHOD_VERSION = 1;

/** The parts without the clips that the survey showed to be unusable or leaked. */
function screenSurveyed(method: Method<unknown>, survey: Survey, skipBadClips: boolean) {
  let { parts } = method.design;
  const take = (screened: Screened | undefined, stops: boolean): BadClip[] => {
    if (!screened) return [];
    if (stops && screened.removed.length > 0) throw new BadClips(screened.removed);
    ensureNoneEmptied(method.manifest.name, parts, screened);
    parts = screened.parts;
    return screened.removed;
  };
  const unreadable = take(withoutUnusable(parts, survey.badClips), !skipBadClips);
  const leaks = take(
    (method.withoutLeaks ?? withoutLeaks)(parts, ({ clip }) => survey.of(clip).fingerprint),
    false,
  );
  const unfit = take(method.screen?.(parts, survey.of), !skipBadClips);
  return { parts, unusable: [...method.design.badClips, ...unreadable, ...unfit], leaks };
}

/** Of the ids, audio, speakers and answers in some splits of the parts. */
function hashData(
  { answerOf }: Method<unknown>,
  parts: Part[],
  splits: readonly Split[],
  survey: Survey,
): Promise<string> {
  const describe = ({ id, clip }: Excerpt) => [
    id,
    survey.of(clip).audioHash,
    clip.speaker,
    answerOf(clip),
    ...(clip.enrolments ?? []).map((enrolment) => survey.of(enrolment).audioHash.slice(0, 16)),
  ];
  return sha256(JSON.stringify(parts.map((part) => splits.map((split) => part[split].map(describe)))));
}

/** Of the dataset as it was given, before any seed had a say. */
function hashSource({ manifest, noise, lexicon = [] }: RunRequest): Promise<string> {
  const clips = manifest.clips.map(({ id, audio, split, labels }) =>
    [id, audio.size, split, ...labels.values()].join(),
  );
  const further = [...(noise?.files ?? []), ...lexicon].map(({ size }) => size);
  return sha256([...clips, ...further].join('\n'));
}

/** Dev's scores must never pass for test's. */
function markedAsDev(scores: Scores): Scores {
  const metrics = Object.entries(scores.metrics).map(
    ([id, metric]) => [`dev_${id}`, { ...metric, name: `${metric.name} on dev` }] as const,
  );
  const note =
    'The test clips have no labels: they have predictions, and every score is dev’s. Dev also chose the head, so those scores flatter it.';
  return {
    ...scores,
    metrics: Object.fromEntries(metrics),
    sweep: scores.sweep.map((run) => ({ ...run, test: undefined })),
    notes: [note, ...scores.notes],
  };
}

/** `narrow` lets a smoke run take fewer clips. */
export async function runEvaluation(
  platform: Platform,
  request: RunRequest,
  job: Job,
  narrow = (method: Method<unknown>) => method,
): Promise<Result> {
  const { recipe } = request;
  const startedAt = performance.now();
  const { task, method: whole } = await prepare(request, job);
  const method = narrow(whole);
  const { upstream, manifest, design } = method;
  if (design.badClips.length > 0 && !recipe.skipBadClips) throw new BadClips(design.badClips);

  const survey = new Survey(platform.store, upstream, method.conditioning);
  await survey.read(clipsOf(inManifestOrder(excerptsIn(design.parts), manifest)).flatMap(heardWith), job);
  const readable = withoutUnusable(design.parts, survey.badClips).parts;
  for (const [clip, bad] of (await method.examine?.(readable, platform, job)) ?? [])
    survey.badClips.set(clip, bad);
  const { parts, unusable, leaks } = screenSurveyed(method, survey, recipe.skipBadClips);
  const setup = method.setUp(parts, survey.samplesOf);
  const hashes = {
    upstream: upstream.card.hash,
    data: await hashData(method, parts, SPLITS, survey),
    testSet: await hashData(method, mainParts(parts), ['test'], survey),
  };
  const settings = [
    METHOD_VERSION,
    task.id,
    method.columns,
    setup.schedule,
    setup.settings,
    recipe.options,
    recipe.seed,
    parts.map(({ share }) => share),
  ];
  const id = (await sha256(JSON.stringify([hashes, settings]))).slice(0, 32);
  const earlier = request.reuse && (await reuse(platform.store, request, id));
  if (earlier) return earlier;

  await setup.ready?.(platform, job);
  const cache = new FeatureCache(platform, method.frozen ?? upstream, method.reduction, survey, recipe, job);
  try {
    const stored = worthStoring(setup, parts, survey.samplesOf);
    await cache.fill(stored, manifest.name);
    const sample = inSampleOrder(stored, survey);
    const layerNorms = method.frozen ? undefined : await measureNorms(cache, method.reduction, sample, job);
    await noteTraining(platform.store, id, { model: upstream.card.name, dataset: manifest.name });
    const extractedAt = performance.now();
    const { scores, records, device } = await setup.execute({ id, platform, cache, job });
    const finishedAt = performance.now();

    const clips = clipsOf(setup.excerpts);
    const windowed = clipsOf(
      setup.excerpts.filter((excerpt) => cache.lengthOf(excerpt) > upstream.windowSamples),
    );
    const findings = {
      unusableClips: unusable.length,
      leakedClips: leaks.length,
      windowedClips: windowed.length,
    };
    const marked = design.hiddenTest ? markedAsDev(scores) : scores;
    const result: Result = {
      formatVersion: RESULT_FORMAT_VERSION,
      id,
      createdAt: new Date().toISOString(),
      task: { id: task.id, name: task.name, protocol: setup.protocol },
      recipe,
      hashes,
      upstream: upstream.card,
      headWidth: setup.schedule?.width,
      data: {
        name: manifest.name,
        description: manifest.description,
        splitRule: design.splitRule,
        drawnFrom: design.splitGiven ? null : await hashSource(request),
        clips: clipCounts(mainParts(parts)[0]),
        audioSeconds: sum(clips.map(survey.samplesOf)) / SAMPLE_RATE,
        excluded: [...unusable, ...leaks, ...design.leftOut],
      },
      ...marked,
      layerNorms,
      slots: setup.slots,
      deviations: listDeviations(task, { ...method, design: { ...design, parts } }, setup, findings),
      notes: [...marked.notes, ...manifest.notes],
      execution: {
        runtimes: [...cache.runtimes].sort(),
        runtimeChoice: cache.runtimeChoice,
        trainedOn: device?.device,
        trainingChoice: device?.reason,
        threads: platform.threads.threads,
        extractedClips: cache.extracted.size,
        cachedClips: clipsOf(stored).filter((clip) => !cache.extracted.has(clip.audio)).length,
        seconds: {
          features: (extractedAt - startedAt) / 1000,
          training: (finishedAt - extractedAt) / 1000,
          total: (finishedAt - startedAt) / 1000,
        },
      },
    };
    const roster = method.frozen ? undefined : rosterOf(method, mainParts(parts), sample, survey);
    return await keep(platform.store, request, result, records, roster);
  } finally {
    await cache.unload();
  }
}
