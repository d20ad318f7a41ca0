/** What a recipe says about the mixtures that its task makes. */

import { defined } from '../base/collections.ts';
import type { SetOptions } from '../datasets/sourced.ts';
import type { TrialOptions } from '../datasets/target-speaker/set.ts';
import { findTask, knownTask } from './registry.ts';

interface Choices {
  task: string;
  seed: number;
  options?: Record<string, string>;
}

const drawsOf = ({ seed, options }: Choices) => ({ seed, perClip: Number(options?.mixtures ?? 1) });

export const takesSources = (task: string) => knownTask(task)?.sources !== undefined;
export const takesEnrolment = (task: string) => knownTask(task)?.trials !== undefined;

export function setOptionsOf(recipe: Choices): SetOptions {
  return { sources: defined(findTask(recipe.task).sources), ...drawsOf(recipe) };
}

export function trialOptionsOf(recipe: Choices): TrialOptions {
  return { ...defined(findTask(recipe.task).trials), ...drawsOf(recipe) };
}
