/** Fills the store with one shard of the features of some runs, ahead of their training. */
import type { InputFile } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import { BadClips } from '../bad-clips.ts';
import { clipsOf, excerptsIn, inManifestOrder } from '../design.ts';
import { FeatureCache, MAX_ENTRY_BYTES } from '../features/cache.ts';
import { MACS_WORTH_A_TRIAL } from '../features/choose-runtime.ts';
import { estimateLengths } from '../features/estimate.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { usableRuntimes } from '../features/runtimes.ts';
import { Survey } from '../features/survey.ts';
import type { RunRequest } from '../method.ts';
import type { Plan } from '../plan.ts';
import type { Platform } from '../platform.ts';
import { prepare } from '../prepare.ts';
import type { Recipe } from '../recipe.ts';
import { Dealer } from './dealer.ts';
import { ownExcerpts } from './own-excerpts.ts';

export interface ShardNumber {
  /** From 1. */
  index: number;
  count: number;
}

/** In clips. */
export interface Extracted {
  extracted: number;
  cached: number;
  /** Those that training has to compute at each use, by cause. */
  redrawn: number;
  overBudget: number;
  tooLarge: number;
  /** Of the features that were extracted now. */
  runtimes: string[];
  /** Of all that the store now holds for this shard. */
  keys: string[];
}

/**
 * What `auto` stands for where several machines share a run. Runtimes round differently, so it must not rest on any
 * machine's timings: a job too small for those takes what one process would, and any other takes onnxruntime.
 */
export async function sharedRuntime(
  platform: Platform,
  { upstream, recipe }: RunRequest,
  { featureMacs }: Plan,
): Promise<Recipe['runtime']> {
  if (recipe.runtime !== 'auto') return recipe.runtime;
  if (featureMacs >= MACS_WORTH_A_TRIAL) return 'onnx';
  const [first] = await usableRuntimes({ ...platform, memoryBytes: undefined }, upstream, 'auto');
  return first === 'wasm' ? first : 'onnx';
}

/** Every shard must be given the same runs in the same order. */
export class Extractor {
  private readonly dealer: Dealer;
  /** The runs of a grid mostly have the same audio, which is then hashed once. */
  private readonly surveys = new Map<string, { survey: Survey; surveyed: Set<InputFile> }>();

  constructor(
    private readonly platform: Platform,
    private readonly shard: ShardNumber,
  ) {
    this.dealer = new Dealer(shard.count);
  }

  /** Unless the recipe has a budget, everything is stored, and a full store is an error. */
  async extract(request: RunRequest, job: Job): Promise<Extracted> {
    const { platform, shard } = this;
    const { recipe } = request;
    const { method } = await prepare(request, job);
    const { upstream, manifest, design, conditioning, reduction } = method;
    if (design.badClips.length > 0 && !recipe.skipBadClips) throw new BadClips(design.badClips);

    const clips = clipsOf(inManifestOrder(excerptsIn(design.parts), manifest));
    const files = [...new Set(clips.map(({ audio }) => audio))];
    const shards = this.dealer.deal(files);
    const own = new Set(files.filter((_, at) => shards[at] === shard.index));

    const newSurvey = () => new Survey(platform.store, upstream, conditioning);
    const kind = JSON.stringify([upstream.minSamples, conditioning]);
    const known = this.surveys.get(kind) ?? { survey: newSurvey(), surveyed: new Set<InputFile>() };
    this.surveys.set(kind, known);
    const { samplesOf: estimate } = await estimateLengths(newSurvey(), clips, upstream.minSamples, job);
    const { stored, redrawn } = await ownExcerpts(
      method,
      { ...known, owns: (file) => own.has(file), estimate },
      recipe.skipBadClips,
      job,
    );

    const frozen = method.frozen ?? upstream;
    const budgetGb = (recipe.budgetGb ?? Infinity) / shard.count;
    const cache = new FeatureCache(platform, frozen, reduction, known.survey, { ...recipe, budgetGb }, job);
    await cache.fill(stored, manifest.name).finally(() => cache.unload());
    if (cache.full) throw cache.full;

    const countOf = (excerpts: Excerpt[]) => new Set(excerpts.map(({ clip }) => clip.audio)).size;
    const isKept = (excerpt: Excerpt) => cache.kept.has(cache.keyOf(excerpt));
    const fits = (excerpt: Excerpt) =>
      reduction.bytes(frozen.card, cache.lengthOf(excerpt)) <= MAX_ENTRY_BYTES;
    const dropped = stored.filter((excerpt) => !isKept(excerpt));
    return {
      extracted: cache.extracted.size,
      cached: countOf(stored.filter(isKept)) - cache.extracted.size,
      redrawn,
      overBudget: countOf(dropped.filter(fits)),
      tooLarge: countOf(dropped.filter((excerpt) => !fits(excerpt))),
      runtimes: [...cache.runtimes],
      keys: [...cache.kept],
    };
  }
}
