/** `auto`: the fastest runtime that agrees with the CPU's result on the user's own clips. */
import { z } from 'zod';
import { defined, sum } from '../../base/collections.ts';
import { messageOf } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import type { Frames, Session } from '../../tensor/frames.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { ifRoom } from '../if-room.ts';
import type { Platform } from '../platform.ts';
import { RUNTIMES, type Recipe } from '../recipe.ts';
import { BATCH_SAMPLES, runWindows, type Samples } from './windows.ts';
import { openSession, usableRuntimes, type Runtime } from './runtimes.ts';

/** The largest {@link disagreement} that is allowed in any layer. */
const TOLERANCE = 2e-3;
/** Below this much work, loading a second runtime takes longer than it could save. */
export const MACS_WORTH_A_TRIAL = 4e11;

const choiceSchema = z.object({
  runtime: z.enum([...RUNTIMES, 'cuda']).exclude(['auto']),
  reason: z.string(),
  macsPerSecond: z.number().optional(),
});
export type RuntimeChoice = z.infer<typeof choiceSchema>;
export type LoadedUpstream = RuntimeChoice & { session: Session };

/** Machines that share a cache may have the same processor, and another GPU or none. */
async function choiceKey(platform: Platform, upstream: Upstream, usable: Runtime[]): Promise<string> {
  const gpu = usable.includes('webgpu') ? await platform.gpu.find() : undefined;
  const parts = [platform.deviceName, upstream.card.hash, ...usable, ...(gpu ? [gpu.name] : [])];
  return `runtime/${await sha256(parts.join('\n'))}`;
}

export async function rememberedChoice(
  platform: Platform,
  upstream: Upstream,
  usable: Runtime[],
): Promise<RuntimeChoice | undefined> {
  const [stored] = await platform.store.get('settings', [await choiceKey(platform, upstream, usable)]);
  return choiceSchema.safeParse(decodeJson(stored)).data;
}

/**
 * The largest difference, as a share of the layer's RMS plus the value's own size: trained models have a few values of a
 * hundred times the RMS, whose rounding is as much larger. NaN if either holds one, and infinite if their sizes differ.
 */
export function disagreement({ data: actual }: Frames, { data: reference }: Frames): number {
  if (actual.length !== reference.length) return Infinity;
  const rms = Math.sqrt(reference.reduce((squares, value) => squares + value * value, 0) / reference.length);
  return reference.reduce((worst, value, i) => {
    const difference = Math.abs(actual[i] - value);
    return difference === 0 ? worst : Math.max(worst, difference / (rms + Math.abs(value)));
  }, 0);
}

/**
 * The first pass pays for compiling, so the second is the one that is timed. On a CPU one clip compiles everything. A GPU
 * has other shaders and buffers for other sizes, so its first pass is on all the clips.
 */
async function timedRun(upstream: Upstream, runtime: Runtime, session: Session, clips: Samples[]) {
  async function pass(some: Samples[]) {
    const start = performance.now();
    const states: Frames[] = [];
    for await (const windows of runWindows(upstream, session, some))
      states.push(...windows.flatMap(({ layers }) => layers));
    return { states, seconds: (performance.now() - start) / 1000 };
  }
  await pass(runtime === 'webgpu' || runtime === 'cuda' ? clips : clips.slice(0, 1));
  return pass(clips);
}

async function trial(
  platform: Platform,
  upstream: Upstream,
  runtimes: Runtime[],
  clips: Samples[],
  job: Job,
): Promise<LoadedUpstream> {
  let best: { runtime: Runtime; session: Session; seconds: number } | undefined;
  let reference: Frames[] | undefined;
  const findings: string[] = [];
  for (const [index, runtime] of runtimes.entries()) {
    let loser: Session | undefined;
    try {
      const session = (loser = await openSession(platform, upstream, runtime, job));
      await new Stage(job, 'Comparing runtimes', runtimes.length, 'steps').skip(index);
      const { states, seconds } = await timedRun(upstream, runtime, session, clips);
      const expected = (reference ??= states);
      const error = Math.max(...states.map((state, at) => disagreement(state, expected[at])));
      const agrees = states === reference || error <= TOLERANCE;
      findings.push(
        agrees ? `${runtime} took ${seconds.toFixed(2)} s` : `${runtime} disagreed with ${runtimes[0]}`,
      );
      if (agrees && (!best || seconds < best.seconds))
        [loser, best] = [best?.session, { runtime, session, seconds }];
    } catch (error) {
      if (!best || job.signal?.aborted) {
        await best?.session.dispose();
        throw error;
      }
      findings.push(`${runtime} failed (${messageOf(error)})`);
    } finally {
      await loser?.dispose();
    }
  }
  const { runtime, session, seconds } = defined(best);
  const macsPerSecond = sum(clips.map((clip) => upstream.cost(clip.length).macs)) / seconds;
  return {
    runtime,
    session,
    macsPerSecond,
    reason: `${runtime} was the fastest that agreed with the CPU result: ${findings.join(', ')}.`,
  };
}

/** `firstClips` are some of the `clipCount` clips to come. */
export async function loadUpstream(
  platform: Platform,
  upstream: Upstream,
  requested: Recipe['runtime'],
  work: { firstClips: Samples[]; clipCount: number },
  job: Job,
): Promise<LoadedUpstream> {
  const usable = await usableRuntimes(platform, upstream, requested);
  const open = async (choice: RuntimeChoice) => ({
    ...choice,
    session: await openSession(platform, upstream, choice.runtime, job),
  });
  const [runtime] = usable;
  if (usable.length === 1) {
    return open({
      runtime,
      reason:
        runtime === requested
          ? `${runtime} was asked for.`
          : `${runtime} is the one that suits this model on this device.`,
    });
  }
  const remembered = await rememberedChoice(platform, upstream, usable);
  if (remembered) return open(remembered);
  const meanMacs =
    sum(work.firstClips.map((clip) => upstream.cost(clip.length).macs)) / work.firstClips.length;
  // With a named runtime the choice must not rest on the size, or the shards of one run might differ.
  if (requested === 'auto' && meanMacs * work.clipCount < MACS_WORTH_A_TRIAL)
    return open({
      runtime,
      reason: `${runtime} was used, as the job was too small to gain from timing others.`,
    });

  const clips = work.firstClips
    .slice(0, upstream.validFrames ? 1 : undefined)
    .map((clip) => clip.subarray(0, BATCH_SAMPLES));
  const { session, ...choice } = await trial(platform, upstream, usable, clips, job);
  await ifRoom(
    platform.store.put('settings', [[await choiceKey(platform, upstream, usable), encodeJson(choice)]]),
  );
  return { ...choice, session };
}
