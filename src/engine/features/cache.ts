/** One run's features: from the store where they are there, and from the upstream where not. */
import { batchesOf, chunks, defined, sum } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { Stage, type Job } from '../../base/job.ts';
import { decodeRecord, encodeRecord, type AnyValues, type Tensors } from '../../store/record.ts';
import { StorageFull, type Bytes, type Store } from '../../store/store.ts';
import type { Session } from '../../tensor/frames.ts';
import type { ModelCard, Upstream } from '../../upstreams/upstream.ts';
import { ifRoom } from '../if-room.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';
import { noteFeatures } from './catalogue.ts';
import { loadUpstream, type LoadedUpstream } from './choose-runtime.ts';
import { lengthOf, type Excerpt } from './excerpt.ts';
import type { Survey } from './survey.ts';
import { BATCH_SAMPLES, type Samples } from './windows.ts';

/** What is kept of a clip's hidden states, and how it is stored. */
export interface Reduction<Value> {
  name: string;
  /** Whether values are so large that only a budget's worth is stored, and the rest is computed at each use. */
  budgeted: boolean;
  compute(
    upstream: Upstream,
    session: Session,
    clips: readonly Samples[],
    between: () => Promise<void>,
  ): Promise<Value[]>;
  /** Numbers that are all finite if the hidden states were. */
  floats(value: Value): Float32Array;
  bytes(card: ModelCard, samples: number): number;
  encode(value: Value, card: ModelCard): Tensors<AnyValues>;
  decode(tensors: Tensors<AnyValues>): Value;
}

/** Browsers refuse larger values. */
export const MAX_ENTRY_BYTES = 120e6;
const DEFAULT_BUDGET_BYTES = 50e9;
const READ_AT_ONCE = { frames: 64, means: 256 };

export function featureKey(
  { card }: Upstream,
  { name }: Reduction<unknown>,
  survey: Survey,
  excerpt: Excerpt,
): string {
  return `${card.hash}/${name}-${survey.keyOf(excerpt)}`;
}

async function storedKeys(store: Store, { card }: Upstream): Promise<Set<string>> {
  return new Set(await store.keys('features', `${card.hash}/`));
}

/** Of a few keys. Means are small and may be very many, so they are read; frames are large, so they are listed. */
export async function countStored(
  store: Store,
  upstream: Upstream,
  { budgeted }: Reduction<unknown>,
  keys: readonly string[],
): Promise<number> {
  if (!budgeted) return (await store.get('features', keys)).filter(Boolean).length;
  const stored = await storedKeys(store, upstream);
  return keys.filter((key) => stored.has(key)).length;
}

/** The user's budget, or half of the room that there is. `cachedBytes` of the run's frames are stored already. */
export async function budgetBytes(store: Store, { budgetGb }: Recipe, cachedBytes: number): Promise<number> {
  if (budgetGb !== undefined) return budgetGb * 1e9;
  return Math.min(DEFAULT_BUDGET_BYTES, (((await store.freeBytes()) ?? Infinity) + cachedBytes) / 2);
}

export class FeatureCache<Value> {
  /** The files that went through the upstream in this run, and the runtimes behind all that was read. */
  readonly extracted = new Set<InputFile>();
  readonly runtimes = new Set<string>();
  runtimeChoice?: string;
  /** The keys that belong in the store. */
  readonly kept = new Set<string>();
  /** Why none does any longer, if so. */
  full?: StorageFull;
  private loaded?: LoadedUpstream;
  private excerptCount = 0;

  constructor(
    private readonly platform: Platform,
    readonly upstream: Upstream,
    private readonly reduction: Reduction<Value>,
    private readonly survey: Survey,
    private readonly recipe: Recipe,
    private readonly job: Job,
  ) {}

