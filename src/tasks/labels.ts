import { InputError } from '../base/errors.ts';
import { listSome } from '../base/format.ts';
import { findColumn } from '../datasets/columns.ts';
import { HOW_TO_LABEL } from '../datasets/layouts/unlabelled.ts';
import type { Manifest } from '../datasets/manifest.ts';
import type { Task } from './task.ts';

/** Whether the user chooses the column that the task reads. */
export function takesLabel({ kind }: Task): boolean {
  return kind === 'classes' || kind === 'number' || kind === 'search';
}

/** The columns to predict: the one that the user named, else the task's own, else the dataset's likeliest. */
export function labelColumnsFor(task: Task, manifest: Manifest, label?: string): string[] {
  if (label !== undefined && !takesLabel(task))
    throw new InputError(`${task.id} takes no label: it has its own.`);
  if (task.labels?.length === 0) return [];
  if (label !== undefined) return [findColumn(manifest, label)];
  const columns = manifest.labelColumns;
  if (columns.length === 0)
    throw new InputError(`${manifest.name}: it has no labels to predict. ${HOW_TO_LABEL}`);
  if (!task.labels) return [columns[0]];
  const own = task.labels.map((name) => columns.find((column) => column.toLowerCase() === name));
  if (own.every((column) => column !== undefined)) return own;
  if (!takesLabel(task))
    throw new InputError(
      `${manifest.name}: ${task.id} needs ${task.labels.map((name) => `"${name}"`).join(' and ')}, but the columns are ${listSome(columns, 12)}.`,
    );
  const others = columns.filter((column) => column !== 'speaker');
  if (task.labels.length === 1 && others.length === 1) return others;
  throw new InputError(
    `${manifest.name}: ${task.id} predicts ${task.labels.join(', ')}, but the columns are ${listSome(columns, 12)}. Name the label to predict.`,
  );
}
