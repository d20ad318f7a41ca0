import { InputError, messageOf } from '../base/errors.ts';
import { parseRecipe, type Recipe, type RecipeInput } from '../engine/recipe.ts';
import { checkRecipeFile, invalidRecipe } from './recipe-file.ts';
import { tuningFlagOf, withTuning, type TuningFlags } from './tuning-flags.ts';

export type RecipeFlags = Partial<Omit<RecipeInput, 'shares' | 'options' | 'tuning'>> &
  TuningFlags & {
    share?: number[];
    option?: Record<string, string>;
  };

/** The flag that sets a field of the recipe. */
export function flagOf(field: string): string {
  if (field.startsWith('tuning')) return tuningFlagOf(field);
  return field === 'shares' || field === 'options'
    ? `--${field.slice(0, -1)}`
    : `--${field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** As `parseRecipe`. `nameOf` is what the user calls a field. */
function checkRecipe(fields: unknown, nameOf: (field: string) => string): Recipe {
  try {
    return parseRecipe(fields);
  } catch (error) {
    const named = messageOf(error).replace(
      /(?<=^|; )([\w.]+):( must)?/g,
      (_, field: string, must = ':') => nameOf(field) + must,
    );
    throw new InputError(named.replaceAll('.; ', '. '));
  }
}

/** Flags override the fields of `base`. */
export function recipeFromFlags(
  { share, option, ...flags }: RecipeFlags,
  base?: Recipe,
  command = 'run',
): Recipe {
  const fields = {
    ...base,
    ...withTuning(flags, base?.tuning),
    ...(share && { shares: share }),
    ...(option && { options: { ...base?.options, ...option } }),
  };
  const missing = ['upstream', 'task', 'data'].filter((field) => !(field in fields));
  if (missing.length > 0)
    throw new InputError(`${command} needs ${missing.map(flagOf).join(', ')}, or a recipe file.`);
  return checkRecipe(fields, flagOf);
}

/** Flags override a file's fields, but for those that its grid varies. */
export async function readRecipeWith(path: string, flags: RecipeFlags) {
  const { cells, faults, isGrid } = await checkRecipeFile(path);
  if (faults.length > 0) throw invalidRecipe(path, faults);
  const amended = cells.map(({ choices, recipe: own }) => {
    const recipe = recipeFromFlags(flags, own);
    const valueIn = (fields: Recipe, field: string) =>
      JSON.stringify(field.split('.').reduce<unknown>((value, key) => Object(value)[key], fields));
    const varied = Object.keys(choices).find((field) => valueIn(recipe, field) !== valueIn(own, field));
    if (varied)
      throw new InputError(
        `${path}: its grid varies ${varied}, so ${flagOf(varied.replace(/^options\..*/, 'options'))} cannot set it.`,
      );
    return { choices, recipe };
  });
  return { path, cells: amended, isGrid };
}
