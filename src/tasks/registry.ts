import { InputError } from '../base/errors.ts';
import { classify } from './classify.ts';
import { er } from './er.ts';
import { ic } from './ic.ts';
import { ks } from './ks.ts';
import { sid } from './sid.ts';
import { asr } from './asr.ts';
import { asv } from './asv.ts';
import { pr } from './pr.ts';
import { qbe } from './qbe.ts';
import { regress } from './regress.ts';
import { sd } from './sd.ts';
import { sf } from './sf.ts';
import type { FurtherInput, Task } from './task.ts';
import { languageTasks } from './languages.ts';
import { multilingualTasks } from './multilingual.ts';
import { translationTasks } from './translation.ts';
import { retrievalTasks } from './retrieval.ts';
import { maskingTasks } from './masking.ts';
import { conversionTasks } from './conversion.ts';
import { targetSpeakerTasks } from './target-speaker.ts';
import { spoofTasks } from './spoof.ts';

export const TASKS: readonly Task[] = [
  classify,
  regress,
  pr,
  asr,
  ks,
  qbe,
  sid,
  asv,
  sd,
  ic,
  sf,
  er,
  ...languageTasks,
  ...multilingualTasks,
  ...translationTasks,
  ...retrievalTasks,
  ...maskingTasks,
  ...conversionTasks,
  ...targetSpeakerTasks,
  ...spoofTasks,
];

/** A result from a later release may name a task that this one lacks. */
export function knownTask(id: string): Task | undefined {
  return TASKS.find((task) => task.id === id);
}

export function findTask(id: string): Task {
  const task = knownTask(id);
  if (!task)
    throw new InputError(
      `There is no task "${id}". The tasks are ${TASKS.map((known) => known.id).join(', ')}.`,
    );
  return task;
}

/** For a narrow column. */
export const shortTaskName = (id: string) => knownTask(id)?.shortName ?? id.toUpperCase();

export const idsOfTasksReading = (input: FurtherInput) =>
  TASKS.filter((task) => task.input === input).map(({ id }) => id);
