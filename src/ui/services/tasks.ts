import type { DatasetSummary } from '../../datasets/summary.ts';
import { takesLabel } from '../../tasks/labels.ts';
import { shortTaskName, TASKS } from '../../tasks/registry.ts';
import type { Task } from '../../tasks/task.ts';

/** A task as it is offered for one dataset. */
export interface TaskChoice extends Pick<Task, 'id' | 'name' | 'summary' | 'family' | 'options' | 'input'> {
  shortName: string;
  trains: boolean;
  /** Present if the user chooses the label. An empty label leaves it to the task, which `own` puts in words. */
  label?: { suggested: string; own?: string; searches?: true };
}

function labelChoice({ kind, labels }: Task, { columns, queries }: DatasetSummary): TaskChoice['label'] {
  if (labels) return { suggested: '', own: `The task's own: ${labels.join(', ')}` };
  if (kind === 'search')
    return {
      suggested: '',
      own: queries > 0 ? "The dataset's own queries" : 'The likeliest',
      searches: true,
    };
  const numeric = columns.find(({ classes }) => classes.every(({ name }) => Number.isFinite(Number(name))));
  return { suggested: ((kind === 'number' && numeric) || columns.at(0))?.name ?? '' };
}

export function taskChoices(dataset: DatasetSummary): TaskChoice[] {
  return TASKS.map((task) => ({
    id: task.id,
    name: task.name,
    shortName: shortTaskName(task.id),
    summary: task.summary,
    family: task.family,
    trains: task.training !== undefined,
    options: task.options,
    label: takesLabel(task) ? labelChoice(task, dataset) : undefined,
    input: task.input,
  }));
}
