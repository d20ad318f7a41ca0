/** The lengths of clips that have not been read, from a sample that is the same on every machine. */
import { batchesOf, range, sum } from '../../base/collections.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import type { SamplesOf } from './excerpt.ts';
import type { Survey } from './survey.ts';

export const SAMPLED_CLIPS = 24;
const SAMPLED_RUNS = 6;
/** Of long recordings, fewer are read. */
const SAMPLED_BYTES = 200e6;

/** Short runs of neighbours, spread over the dataset: in a Parquet file, neighbours are read together. */
function sampleOf(clips: Clip[]): Clip[] {
  if (clips.length <= SAMPLED_CLIPS) return clips;
  const random = new Random('plan');
  const [stretch, run] = [Math.floor(clips.length / SAMPLED_RUNS), SAMPLED_CLIPS / SAMPLED_RUNS];
  return range(SAMPLED_RUNS).flatMap((index) => {
    const start = index * stretch + random.below(stretch - run + 1);
    return clips.slice(start, start + run);
  });
}

/** Clips that are not in the sample are taken to have as many samples to the byte. */
export async function estimateLengths(survey: Survey, clips: Clip[], minSamples: number, { signal }: Job) {
  const [tried] = batchesOf(sampleOf(clips), ({ audio }) => audio.size, SAMPLED_BYTES);
  await survey.read(tried, { signal });
  const sample = new Set(tried.filter((clip) => !survey.badClips.has(clip)));
  const perByte =
    sum([...sample].map(survey.samplesOf)) / Math.max(1, sum([...sample].map(({ audio }) => audio.size)));
  const samplesOf: SamplesOf = (clip) =>
    sample.has(clip) ? survey.samplesOf(clip) : Math.max(minSamples, Math.round(perByte * clip.audio.size));
  return { sample, samplesOf };
}