  /**
   * Extracts what the store lacks, writing as it goes. Under a budget, earlier excerpts come first. `dataset` is the
   * name that the features are listed under.
   */
  async fill(excerpts: readonly Excerpt[], dataset = baseName(this.recipe.data)): Promise<void> {
    const { platform, upstream, reduction } = this;
    this.excerptCount = excerpts.length;
    const stored = await storedKeys(platform.store, upstream);
    const byKey = new Map(excerpts.map((excerpt) => [this.keyOf(excerpt), excerpt]));
    const bytesOf = (excerpt: Excerpt) => reduction.bytes(upstream.card, this.lengthOf(excerpt));
    const cachedBytes = sum([...byKey].map(([key, excerpt]) => (stored.has(key) ? bytesOf(excerpt) : 0)));
    let room = reduction.budgeted
      ? (await budgetBytes(platform.store, this.recipe, cachedBytes)) - cachedBytes
      : Infinity;
    const missing: Excerpt[] = [];
    for (const [key, excerpt] of byKey) {
      if (!stored.has(key)) {
        if (bytesOf(excerpt) > Math.min(room, MAX_ENTRY_BYTES)) continue;
        room -= bytesOf(excerpt);
        missing.push(excerpt);
      }
      this.kept.add(key);
    }

    await ifRoom(noteFeatures(platform.store, upstream.card.name, dataset, [...this.kept]));

    const stage = new Stage(this.job, 'Extracting features', byKey.size, 'clips');
    await stage.skip(byKey.size - missing.length);
    for (const batch of this.batches(missing)) {
      if (this.kept.size === 0) break;
      await this.compute(batch, stage);
      await stage.advance(batch.length);
    }
    await this.unload();
  }

  /** An entry that is not in the store, or is damaged, is computed now. */
  async read(excerpts: readonly Excerpt[], stage: Stage): Promise<Value[]> {
    const values = new Map<Excerpt, Value>();
    for (const group of chunks(
      excerpts.filter(({ once }) => !once),
      this.reduction.budgeted ? READ_AT_ONCE.frames : READ_AT_ONCE.means,
    )) {
      const stored = await this.platform.store.get(
        'features',
        group.map((excerpt) => this.keyOf(excerpt)),
      );
      const records = await Promise.all(stored.map(decodeRecord<{ runtime: string }, AnyValues>));
      records.forEach((record, index) => {
        if (!record) return;
        this.runtimes.add(record.about.runtime);
        values.set(group[index], this.reduction.decode(record.tensors));
      });
    }
    for (const batch of this.batches(excerpts.filter((excerpt) => !values.has(excerpt)))) {
      (await this.compute(batch, stage)).forEach((value, index) => values.set(batch[index], value));
    }
    return excerpts.map((excerpt) => defined(values.get(excerpt)));
  }

  /** Frees the model. It is loaded again if it is needed again. */
  async unload(): Promise<void> {
    await this.loaded?.session.dispose();
    this.loaded = undefined;
  }

  lengthOf(excerpt: Excerpt): number {
    return lengthOf(excerpt, this.survey.samplesOf);
  }

  keyOf(excerpt: Excerpt): string {
    return featureKey(this.upstream, this.reduction, this.survey, excerpt);
  }

  private batches(excerpts: readonly Excerpt[]): Excerpt[][] {
    return batchesOf(excerpts, (excerpt) => this.lengthOf(excerpt), BATCH_SAMPLES);
  }

  private async compute(batch: Excerpt[], stage: Stage): Promise<Value[]> {
    const { platform, upstream, reduction } = this;
    const clips = await Promise.all(batch.map((excerpt) => this.survey.load(excerpt)));
    // The choice rests on the whole run, not on what is left of it, so that a resumed run makes the same one.
    const work = { firstClips: clips, clipCount: this.excerptCount };
    this.loaded ??= await stage.without(() =>
      loadUpstream(platform, upstream, this.recipe.runtime, work, this.job),
    );
    const { session, runtime, reason } = this.loaded;
    const values = await reduction.compute(upstream, session, clips, () => stage.skip(0));
    this.runtimeChoice = reason;
    this.runtimes.add(runtime);

    const entries: [string, Bytes][] = [];
    for (const [index, excerpt] of batch.entries()) {
      const { clip } = excerpt;
      if (!reduction.floats(values[index]).every(Number.isFinite))
        throw fileError(clip.audio.path, `${upstream.card.name} gives values that are not finite for it.`);
      this.extracted.add(clip.audio);
      const key = this.keyOf(excerpt);
      if (this.kept.has(key))
        entries.push([
          key,
          await encodeRecord({ about: { runtime }, tensors: reduction.encode(values[index], upstream.card) }),
        ]);
    }
    try {
      if (entries.length > 0) await platform.store.put('features', entries);
    } catch (error) {
      // A full store is a smaller budget.
      if (!(error instanceof StorageFull && reduction.budgeted)) throw error;
      this.full = error;
      this.kept.clear();
    }
    return values;
  }
}
