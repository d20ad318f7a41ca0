/** Finds a result's clips in a dataset again, and checks that they are those that were scored. */
import { decodeAudio, SAMPLE_RATE } from '../audio/decode.ts';
import { batchesOf, defined } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import type { Job } from '../base/job.ts';
import type { Clip, Manifest } from '../datasets/manifest.ts';
import { mixSpeakers } from '../datasets/mixtures.ts';
import { sourcedSet } from '../datasets/sourced.ts';
import { trialSet } from '../datasets/target-speaker/set.ts';
import { decodeJson, encodeJson } from '../store/record.ts';
import type { Bytes, Store } from '../store/store.ts';
import { setOptionsOf, takesEnrolment, takesSources, trialOptionsOf } from '../tasks/mixing.ts';
import { enrolmentId } from '../tasks/target-speaker.ts';
import { backgroundWindow } from './design.ts';
import { boundsOf, type Excerpt } from './features/excerpt.ts';
import type { Samples } from './features/windows.ts';
import { ifRoom } from './if-room.ts';
import type { Result } from './result.ts';

const BYTES_AT_ONCE = 8e6;
const LEAST_FILE_BYTES = 125e3;

/** Beside the result's heads, and so deleted with them: pairs of a clip's id and the mark of its bytes. */
const marksKey = (resultId: string) => `${resultId}/audio`;
const markOf = async (bytes: Bytes) => (await sha256(bytes)).slice(0, 12);

function scoredIds({ details, predictions }: Result): string[] {
  if (details.kind === 'verification') return details.trials.flatMap(({ first, second }) => [first, second]);
  if (details.kind === 'diarization') return details.recordings.map(({ id }) => id);
  if (details.kind === 'search') return [...details.queries.map(({ id }) => id), ...details.documents];
  return predictions.map(({ id }) => id);
}

function clipsById({ clips, recordings = [], searches }: Manifest): Map<string, Clip> {
  const searched = Object.values(searches ?? {}).flatMap(({ queries, documents }) =>
    queries.concat(documents),
  );
  return new Map([...searched, ...recordings, ...clips].map((clip) => [clip.id, clip]));
}

/** A result has one hash for all its test clips, which cannot vouch for one of them without reading the rest. */
export async function noteScoredAudio(store: Store, result: Result, manifest: Manifest): Promise<void> {
  const scored = new Set(scoredIds(result));
  const clips = [...clipsById(manifest).values()].filter(({ id }) => scored.has(id));
  const marks: [string, string][] = [];
  const mark = ({ id, audio }: Clip) =>
    audio.read().then(
      async (bytes) => marks.push([id, await markOf(bytes)]),
      // A file that has gone since it was scored must not cost the result.
      () => undefined,
    );
  for (const some of batchesOf(clips, ({ audio }) => Math.max(audio.size, LEAST_FILE_BYTES), BYTES_AT_ONCE))
    await Promise.all(some.map(mark));
  await ifRoom(store.put('heads', [[marksKey(result.id), encodeJson(marks)]]));
}

export interface ScoredAudio {
  /** Any clip of the dataset, as it was before the task's gain or trimming. */
  load(clipId: string): Promise<Samples>;
}

/** Refuses a dataset that is not the result's. Mixtures are made again from their seed. */
export async function openScoredAudio(
  store: Store,
  result: Result,
  { manifest, noise }: { manifest: Manifest; noise?: FileSet },
  job: Job = {},
): Promise<ScoredAudio> {
  const { details, recipe, slots } = result;
  const isMixed = details.kind === 'diarization';
  const isMasked = takesSources(recipe.task);
  if ((isMixed || isMasked || takesEnrolment(recipe.task)) && recipe.noise !== undefined && !noise)
    throw new InputError(`These mixtures had noise from ${recipe.noise}. Give that folder with the dataset.`);
  const set = isMasked ? await sourcedSet(manifest, { ...setOptionsOf(recipe), noise }, job) : { manifest };
  const clips = clipsById(
    isMixed ? await mixSpeakers(manifest, { seed: recipe.seed, noise }, job) : set.manifest,
  );
  if (takesEnrolment(recipe.task)) {
    for (const trial of (await trialSet(manifest, { ...trialOptionsOf(recipe), noise }, job)).manifest.clips)
      clips.set(trial.id, trial).set(enrolmentId(trial.id), defined(trial.enrolments)[0]);
  }
  const [stored] = await store.get('heads', [marksKey(result.id)]);
  const marks = new Map(decodeJson(stored) as [string, string][] | undefined);
  const predictions = new Map(result.predictions.map((prediction) => [prediction.id, prediction]));
  const seconds = new Map(isMixed ? details.recordings.map(({ id, seconds }) => [id, seconds]) : []);

  function excerptOf(id: string): Excerpt | undefined {
    const clip = clips.get(id);
    if (clip) return { id, clip };
    const [, whole, window] = /^(.*)#(\d+)$/s.exec(id) ?? [];
    const recording = clips.get(whole);
    return recording?.background && backgroundWindow(recording, Number(window) - 1);
  }

  function differs({ id, clip }: Excerpt, mark: string, samples: number): string | undefined {
    if (marks.has(id)) return marks.get(id) === mark ? undefined : 'its bytes have changed';
    if (seconds.has(id) && seconds.get(id) !== samples / SAMPLE_RATE) return 'its length differs';
    const { speaker, expected = [] } = predictions.get(id) ?? {};
    if (speaker !== undefined && speaker !== clip.speaker) return 'its speaker differs';
    const slot = slots.find(({ name }, at) => at < expected.length && expected[at] !== clip.labels.get(name));
    return slot && `its ${slot.name} differs`;
  }

  async function load(id: string): Promise<Samples> {
    const excerpt = excerptOf(id);
    if (!excerpt) throw fileError(manifest.name, `it has no clip ${id}, so it is not this result’s dataset.`);
    const { audio } = excerpt.clip;
    const bytes = await audio.read();
    const mark = await markOf(bytes);
    const samples = await decodeAudio(bytes, audio.path);
    const cause = differs(excerpt, mark, samples.length);
    if (cause) throw fileError(id, `this is not the clip that was scored: ${cause}.`);
    return excerpt.crop ? samples.slice(...boundsOf(excerpt, samples.length)) : samples;
  }

  // One changed file must not silence the others, so the dataset is refused only if its ends and middle all fail.
  const ids = scoredIds(result);
  const witnesses = [0, ids.length >> 1, ids.length - 1].flatMap((at) => ids[at] ?? []);
  if (witnesses.length > 0)
    await Promise.any(witnesses.map(load)).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
  return { load };
}
