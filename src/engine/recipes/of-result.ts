import { RUNTIMES, TRAINING_DEVICES, type Recipe } from '../recipe.ts';
import type { Result } from '../result.ts';

/** With what `auto` chose written out, since runtimes round differently and another device may choose otherwise. */
export function recipeOfResult({ recipe, execution }: Pick<Result, 'recipe' | 'execution'>): Recipe {
  const used = RUNTIMES.find((runtime) => runtime === execution.runtimes.join().replace(/^cuda$/, 'onnx'));
  const device = TRAINING_DEVICES.find((name) => execution.trainingChoice?.startsWith(name));
  return { ...recipe, runtime: used ?? recipe.runtime, ...(device && { trainOn: device }) };
}
