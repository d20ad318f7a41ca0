/** What a run will do, and about what it will cost. */
import { SAMPLE_RATE } from '../audio/decode.ts';
import { sum } from '../base/collections.ts';
import type { Job } from '../base/job.ts';
import type { BadClip, Split } from '../datasets/manifest.ts';
import type { ModelCard, Upstream } from '../upstreams/upstream.ts';
import { clipCounts, clipsOf, excerptsIn, inManifestOrder, mainParts } from './design.ts';
import { listDeviations } from './deviations.ts';
import { budgetBytes, countStored, featureKey } from './features/cache.ts';
import { rememberedChoice } from './features/choose-runtime.ts';
import { estimateLengths, SAMPLED_CLIPS } from './features/estimate.ts';
import { lengthOf, type Excerpt } from './features/excerpt.ts';
import { hasNoNetwork, memoryNeeded, usableRuntimes, type Runtime } from './features/runtimes.ts';
import { Survey } from './features/survey.ts';
import { BATCH_SAMPLES, cutIntoWindows } from './features/windows.ts';
import type { RunRequest, Setup } from './method.ts';
import type { Platform } from './platform.ts';
import { prepare } from './prepare.ts';
import type { Deviation, Slot } from './result.ts';
import { worthStoring } from './training/setups.ts';

/** Times and sizes are estimates, from a sample of the clips and this device's measured speed. */
export interface Plan {
  task: { id: string; name: string; protocol: string };
  /** As this task uses the model: a baseline differs where its frames are averaged. */
  card: ModelCard;
  slots: Slot[];
  splitRule: string;
  /** Of the first fold, where there are folds. */
  clips: Record<Split, number>;
  folds: number;
  /** Those known without reading any audio. The run stops on them, unless its recipe skips bad clips. */
  badClips: BadClip[];
  /** Those that the run will leave out without stopping, such as clips with words that the lexicon lacks. */
  leftOut: BadClip[];
  deviations: Deviation[];
  audioSeconds: number;
  /** The share of the clips, from 0 to 1, whose features are cached already. */
  cachedShare: number;
  /** The upstream's multiply-adds for all features that are worth storing, cached or not. The same on every machine. */
  featureMacs: number;
  /** Training clips whose crop or noise is drawn anew at each use, so that their features are never stored. */
  redrawnClips: number;
  /** The runtime that the time is for. `auto` may find a faster one. */
  runtime: Runtime;
  /** Training's is for the whole schedule on the CPU; early stopping shortens it. */
  seconds: { features: number; training: number; total: number };
  /** What the run will add to the store. */
  storageBytes: number;
  /** For a task on frames: their size, and how much of that may be stored. The rest is computed at each use. */
  frames?: { bytes: number; budgetBytes: number };
  freeBytes?: number;
  memoryBytes: number;
  tuning?: Setup<unknown>['tuning'];
}

/** The share of the matrix product's rate that whole networks reach. */
const NETWORK_EFFICIENCY = 0.85;
/** Reading, hashing and storing one clip. */
const SECONDS_PER_CLIP = 0.002;
const RECORD_OVERHEAD_BYTES = 250;

/** The upstream's multiply-adds, and the seconds of decoding and front end, for each sample of some excerpts. */
async function paceOf(upstream: Upstream, survey: Survey, excerpts: Excerpt[], job: Job) {
  let [macs, samples, seconds] = [0, 0, excerpts.length > 0 ? Infinity : 0];
  for (const excerpt of excerpts) {
    job.signal?.throwIfAborted();
    const start = performance.now();
    const audio = await survey.load(excerpt);
    for (const window of cutIntoWindows(upstream, audio)) {
      upstream.frontEnd(window);
      macs += upstream.cost(window.length).macs;
    }
    samples += audio.length;
    // The first clips pay for compiling the decoder, so the quickest one gives the pace.
    seconds = Math.min(seconds, (performance.now() - start) / 1000 / audio.length);
  }
  return { macs: macs / Math.max(1, samples), seconds };
}

