import { levelsOf } from '../../analysis/find/loudness.ts';
import { SKETCH_WIDTH, Sketcher } from '../../analysis/find/sketch.ts';
import { joinSamples } from '../../audio/join.ts';
import { fileError } from '../../base/errors.ts';
import type { Job, Stage } from '../../base/job.ts';
import type { Core } from '../../tensor/core/core.ts';
import type { Frames, Session } from '../../tensor/frames.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { loadUpstream } from '../features/choose-runtime.ts';
import { usableRuntimes } from '../features/runtimes.ts';
import { statesOf, type Samples } from '../features/windows.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';
import { withLayers } from './layers.ts';
import { geometryOf, ownSamples, type Geometry, type Heard } from './pieces.ts';

/** What is kept of some sound. */
export interface Sketched {
  samples: number;
  /** Of each frame, in decibels. */
  levels: Int16Array<ArrayBuffer>;
  /** [frames, layers, {@link SKETCH_WIDTH}]. */
  sketches: Int8Array<ArrayBuffer>;
}

/** Sketches sound with some layers of a model, which is loaded when it is first needed. */
export class Encoder {
  readonly geometry: Geometry;
  private readonly upstream: Upstream;
  private sketchers?: Sketcher[];
  private session?: Session;

  constructor(
    private readonly platform: Platform,
    private readonly core: Core,
    whole: Upstream,
    readonly layers: readonly number[],
    private readonly runtime: Recipe['runtime'],
  ) {
    this.upstream = withLayers(whole, layers);
    this.geometry = geometryOf(whole);
  }

  /** `toCome` is roughly how many windows the job has, where that is worth choosing a runtime for. */
  async encode(batch: readonly Heard[], stage: Stage, job: Job, toCome?: number): Promise<Sketched[]> {
    const { upstream } = this;
    const windows = batch.map(({ window }) =>
      window.length < upstream.minSamples
        ? joinSamples([window, new Float32Array(upstream.minSamples - window.length)])
        : window,
    );
    this.session ??= await stage.without(() => this.load(windows, job, toCome));
    const states = await statesOf(upstream, this.session, windows, () => stage.skip(0));
    return batch.map((heard, at) => this.sketch(heard, states[at]));
  }

  async unload(): Promise<void> {
    await this.session?.dispose();
    this.session = undefined;
  }

  private async load(firstClips: Samples[], job: Job, toCome?: number): Promise<Session> {
    const { platform, upstream } = this;
    // For a query alone, the CPU reference has answered before any other runtime has loaded.
    const usable = toCome ? [] : await usableRuntimes(platform, upstream, this.runtime);
    const runtime = usable.find((own) => own !== 'cuda') ?? this.runtime;
    return (await loadUpstream(platform, upstream, runtime, { firstClips, clipCount: toCome ?? 1 }, job))
      .session;
  }

  private sketch(heard: Heard, states: Frames[]): Sketched {
    const { layers, geometry, upstream } = this;
    const { name, stride } = upstream.card;
    const pooled = geometry.hop / stride;
    const given = Math.ceil(states[0].frames / pooled);
    const first = Math.min(given - 1, heard.lead / geometry.hop);
    const frames = Math.min(given - first, Math.ceil(heard.length / geometry.hop));

    const sketches = new Int8Array(frames * layers.length * SKETCH_WIDTH);
    this.sketchers ??= layers.map((layer, at) => new Sketcher(layer, states[at].width));
    this.sketchers.forEach((sketcher, at) => {
      const rows = sketcher.sketch(this.core, states[at], pooled);
      if (!rows) throw fileError(heard.name, `${name} gives values that are not finite for it.`);
      for (let frame = 0; frame < frames; frame++) {
        const from = (first + frame) * SKETCH_WIDTH;
        sketches.set(rows.subarray(from, from + SKETCH_WIDTH), (frame * layers.length + at) * SKETCH_WIDTH);
      }
    });
    return { samples: heard.length, levels: levelsOf(ownSamples(heard), geometry.hop, frames), sketches };
  }
}

/** Beside 1 for any other layer. The front end says more of the voice than they do. */
const FRONT_END_WEIGHT = 0.6;

/** The sketches of some of the `stored` layers, side by side. */
export function framesIn(
  { sketches, levels }: Sketched,
  stored: readonly number[],
  layers: readonly number[],
): Frames {
  const [frames, width] = [levels.length, layers.length * SKETCH_WIDTH];
  const data = new Float32Array(frames * width);
  layers.forEach((layer, at) => {
    const weight = layer === 0 ? FRONT_END_WEIGHT : 1;
    for (let frame = 0; frame < frames; frame++) {
      const from = (frame * stored.length + stored.indexOf(layer)) * SKETCH_WIDTH;
      const to = frame * width + at * SKETCH_WIDTH;
      for (let i = 0; i < SKETCH_WIDTH; i++) data[to + i] = weight * sketches[from + i];
    }
  });
  return { data, frames, width };
}
