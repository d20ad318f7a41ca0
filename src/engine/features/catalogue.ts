/**
 * Features are filed by their audio, which datasets may share, so each run leaves a note of whose they are. A note is
 * named after its content and never changed, so that runs at the same time lose none of each other's.
 */
import { z } from 'zod';
import { groupBy, sum } from '../../base/collections.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { deleteKeys } from '../../store/bulk.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import { firstPart, holdsFrames, type Store } from '../../store/store.ts';

const MARK_DIGITS = 12;
const SAMPLED_ENTRIES = 4;
const FEATURE_KEY = /^(.+?)-([0-9a-f]{64})-(\d+)-(\d+)(?:-.+)?$/;

/** Under `<family>/<hash of the note>`. */
const Note = z.object({
  formatVersion: z.literal(1),
  model: z.string(),
  dataset: z.string(),
  /** The first digits of each clip's audio hash. */
  audio: z.array(z.string()),
});

/** One model's means or frames of one dataset. */
export interface FeatureSet {
  /** `<upstream hash>/<mean or frames>`. */
  family: string;
  model?: string;
  /** Absent for features that no note names. */
  dataset?: string;
  frames: boolean;
  clips: number;
  /** Of the clips, those that another dataset has too. Their bytes are divided among the datasets. */
  sharedClips: number;
  bytes: number;
}

/** `weight` is in proportion to the entry's size. */
function parseKey(key: string) {
  const [, family = firstPart(key), audio = key, start = 0, end = 1] = FEATURE_KEY.exec(key) ?? [];
  const weight = holdsFrames(key) ? Number(end) - Number(start) : 1;
  return { key, family, mark: audio.slice(0, MARK_DIGITS), weight };
}
type Entry = ReturnType<typeof parseKey>;

/** The keys are all of one family. */
export async function noteFeatures(store: Store, model: string, dataset: string, keys: readonly string[]) {
  if (keys.length === 0) return;
  const audio = [...new Set(keys.map((key) => parseKey(key).mark))].sort();
  const note = encodeJson({ formatVersion: 1, model, dataset, audio } satisfies z.infer<typeof Note>);
  const key = `${parseKey(keys[0]).family}/${(await sha256(note)).slice(0, 32)}`;
  // A folder that has all of a run's features need not be writable.
  if (!(await store.get('datasets', [key]))[0]) await store.put('datasets', [[key, note]]);
}

async function readNotes(store: Store, family: string) {
  const notes: { key: string; model: string; dataset: string }[] = [];
  const owners = new Map<string, string[]>();
  for (const key of await store.keys('datasets', `${family}/`)) {
    const note = Note.safeParse(decodeJson((await store.get('datasets', [key]))[0])).data;
    if (!note) continue;
    const { model, dataset, audio } = note;
    notes.push({ key, model, dataset });
    for (const mark of audio) {
      const known = owners.get(mark) ?? [];
      if (!known.includes(dataset)) owners.set(mark, [...known, dataset]);
    }
  }
  return { notes, ownersOf: (mark: string): (string | undefined)[] => owners.get(mark) ?? [undefined] };
}

async function bytesPerWeight(store: Store, entries: Entry[]): Promise<number> {
  let [bytes, weights] = [0, 0];
  for (const { key, weight } of new Random('sizes').shuffled(entries).slice(0, SAMPLED_ENTRIES)) {
    const [value] = await store.get('features', [key]);
    if (value) [bytes, weights] = [bytes + value.length, weights + weight];
  }
  return bytes / (weights || 1);
}

export async function listFeatures(store: Store): Promise<FeatureSet[]> {
  const sets: FeatureSet[] = [];
  const all = (await store.keys('features')).map(parseKey);
  for (const [family, entries] of groupBy(all, (entry) => entry.family)) {
    const { notes, ownersOf } = await readNotes(store, family);
    const rate = await bytesPerWeight(store, entries);
    const shares = [...groupBy(entries, ({ mark }) => mark)].flatMap(([mark, own]) => {
      const owners = ownersOf(mark);
      const weight = sum(own.map((entry) => entry.weight)) / owners.length;
      return owners.map((dataset) => ({ dataset, weight, isShared: owners.length > 1 }));
    });
    for (const [dataset, own] of groupBy(shares, (share) => share.dataset)) {
      sets.push({
        family,
        model: (notes.find((note) => note.dataset === dataset) ?? notes.at(0))?.model,
        dataset,
        frames: holdsFrames(entries[0].key),
        clips: own.length,
        sharedClips: own.filter(({ isShared }) => isShared).length,
        bytes: Math.round(rate * sum(own.map(({ weight }) => weight))),
      });
    }
  }
  return sets;
}

/** Keeps the features that another dataset has too. */
export async function deleteFeatures(store: Store, family: string, dataset: string | undefined, job: Job) {
  const { notes, ownersOf } = await readNotes(store, family);
  const keys = (await store.keys('features', `${firstPart(family)}/`)).filter((key) => {
    const entry = parseKey(key);
    return entry.family === family && ownersOf(entry.mark).every((owner) => owner === dataset);
  });
  await deleteKeys(store, 'features', keys, job);
  await store.delete(
    'datasets',
    notes.filter((note) => note.dataset === dataset).map(({ key }) => key),
  );
}
