/** A stored head on its upstream, loaded once for any number of clips. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { batchesOf, sum } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { Stage, type Job } from '../../base/job.ts';
import { takesEnrolment } from '../../tasks/mixing.ts';
import { findTask } from '../../tasks/registry.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import type { Frames } from '../../tensor/frames.ts';
import type { LanguageModel } from '../../text/ngrams.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { loadUpstream, type LoadedUpstream } from '../features/choose-runtime.ts';
import { condition } from '../features/excerpt.ts';
import {
  BATCH_SAMPLES,
  cutIntoWindows,
  ensureLongEnough,
  framesKept,
  joinFrames,
  statesOf,
  type Samples,
} from '../features/windows.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';
import type { Result } from '../result.ts';
import { adaptedUpstream, cardUnder, headAlone } from '../tuning/adapted.ts';
import { ensureStatesFit } from './features.ts';
import type { Extract, Reader } from './kind.ts';
import { headKindOf } from './kinds/index.ts';
import type { Reading } from './reading.ts';
import { onlyFold, type Head } from './stored.ts';
import { upstreamFor } from './upstream.ts';

/** At 16 kHz. The name is for messages. */
export interface NamedClip {
  name: string;
  samples: Samples;
  /** For a head that listens for one speaker. */
  enrolment?: NamedClip;
}

export interface PredictorOptions {
  runtime?: Recipe['runtime'];
  /** How many clips are to come, so that `auto` knows whether timing the runtimes is worth it. */
  clipCount?: number;
  /** For a head that gives letters. */
  languageModel?: LanguageModel;
}

/** What the task does to a clip before the upstream. */
function conditioningOf(result: Result, upstream: Upstream) {
  const { gainDb = 0, repeatTo } = findTask(result.task.id);
  return { gainDb, repeatTo, ...headKindOf(result).conditioning?.(upstream) };
}

/** One call at a time. The upstream is loaded by the first, and stays until `dispose`. */
export class Predictor {
  private readonly start: Upstream;
  /** Of a tuned result, the one that the latest fold's training left. */
  private upstream: Upstream;
  private readonly readers = new Map<number | undefined, Reader>();
  private core?: Core;
  private loaded?: LoadedUpstream;

  /** Refuses any upstream but the one that the head was trained on. */
  constructor(
    private readonly platform: Platform,
    private readonly head: Head,
    upstream: Upstream,
    private readonly options: PredictorOptions = {},
  ) {
    this.upstream = this.start = upstreamFor(head.result, upstream);
  }

  /** Short clips share the upstream's work. With no `fold`, the heads of all folds answer together. */
  async predict(clips: readonly NamedClip[], job: Job = {}, fold?: number): Promise<Reading[]> {
    const { result } = this.head;
    const { maxSeconds = Infinity } = headKindOf(result);
    const enrolments = takesEnrolment(result.task.id) ? clips.map((clip) => this.enrolmentOf(clip)) : [];
    for (const { name, samples } of [...clips, ...enrolments]) {
      if (samples.length <= maxSeconds * SAMPLE_RATE) continue;
      const seconds = Math.ceil(samples.length / SAMPLE_RATE);
      throw fileError(
        name,
        `it lasts ${seconds} s, and this head takes up to ${maxSeconds} s. Cut it into parts.`,
      );
    }
    await this.adapt(fold, job);
    const read = await this.readerOf(fold);
    let done = 0;
    return this.overBatches(clips, job, (some, extract) =>
      read(
        some,
        extract,
        enrolments.slice(done, (done += some.length)).map(({ samples }) => samples),
      ),
    );
  }

