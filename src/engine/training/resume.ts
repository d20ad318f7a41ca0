/** Keeps training's state in the store, so that a run that was paused or interrupted carries on. */
import { sum } from '../../base/collections.ts';
import type { Stage } from '../../base/job.ts';
import { deleteUnder, getRecord, putRecord } from '../../store/pieces.ts';
import type { StoredRecord } from '../../store/record.ts';
import type { Store } from '../../store/store.ts';
import { ifRoom } from '../if-room.ts';
import type { Candidate, History } from './candidate.ts';

/** Saving takes at most a twentieth of the time, and happens at most this often. */
const SAVE_EVERY_MS = 5000;
const WORK_PER_SAVE = 20;

/** The record that `work` gave before an interruption, or else a new one. `work` may keep its state under `<key>/state`. */
export async function once<About>(
  store: Store,
  key: string,
  stage: Stage,
  steps: number,
  work: () => Promise<StoredRecord<About>>,
): Promise<StoredRecord<About>> {
  const earlier = await getRecord<About>(store, 'training', `${key}/outcome`);
  if (earlier) await stage.skip(steps);
  const record = earlier ?? (await work());
  async function replaceState(): Promise<void> {
    if (!earlier) await putRecord(store, 'training', `${key}/outcome`, record);
    await deleteUnder(store, 'training', `${key}/state`);
  }
  await ifRoom(replaceState());
  return record;
}

/** Calls `round`, which moves some of the candidates on, until all have finished, and then `score`. A pause in either saves. */
export async function trainToEnd<Outcome>(
  store: Store,
  key: string,
  candidates: Candidate[],
  stage: Stage,
  round: () => Promise<void>,
  score: () => Promise<Outcome>,
): Promise<Outcome> {
  const keyOf = (index: number) => `${key}/state/${index}`;
  for (const [index, candidate] of candidates.entries()) {
    const saved = await getRecord<History>(store, 'training', keyOf(index));
    if (saved) candidate.restore(saved);
  }
  const stepsDone = () => sum(candidates.map((candidate) => candidate.stepsDone));
  await stage.skip(stepsDone());

  const versionOf = ({ history, finished }: Candidate) =>
    [history.step, history.curve.length, finished].join();
  const saved = candidates.map(versionOf);
  let saveAt = performance.now() + SAVE_EVERY_MS;
  async function save(): Promise<void> {
    const start = performance.now();
    for (const [index, candidate] of candidates.entries()) {
      if (versionOf(candidate) !== saved[index])
        await ifRoom(putRecord(store, 'training', keyOf(index), await candidate.snapshot()));
      saved[index] = versionOf(candidate);
    }
    saveAt = performance.now() + Math.max(SAVE_EVERY_MS, WORK_PER_SAVE * (performance.now() - start));
  }

  try {
    while (!candidates.every((candidate) => candidate.finished)) {
      if (performance.now() >= saveAt) await save();
      const before = stepsDone();
      await round();
      await stage.advance(stepsDone() - before);
    }
    return await score();
  } catch (error) {
    if (stage.cancelled) await save();
    throw error;
  }
}
