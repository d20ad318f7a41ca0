/** The first results of format 1 give some facts only in their sentences. Nothing else reads those. */

import { sum } from '../base/collections.ts';
import { knownTask } from '../tasks/registry.ts';
import { officialTraining } from '../tasks/schedule.ts';
import type { Result } from './result.ts';
import { isSystemResult, type AnyResult } from './system-result.ts';

/** A recipe may leave it to the preset. Then a deviation gives it, unless it is the official one. */
function statedWidth({ task: { id }, recipe, deviations, sweep }: Result): number | undefined {
  const task = knownTask(id);
  if (!task?.training || sweep.length === 0) return undefined;
  const stated = deviations.map(({ description }) => /^The head has width (\d+)/.exec(description));
  return recipe.width ?? Number(stated.find(Boolean)?.[1] ?? officialTraining(task, recipe.options).width);
}

/** Stands in for the hash of what the seed drew from, which they lack. */
export function earlySource({ name, clips }: Pick<Result['data'], 'name' | 'clips'>): string {
  return `${name} ${sum(Object.values(clips))}`;
}

/** With the fields that release 0.1.0 did not write. */
function withProtocolFacts(result: AnyResult): AnyResult {
  if ((result as Partial<AnyResult>).bySpeaker !== undefined) return result;
  const bySpeaker = /\bspeakers\b/.test(result.intervalMethod);
  if (isSystemResult(result)) return { ...result, bySpeaker };
  const { data } = result;
  const drawnFrom = /with seed \d/i.test(data.splitRule) ? earlySource(data) : null;
  return { ...result, bySpeaker, headWidth: statedWidth(result), data: { ...data, drawnFrom } };
}

function withDevice(result: AnyResult): AnyResult {
  if (isSystemResult(result) || result.execution.trainedOn) return result;
  const { execution } = result;
  const trainedOn = (['wasm', 'webgpu'] as const).find((name) => execution.trainingChoice?.startsWith(name));
  return trainedOn ? { ...result, execution: { ...execution, trainedOn } } : result;
}

/** With the fields that it lacks. */
export function upgraded(result: AnyResult): AnyResult {
  return withDevice(withProtocolFacts(result));
}
