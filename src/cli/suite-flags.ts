import { InputError } from '../base/errors.ts';
import type { Recipe } from '../engine/recipe.ts';
import { takesLabel } from '../tasks/labels.ts';
import { findTask, idsOfTasksReading, TASKS } from '../tasks/registry.ts';
import { flagOf, recipeFromFlags, type RecipeFlags } from './recipe-flags.ts';
import { FURTHER_INPUTS } from '../tasks/task.ts';

export type SuiteRecipeFlags = Omit<RecipeFlags, 'upstream' | 'task' | 'data'> & {
  upstream: string[];
  data: string[];
  seeds?: number[];
};

/** The flags that go to some tasks only. */
const MEANT_FOR = new Map([
  ['label', TASKS.filter((task) => task.training && !task.labels && takesLabel(task)).map(({ id }) => id)],
  ...FURTHER_INPUTS.map((field): [string, string[]] => [field, idsOfTasksReading(field)]),
]);

/** One for each task and seed, with the first upstream. */
export function recipesFromFlags({
  upstream: [upstream],
  data: pairs,
  seeds,
  ...flags
}: SuiteRecipeFlags): Recipe[] {
  if (seeds && flags.seed !== undefined) throw new InputError('Give --seed or --seeds, not both.');
  const paths = new Map<string, string>();
  for (const pair of pairs) {
    const [, names, path] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (!path) throw new InputError(`--data takes TASK=PATH, such as pr=LibriSpeech, not "${pair}".`);
    for (const name of names.split(',')) {
      const { id } = findTask(name.trim().toLowerCase());
      if (paths.has(id))
        throw new InputError(`--data names ${id} twice. A suite has one dataset for each task.`);
      paths.set(id, path);
    }
  }
  for (const [field, tasks] of MEANT_FOR) {
    if (field in flags && !tasks.some((task) => paths.has(task)))
      throw new InputError(`${flagOf(field)} is for ${tasks.join(' or ')}, which this suite does not run.`);
  }
  const hasOption = (task: string, name: string) => Object.hasOwn(findTask(task).options ?? {}, name);
  // Each option goes to the tasks that have it. One that none has is left for the recipe to refuse.
  const isUnknown = (name: string) => ![...paths.keys()].some((task) => hasOption(task, name));
  return [...paths].flatMap(([task, data]) => {
    const own = Object.entries(flags).filter(([field]) => MEANT_FOR.get(field)?.includes(task) ?? true);
    const option = Object.entries(flags.option ?? {}).filter(
      ([name]) => isUnknown(name) || hasOption(task, name),
    );
    return [...new Set(seeds ?? [flags.seed])].map((seed) =>
      recipeFromFlags({
        ...Object.fromEntries(own),
        option: Object.fromEntries(option),
        upstream,
        task,
        data,
        seed,
      }),
    );
  });
}
