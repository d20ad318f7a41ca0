import { defined, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { naturalOrder } from '../../base/files.ts';
import { formatCount, plural } from '../../base/format.ts';
import { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { accuracy, accuracyInterval } from '../../metrics/accuracy.ts';
import type { Slot } from '../result.ts';
import type { Answer, Question } from './question.ts';

const MAX_CLASSES = 20_000;
export const ACCURACY = { name: 'Accuracy', unit: '%', lowerIsBetter: false };

export function ensureClassCount(name: string, column: string, clips: Clip[]): void {
  const classes = new Set(clips.flatMap((clip) => clip.labels.get(column) ?? [])).size;
  if (classes >= 2 && classes <= MAX_CLASSES) return;
  throw new InputError(
    `${name}: "${column}" has ${plural(classes, 'different value')}, and a task needs from 2 to ${formatCount(MAX_CLASSES)}.`,
  );
}

/** Of values that are compared as text; the first of equals. */
export function commonest<Value>(values: Value[]): Value {
  return [...groupBy(values, String).values()].reduce((most, other) =>
    other.length > most.length ? other : most,
  )[0];
}

const outcomesOf = (answers: Answer[]) =>
  answers.map(({ expected, predicted, weight, speaker }) => ({
    right: expected.every((one, slot) => one === predicted[slot]),
    weight,
    speaker,
  }));

/** One class for each column, among those that training sees, in the order that people sort them. */
export function classesQuestion(columns: string[], train: Clip[]): Question {
  return slotsQuestion(
    columns.map((name) => ({
      name,
      classes: [...new Set(train.map((clip) => defined(clip.labels.get(name))))].sort().sort(naturalOrder),
    })),
  );
}

export function slotsQuestion(slots: Slot[]): Question {
  const numbers = slots.map(
    ({ classes }) => new Map<string | undefined, number>(classes.map((name, number) => [name, number])),
  );
  const score = (answers: Answer[]) => accuracy(outcomesOf(answers));
  return {
    details: { kind: 'classes' },
    measure: ACCURACY,
    slots,
    head: { slotSizes: slots.map(({ classes }) => classes.length) },
    about: { slots },
    encode: (clip) => slots.map(({ name }, slot) => numbers[slot].get(clip.labels.get(name)) ?? 0),
    decode: (answer) => slots.map(({ classes }, slot) => classes[answer[slot]]),
    score,
    metrics(answers, seed) {
      const bySpeaker = answers.some(({ speaker }) => speaker !== undefined);
      const interval = accuracyInterval(outcomesOf(answers), bySpeaker, new Random('bootstrap', seed));
      return { accuracy: { ...ACCURACY, value: score(answers), interval } };
    },
    intervalNote: ', and never narrower than Wilson’s interval',
    guess: commonest,
  };
}
