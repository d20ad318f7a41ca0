/** The audio that an example stands for. */
import { amplified } from '../../audio/normalise.ts';
import { trimSilence } from '../../audio/silence.ts';
import { preferring } from '../../base/collections.ts';
import type { Clip } from '../../datasets/manifest.ts';
import type { Samples } from './windows.ts';

/** What a task does to every clip before the upstream. */
export interface Conditioning {
  gainDb: number;
  /** Trims silence, unless that leaves too little; and pads a clip that is too short, with zeros, to this length. */
  trimToAtLeast?: number;
  /** Keeps this many samples from the start, and repeats a clip that has fewer. */
  repeatTo?: number;
}

/** At most `samples`, from `start`, or from where `position` (0 to 1) says. */
export type Crop = { samples: number } & ({ position: number } | { start: number });

export interface Excerpt {
  /** The clip's id, and a number if the clip gives several excerpts. */
  id: string;
  clip: Clip;
  crop?: Crop;
  /** Drawn for one use, so its features are not worth keeping. */
  once?: true;
  /** Where the audio is augmented with RawBoost: the seed of that. */
  boost?: number;
  /** A second input, from one of the clip's `enrolments`. */
  enrolment?: Excerpt;
}

function repeated(samples: Samples, length: number): Samples {
  const whole = new Float32Array(samples.length > 0 ? length : 0);
  for (let at = 0; at < whole.length; at += samples.length) whole.set(samples.subarray(0, length - at), at);
  return whole;
}

export function condition(whole: Samples, { gainDb, trimToAtLeast, repeatTo }: Conditioning): Samples {
  const samples = repeatTo ? repeated(whole, repeatTo) : whole;
  const scaled = gainDb === 0 ? samples : amplified(samples, 10 ** (gainDb / 20));
  if (trimToAtLeast === undefined) return scaled;
  const trimmed = trimSilence(scaled);
  if (trimmed.length >= trimToAtLeast) return trimmed;
  const padded = new Float32Array(Math.max(scaled.length, trimToAtLeast));
  padded.set(scaled);
  return padded;
}

/** The excerpt's samples within its clip, which has `clipSamples`. */
export function boundsOf({ crop }: Excerpt, clipSamples: number): [start: number, end: number] {
  if (!crop) return [0, clipSamples];
  const start =
    'start' in crop ? crop.start : Math.floor(crop.position * (Math.max(0, clipSamples - crop.samples) + 1));
  return [start, Math.min(clipSamples, start + crop.samples)];
}

export type SamplesOf = (clip: Clip) => number;

export function lengthOf(excerpt: Excerpt, samplesOf: SamplesOf): number {
  const [start, end] = boundsOf(excerpt, samplesOf(excerpt.clip));
  return end - start;
}

/** Whether the excerpt is a random part of its clip, or has random noise. */
export function isDrawn({ crop, clip, boost }: Excerpt, samplesOf: SamplesOf): boolean {
  if (boost !== undefined) return true;
  return crop !== undefined && 'position' in crop && samplesOf(clip) > crop.samples;
}

/** The same length from another place in the clip, or with other noise, for one use. */
export function redrawn(excerpt: Excerpt, position: number): Excerpt {
  if (excerpt.boost !== undefined) return { ...excerpt, boost: position, once: true };
  return { ...excerpt, crop: excerpt.crop && { samples: excerpt.crop.samples, position }, once: true };
}

export function withEnrolments(excerpts: readonly Excerpt[]): Excerpt[] {
  return excerpts.flatMap((excerpt) => (excerpt.enrolment ? [excerpt, excerpt.enrolment] : excerpt));
}

/** Those of the clips that last so many samples, or else all. */
export function longEnough(clips: Clip[], samples: number, samplesOf: SamplesOf): Clip[] {
  return preferring(clips, (clip) => samplesOf(clip) >= samples);
}