/** `coreRate` is the core's multiply-adds per second on all its threads. */
export async function planRun(
  platform: Platform,
  request: RunRequest,
  coreRate: number,
  job: Job,
): Promise<Plan> {
  const { store } = platform;
  const { recipe } = request;
  const { task, method } = await prepare(request, job);
  const { manifest, design, reduction } = method;
  const upstream = method.frozen ?? method.upstream;
  const usable = await usableRuntimes(platform, upstream, recipe.runtime);
  const choice = await rememberedChoice(platform, upstream, usable);
  const runtime = choice?.runtime ?? usable[0];

  const survey = new Survey(store, upstream, method.conditioning);
  const clips = clipsOf(inManifestOrder(excerptsIn(design.parts), manifest));
  const { sample, samplesOf } = await estimateLengths(survey, clips, upstream.minSamples, job);
  const setup = method.setUp(design.parts, samplesOf);
  const { cost } = setup;
  const excerpts = worthStoring(setup, design.parts, samplesOf);

  const sampled = excerpts.filter(({ clip }) => sample.has(clip));
  const keys = sampled.map((excerpt) => featureKey(upstream, reduction, survey, excerpt));
  const cachedShare = (await countStored(store, upstream, reduction, keys)) / Math.max(1, keys.length);
  const pace = await paceOf(upstream, survey, sampled.slice(0, SAMPLED_CLIPS), job);
  const secondsPerSample =
    pace.macs / (choice?.macsPerSecond ?? NETWORK_EFFICIENCY * coreRate) + pace.seconds;

  const lengths = excerpts.map((excerpt) => lengthOf(excerpt, samplesOf));
  const bytes = sum(
    lengths.map((samples) => reduction.bytes(upstream.card, samples) + RECORD_OVERHEAD_BYTES),
  );
  const budget = reduction.budgeted ? await budgetBytes(store, recipe, cachedShare * bytes) : Infinity;
  const storedShare = Math.max(cachedShare, Math.min(1, budget / bytes));
  const features =
    excerpts.length * SECONDS_PER_CLIP + (storedShare - cachedShare) * sum(lengths) * secondsPerSample;
  const recomputedSamples = cost.redrawnSamples + (1 - storedShare) * sum(lengths) * cost.passes;
  const training = cost.macs(platform.threads.threads) / coreRate + recomputedSamples * secondsPerSample;

  const longest = Math.min(
    upstream.windowSamples,
    lengths.reduce((a, b) => Math.max(a, b), BATCH_SAMPLES),
  );
  const modelBytes = hasNoNetwork(upstream) ? 0 : memoryNeeded(upstream, runtime, longest);
  const main = mainParts(design.parts);
  return {
    task: { id: task.id, name: task.name, protocol: setup.protocol },
    card: method.upstream.card,
    slots: setup.slots,
    tuning: setup.tuning,
    splitRule: design.splitRule,
    clips: clipCounts(main[0]),
    folds: main.length,
    badClips: design.badClips,
    leftOut: design.leftOut,
    deviations: listDeviations(task, method, setup),
    audioSeconds: sum(setup.excerpts.map((excerpt) => lengthOf(excerpt, samplesOf))) / SAMPLE_RATE,
    cachedShare,
    featureMacs: pace.macs * sum(lengths),
    redrawnClips: setup.excerpts.length - excerpts.length,
    runtime,
    seconds: { features, training, total: features + training },
    storageBytes: (storedShare - cachedShare) * bytes + cost.storedBytes,
    frames: reduction.budgeted ? { bytes, budgetBytes: budget } : undefined,
    freeBytes: await store.freeBytes(),
    memoryBytes:
      recomputedSamples > 0 ? modelBytes + cost.memoryBytes : Math.max(modelBytes, cost.memoryBytes),
  };
}
