/** Takes out of a run the clips that would make its score wrong, and says which and why. */
import { SAMPLE_RATE } from '../audio/decode.ts';
import { InputError } from '../base/errors.ts';
import { SPLITS, type BadClip, type Clip, type Split } from '../datasets/manifest.ts';
import type { Task } from '../tasks/task.ts';
import type { Excerpt } from './features/excerpt.ts';
import { heardWith, type Part } from './design.ts';

export interface Screened {
  parts: Part[];
  removed: BadClip[];
}

/** Leaves out each excerpt for which `faultFinder`'s function gives a reason. */
export function screen(
  parts: readonly Part[],
  faultFinder: (part: Part) => (excerpt: Excerpt, split: Split) => string | undefined,
): Screened {
  const removed = new Map<Clip, BadClip>();
  const screened = parts.map((part) => {
    const faultOf = faultFinder(part);
    const [train, dev, test] = SPLITS.map((split) =>
      part[split].filter((excerpt) => {
        const reason = faultOf(excerpt, split);
        if (reason) removed.set(excerpt.clip, { id: excerpt.clip.id, reason });
        return !reason;
      }),
    );
    return { ...part, train, dev, test };
  });
  return { parts: screened, removed: [...removed.values()] };
}

export function withoutUnusable(parts: readonly Part[], unusable: ReadonlyMap<Clip, BadClip>): Screened {
  return screen(
    parts,
    () =>
      ({ clip }) =>
        heardWith(clip)
          .map((heard) => unusable.get(heard)?.reason)
          .find(Boolean),
  );
}

export function lengthFault(
  task: Task,
  { id }: Clip,
  samples: number,
  maxSeconds: number,
): string | undefined {
  const seconds = samples / SAMPLE_RATE;
  if (seconds <= maxSeconds) return undefined;
  return `${id}: it lasts ${Math.ceil(seconds)} s, and ${task.id} takes up to ${maxSeconds} s. Cut it into utterances.`;
}

/** A method's `screen` for clips that last too long. */
export function upToSeconds(task: Task, maxSeconds: number) {
  return (parts: readonly Part[], surveyed?: (clip: Clip) => { samples: number }): Screened =>
    screen(
      parts,
      () =>
        ({ clip }) =>
          surveyed && lengthFault(task, clip, surveyed(clip).samples, maxSeconds),
    );
}

/** A head cannot give a class that it has never seen. */
export function withoutUnseenClasses(parts: readonly Part[], columns: string[]): Screened {
  return screen(parts, ({ train, fold }) => {
    const seen = columns.map((column) => new Set(train.map(({ clip }) => clip.labels.get(column))));
    return ({ clip }, split) => {
      const column = columns.find((name, slot) => !seen[slot].has(clip.labels.get(name)));
      if (column === undefined || !clip.labels.has(column)) return undefined;
      const where = fold === undefined ? '' : ` of fold ${fold}`;
      return `${clip.id}: its ${column} "${clip.labels.get(column)}" is in ${split} but absent from train${where}.`;
    };
  });
}

/**
 * Test keeps audio that it shares with dev or train, and dev keeps audio that it shares with train. With `keepsOne`,
 * dev and test lose their own further copies too. An excerpt's enrolments count as its audio.
 */
export function withoutLeaks(
  parts: readonly Part[],
  fingerprintOf: (excerpt: Excerpt) => string,
  keepsOne = false,
): Screened {
  const soundsOf = (excerpt: Excerpt) => [
    excerpt,
    ...(excerpt.clip.enrolments ?? []).map((clip) => ({ id: clip.id, clip })),
  ];
  return screen(parts, (part) => {
    const heldOut = new Map<string, { id: string; split: string }>();
    for (const split of ['dev', 'test'] as const) {
      // The protocol itself draws silence for every split from the same background recordings.
      for (const excerpt of part[split].flatMap(soundsOf))
        if (!excerpt.clip.background) heldOut.set(fingerprintOf(excerpt), { id: excerpt.id, split });
    }
    return (excerpt, split) => {
      for (const sound of soundsOf(excerpt)) {
        const twin = heldOut.get(fingerprintOf(sound));
        if (!twin || (twin.split === split && (!keepsOne || twin.id === sound.id))) continue;
        const what = sound === excerpt ? 'it' : `its enrolment ${sound.id}`;
        return `${excerpt.id}: ${what} is the same audio as ${twin.id} in ${twin.split}, so it was left out of ${split}.`;
      }
      return undefined;
    };
  });
}

/** A split that the design left empty may stay so. */
export function ensureNoneEmptied(name: string, before: readonly Part[], { parts, removed }: Screened): void {
  parts.forEach((part, index) => {
    const emptied = SPLITS.find((split) => part[split].length === 0 && before[index][split].length > 0);
    if (emptied)
      throw new InputError(
        `${name}: no usable clip is left in ${emptied}. For example, ${removed[0].reason}`,
      );
  });
}
