import { RUNTIMES, type Recipe } from '../recipe.ts';
import type { Result } from '../result.ts';

/** With what `auto` chose written out, since runtimes round differently and another device may choose otherwise. */
export function recipeOfResult({ recipe, execution }: Pick<Result, 'recipe' | 'execution'>): Recipe {
  const used = RUNTIMES.find((runtime) => runtime === execution.runtimes.join().replace(/^cuda$/, 'onnx'));
  const { trainedOn } = execution;
  return { ...recipe, runtime: used ?? recipe.runtime, ...(trainedOn && { trainOn: trainedOn }) };
}
