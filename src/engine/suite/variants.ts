/** What tells results of one upstream and task apart, and what makes them the same run. */
import { groupBy } from '../../base/collections.ts';
import { baseName } from '../../base/files.ts';
import { knownTask } from '../../tasks/registry.ts';
import { corpusAmong, protocolOf } from '../compare/conditions.ts';
import type { Recipe } from '../recipe.ts';
import type { ProbeSummary } from '../summary.ts';

/** Its options that are not the task's defaults, and its text encoder, in words. Empty for most results. */
export function variantOf({ task, recipe }: ProbeSummary): string {
  const known = knownTask(task.id)?.options ?? {};
  const chosen = Object.entries(recipe.options ?? {})
    .filter(([name, value]) => value !== Object.keys(known[name]?.values ?? {})[0])
    .map(([name, value]) => `${name}=${value}`);
  return [...chosen.sort(), textEncoderOf(recipe) ?? []].flat().join(', ');
}

/** The same by folder as by Hub id. */
export function textEncoderOf({ textEncoder }: Recipe): string | undefined {
  return textEncoder && baseName(textEncoder.replaceAll('\\', '/').replace(/\/+$/, ''));
}

/** One run for each seed, of those that differ from `result` in nothing else. `all` is in order of preference. */
export function seedsOf<Result extends ProbeSummary>(result: Result, all: readonly Result[]): Result[] {
  const corpusOf = corpusAmong(all);
  const runOf = (one: Result) => JSON.stringify([[...protocolOf(one)], one.recipe.width, corpusOf(one)]);
  const run = runOf(result);
  const same = all.filter((one) => one.task.id === result.task.id && runOf(one) === run);
  return [...groupBy([result, ...same], ({ recipe }) => recipe.seed)]
    .sort(([a], [b]) => a - b)
    .map(([, [preferred]]) => preferred);
}