  /** Every layer's frames as the head takes them, before any rounding. */
  async hiddenStates(clip: NamedClip, job: Job = {}): Promise<Frames[]> {
    const { card } = this.upstream;
    ensureStatesFit(card, clip.name, clip.samples);
    await this.adapt(undefined, job);
    const [states] = await this.overBatches([clip], job, async ([samples], extract) => {
      const floats = (layers: Frames[]) => layers[layers.length - 1].data;
      const [layers] = await extract({ compute: statesOf, floats }, [samples]);
      return [layers.map((layer) => joinFrames([layer], framesKept(samples.length, card.stride)))];
    });
    return states;
  }

  async dispose(): Promise<void> {
    await this.loaded?.session.dispose();
    this.core?.dispose();
    this.readers.clear();
    this.loaded = this.core = undefined;
  }

  private enrolmentOf({ name, enrolment }: NamedClip): NamedClip {
    if (!enrolment)
      throw fileError(name, 'this head also needs an enrolment: a clip of the speaker to listen for.');
    const { samples } = enrolment;
    ensureLongEnough(this.upstream, samples.length, enrolment.name);
    if (samples.every((sample) => sample === samples[0]))
      throw fileError(enrolment.name, 'it is silent, so it enrols nobody.');
    return enrolment;
  }

  private async adapt(fold: number | undefined, job: Job): Promise<void> {
    const { result, folds } = onlyFold(this.head, fold);
    const [[own, { tensors }]] = folds;
    if (!result.recipe.tuning || this.upstream.card.hash === cardUnder(result, own).hash) return;
    await this.dispose();
    this.upstream = await adaptedUpstream(this.start, result.recipe.tuning, tensors, job);
  }

  private async readerOf(fold: number | undefined): Promise<Reader> {
    const known = this.readers.get(fold);
    if (known) return known;
    const head = headAlone(onlyFold(this.head, fold));
    const core = (this.core ??= await Core.create(this.platform.threads));
    const tools = { core, upstream: this.upstream, languageModel: this.options.languageModel };
    const reader = core.within(new Scope(core), () => headKindOf(head.result).load(head, tools));
    this.readers.set(fold, reader);
    return reader;
  }

  private async overBatches<T>(
    given: readonly NamedClip[],
    job: Job,
    work: (clips: Samples[], extract: Extract) => Promise<T[]>,
  ): Promise<T[]> {
    const { platform, upstream } = this;
    const conditioning = conditioningOf(this.head.result, upstream);
    const clips = given.map(({ name, samples }) => ({ name, samples: condition(samples, conditioning) }));
    for (const { name, samples } of clips) ensureLongEnough(upstream, samples.length, name);
    const windows = clips.flatMap(({ samples }) => cutIntoWindows(upstream, samples));
    if (windows.length === 0) return [];
    const { runtime = 'auto', clipCount = 0 } = this.options;
    const [firstClips] = batchesOf(windows, ({ length }) => length, BATCH_SAMPLES);
    const toCome = { firstClips, clipCount: Math.max(clipCount, windows.length) };
    const { session } = (this.loaded ??= await loadUpstream(platform, upstream, runtime, toCome, job));

    const stage = new Stage(job, 'Listening', windows.length, 'steps');
    const outputs: T[] = [];
    for (const batch of batchesOf(clips, ({ samples }) => samples.length, BATCH_SAMPLES)) {
      // Each pass of the upstream counts as one window, and the rest are counted at the end.
      let left = sum(batch.map(({ samples }) => cutIntoWindows(upstream, samples).length));
      const between = () => {
        const passed = Math.min(1, left - 1);
        left -= passed;
        return stage.advance(passed);
      };
      const extract: Extract = async (reduction, some) => {
        const values = await reduction.compute(upstream, session, some, between);
        const bad = values.findIndex((value) => !reduction.floats(value).every(Number.isFinite));
        if (bad < 0) return values;
        const { name } = batch[some.length === batch.length ? bad : 0];
        throw fileError(name, `${upstream.card.name} gives values that are not finite for it.`);
      };
      outputs.push(
        ...(await work(
          batch.map(({ samples }) => samples),
          extract,
        )),
      );
      await stage.advance(left);
    }
    return outputs;
  }
}
