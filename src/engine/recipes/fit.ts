/** Whether one run's fields fit each other and their task. No file is needed. */
import type { z } from 'zod';
import { takesLabel } from '../../tasks/labels.ts';
import { TASKS } from '../../tasks/registry.ts';
import { FURTHER_INPUTS, type Task } from '../../tasks/task.ts';
import { baselineOf } from '../../upstreams/baselines.ts';
import type { Fault } from './faults.ts';
import { objectiveOf } from './objectives.ts';
import { resolveOptions } from './options.ts';
import type { cellSchema } from './schema.ts';
import { suggestion } from './suggest.ts';

type Fields = z.output<typeof cellSchema>;

function objectiveFaults(task: Task, fields: Fields, options: Fields['options']): Fault[] {
  const own = objectiveOf(task, options);
  return (['head', 'loss'] as const).flatMap((field) => {
    const stated = fields[field];
    if (stated === undefined || stated === own[field]) return [];
    const remedy = Object.entries(task.options ?? {})
      .flatMap(([name, { values = {} }]) => Object.keys(values).map((value) => [name, value]))
      .find(([name, value]) => objectiveOf(task, { [name]: value })[field] === stated);
    const fact = own[field] ? `whose ${field} is ${own[field]}` : 'which trains nothing';
    const advice = remedy ? ` Set options.${remedy[0]} to "${remedy[1]}" for that.` : '';
    return { field, message: `${stated} does not fit ${task.id}, ${fact}.${advice}` };
  });
}

function tuningFaults(task: Task, { tuning, upstream, probeLayers }: Fields): Fault[] {
  if (!tuning) return [];
  const { width, heads } = tuning.method === 'random' ? tuning : {};
  return faultsOf([
    ['tuning', !task.training && `${task.id} trains nothing.`],
    ['tuning', baselineOf(upstream) && `${upstream} has no weights to train.`],
    [
      'tuning.heads',
      width && heads && width % heads !== 0 && `${heads} heads do not divide the width of ${width}.`,
    ],
    ['probeLayers', probeLayers && 'a layer is scored alone only in a frozen upstream.'],
  ]);
}

function faultsOf(checks: [field: string, message: string | false | 0 | undefined][]): Fault[] {
  return checks.flatMap(([field, message]) => (message ? { field, message } : []));
}

export function fitFaults(fields: Fields, inGrid: boolean): Fault[] {
  const task = TASKS.find(({ id }) => id === fields.task);
  if (!task) {
    const ids = TASKS.map(({ id }) => id);
    const advice = suggestion(fields.task, ids) ?? ` The tasks are ${ids.join(', ')}.`;
    return [{ field: 'task', message: `there is no task "${fields.task}".${advice}` }];
  }
  const { options, faults: ofOptions } = resolveOptions(task, fields.options);
  return [
    ...(ofOptions.length > 0 ? ofOptions : objectiveFaults(task, fields, options)),
    ...tuningFaults(task, fields),
    ...faultsOf([
      [
        'label',
        fields.label !== undefined && !takesLabel(task) && `${task.id} takes no label: it has its own.`,
      ],
      [
        'steps',
        inGrid &&
          task.training &&
          !fields.steps &&
          'must be given with a grid, so that every run has the same budget.',
      ],
    ]),
    ...FURTHER_INPUTS.filter((input) => fields[input] !== undefined && task.input !== input).map((field) => ({
      field,
      message: `${task.id} does not use one.`,
    })),
  ];
}
