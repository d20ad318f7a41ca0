/** From a head's frames to turns and back, as s3prl's diarization does it. */

import { SAMPLE_RATE } from '../audio/formats.ts';
import { range } from '../base/collections.ts';
import type { Turn } from '../datasets/manifest.ts';
import type { Frames } from '../tensor/frames.ts';
import { bestAssignment } from './assignment.ts';
import { speakersOf } from './der.ts';
import { roundToDecimals, roundToEven } from './rounding.ts';

export interface TurnRule {
  threshold: number;
  /** In frames, and odd. 1 leaves a track as it is. */
  medianWidth: number;
  frameSeconds: number;
}

/** As s3prl's make_rttm.py, which rounds starts and lengths to 0.01 s. Speakers are named by column: `0`, `1`, ... */
export function turnsFrom(
  { data, frames, width }: Frames,
  { threshold, medianWidth, frameSeconds }: TurnRule,
): Turn[] {
  const reach = medianWidth >> 1;
  const seconds = (count: number) => roundToDecimals(count * frameSeconds, 2);
  return range(width).flatMap((track) => {
    const vote = (frame: number) =>
      Number(frame >= 0 && frame < frames && data[frame * width + track] > Math.fround(threshold));
    const turns: Turn[] = [];
    let votes = 0;
    let first = -1;
    for (let frame = -reach; frame <= frames; frame++) {
      votes += vote(frame + reach) - vote(frame - reach - 1);
      if (votes > reach) {
        if (first < 0) first = frame;
      } else if (first >= 0) {
        const start = seconds(first);
        turns.push({
          speaker: String(track),
          start,
          end: roundToDecimals(start + seconds(frame - first), 2),
        });
        first = -1;
      }
    }
    return turns;
  });
}

/** Labels as [frames, tracks], with the speakers in sorted order. Tracks beyond the speakers stay silent. */
export function activityOf(
  turns: readonly Turn[],
  frames: number,
  frameSeconds: number,
  tracks: number,
): Float32Array<ArrayBuffer> {
  const speakers = speakersOf(turns);
  if (speakers.length > tracks)
    throw new RangeError(`${speakers.length} speakers do not fit in ${tracks} tracks.`);
  // Times often fall half way between frames, so the protocol's order of operations decides how they round.
  const shift = Math.fround(frameSeconds * SAMPLE_RATE);
  const frameAt = (seconds: number) =>
    Math.max(0, Math.min(frames, roundToEven((seconds * SAMPLE_RATE) / shift)));
  const activity = new Float32Array(frames * tracks);
  for (const { speaker, start, end } of turns) {
    const track = speakers.indexOf(speaker);
    for (let frame = frameAt(start), last = frameAt(end); frame < last; frame++)
      activity[frame * tracks + track] = 1;
  }
  return activity;
}

/** The percentage of frames and tracks that are right at a probability of one half, under the best order of tracks. */
export function frameAccuracy({ data, frames, width }: Frames, activity: Float32Array): number {
  const agreements = range(width).map((track) =>
    Float64Array.from(range(width), (other) => {
      let same = 0;
      for (let at = 0; at < frames * width; at += width)
        same += Number(data[at + track] > 0.5 === activity[at + other] > 0);
      return same;
    }),
  );
  let right = 0;
  for (const [track, other] of bestAssignment(agreements)) right += agreements[track][other];
  return (100 * right) / (frames * width);
}
