/** A clip and its clean sources, read together and checked against each other. */
import { loadAtOwnRate, loadAudio } from '../../audio/decode.ts';
import { defined } from '../../base/collections.ts';
import { fileError, isBadInput } from '../../base/errors.ts';
import { formatCount } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import type { BadClip, Clip } from '../../datasets/manifest.ts';
import type { Samples } from '../features/windows.ts';

/** Two steps of 16 bits, which dither alone spans. */
const SILENT_RANGE = 2 / 32_768;

const filesOf = ({ audio, sources }: Clip) => [audio, ...defined(sources)];

/** At 16 kHz. */
export async function loadWithSources(clip: Clip): Promise<{ input: Samples; references: Samples[] }> {
  const [input, ...references] = await Promise.all(filesOf(clip).map((file) => loadAudio(file)));
  return { input, references };
}

export function isSilent(wave: Float32Array): boolean {
  return wave.every((sample) => Math.abs(sample - wave[0]) <= SILENT_RANGE);
}

/** Gives a hash of the sources, or refuses the clip by name. */
export async function checkSources(clip: Clip): Promise<string> {
  const files = filesOf(clip);
  const [input, ...sources] = await Promise.all(files.map(loadAtOwnRate));
  for (const [at, { rate, samples }] of sources.entries()) {
    const refusal = (cause: string) =>
      fileError(clip.audio.path, `its reference ${files[at + 1].path} ${cause}.`);
    const sizes = (own: number, other: number, unit: string) =>
      refusal(`has ${formatCount(own)} ${unit}, while it has ${formatCount(other)}`);
    if (rate !== input.rate) throw sizes(rate, input.rate, 'samples a second');
    if (samples.length !== input.samples.length) throw sizes(samples.length, input.samples.length, 'samples');
    if (isSilent(samples)) throw refusal('is silent');
  }
  if (isSilent(input.samples)) throw fileError(clip.audio.path, 'it is silent, and its reference is not.');
  return (await Promise.all(sources.map(({ samples }) => sha256(samples)))).join(' ');
}

/** For a method's `examine`: the clips that `check` refuses. */
export async function examineEach(clips: readonly Clip[], job: Job, check: (clip: Clip) => Promise<void>) {
  const stage = new Stage(job, 'Checking references', clips.length, 'clips');
  const badClips = new Map<Clip, BadClip>();
  for (const clip of clips) {
    try {
      await check(clip);
    } catch (error) {
      if (!isBadInput(error)) throw error;
      badClips.set(clip, { id: clip.id, reason: error.message });
    }
    await stage.advance();
  }
  return badClips;
}
