/** A recipe file: a run's fields, what it states of itself, and a grid. */
import { z } from 'zod';
import { TASKS } from '../../tasks/registry.ts';
import { recipeSchema } from '../recipe.ts';
import { tuningSchema } from '../tuning/schema.ts';
import { HEADS, LOSSES } from './objectives.ts';

export const MOST_CELLS = 256;
export const LARGEST_RECIPE_BYTES = 1e6;

/** One run of a file. */
export const cellSchema = recipeSchema.extend({
  $schema: z.string().optional().describe('For editors. It is never opened.'),
  about: z.string().max(10_000).optional().describe('A note for people.'),
  head: z.enum(HEADS).optional().describe('The head that is expected. It must be the task’s.'),
  loss: z.enum(LOSSES).optional().describe('The loss that is expected. It must be the task’s.'),
});

/** They make the data and the step budget, which all cells share. */
export const SHARED_FIELDS = ['data', 'shares', 'skipBadClips', 'lexicon', 'noise', 'steps', 'preset'];

/** They say how a run is computed, and not which run it is. */
export const MEANS_OF_RUNNING = ['runtime', 'trainOn', 'budgetGb'] as const;

export const NESTED_FIELDS = [
  ...new Set([
    ...tuningSchema.options.flatMap(({ shape }) => Object.keys(shape).map((field) => `tuning.${field}`)),
    ...TASKS.flatMap(({ options = {} }) => Object.keys(options).map((name) => `options.${name}`)),
  ]),
];

export const VARIABLE_FIELDS = [
  ...Object.keys(cellSchema.shape).filter(
    (field) => ![...SHARED_FIELDS, 'formatVersion', '$schema', 'about'].includes(field),
  ),
  ...NESTED_FIELDS,
];

const values = z.array(z.unknown()).min(1).max(MOST_CELLS).optional();
const axes = z.strictObject(Object.fromEntries(VARIABLE_FIELDS.map((field) => [field, values])));

/** For editors and for language models. What no schema can say, such as which loss fits a task, is checked apart. */
export function jsonSchema(): object {
  const file = cellSchema.extend({
    upstream: cellSchema.shape.upstream.optional(),
    task: z.enum(TASKS.map(({ id }) => id)).optional(),
    grid: z
      .union([axes, z.array(axes).min(1).max(MOST_CELLS)])
      .optional()
      .describe(
        'Fields with lists of values: each combination is a run. null leaves a field out. A list of grids runs them all.',
      ),
  });
  return {
    title: 'SUPERB Workbench recipe',
    ...z.toJSONSchema(file, { io: 'input', reused: 'ref' }),
    if: { required: ['grid'] },
    else: { required: ['upstream', 'task'] },
  };
}
