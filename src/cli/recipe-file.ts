import { dirname, resolve } from 'node:path';
import { fileError, type InputError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Recipe } from '../engine/recipe.ts';
import { faultLine, type Fault } from '../engine/recipes/faults.ts';
import { checkText, type Checked } from '../engine/recipes/file.ts';
import { LARGEST_RECIPE_BYTES } from '../engine/recipes/schema.ts';
import { isFolder, openFile } from './files.ts';
import { isLocal } from './upstream.ts';

/** The recipe with absolute paths, so that it runs from any folder. Names and Hub ids stay as they are. */
export function anchorRecipe(recipe: Recipe, folder: string): Recipe {
  const upstream = isLocal(recipe.upstream, folder) ? resolve(folder, recipe.upstream) : recipe.upstream;
  const { data, lexicon, languageModel, noise, textEncoder } = recipe;
  const anchored = (path: string) => resolve(folder, path);
  return {
    ...recipe,
    upstream,
    data: anchored(data),
    ...(lexicon && { lexicon: lexicon.map(anchored) }),
    ...(languageModel && { languageModel: anchored(languageModel) }),
    ...(noise && { noise: anchored(noise) }),
    ...(textEncoder && isLocal(textEncoder, folder) && { textEncoder: anchored(textEncoder) }),
  };
}

export function invalidRecipe(path: string, faults: Fault[]): InputError {
  if (faults.length === 1 && faults[0].field === 'recipe') return fileError(path, faults[0].message);
  const lines = faults.flatMap((fault) => faultLine(fault).split('\n')).map((line) => `  ${line}`);
  return fileError(path, ['not a valid recipe:', ...lines].join('\n'));
}

/** The static checks. Relative paths in a recipe file start from that file's folder. */
export async function checkRecipeFile(path: string): Promise<Checked> {
  if (isFolder(path))
    throw fileError(
      path,
      'this is a folder, and a recipe file is needed. Name its recipe.json, or give a dataset to run as --data.',
    );
  const file = openFile(path);
  if (file.size > LARGEST_RECIPE_BYTES) throw fileError(path, 'this is too large to be a recipe.');
  const checked = checkText(await readText(file));
  const cells = checked.cells.map((cell) => ({ ...cell, recipe: anchorRecipe(cell.recipe, dirname(path)) }));
  return { ...checked, cells };
}

/** Of one run. */
export async function readRecipe(path: string): Promise<Recipe> {
  const { cells, faults, isGrid } = await checkRecipeFile(path);
  if (faults.length > 0) throw invalidRecipe(path, faults);
  if (isGrid) throw fileError(path, 'this is a grid, and one run is needed.');
  return cells[0].recipe;
}
