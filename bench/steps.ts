/** What the benchmarks of heads on frames share: made-up features, and the time of a training step on one thread. */

import { expect } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import type { Random } from '../src/base/random.ts';
import { nodeThreadHost } from '../src/cli/threads.ts';
import { wholeSpan, type FrameHead, type Span } from '../src/heads/frame-head.ts';
import { loadStates, roundStates } from '../src/heads/states.ts';
import { Core, Scope } from '../src/tensor/core/core.ts';
import { measureRate } from '../src/tensor/core/rate.ts';
import { median } from './measure.ts';

export const ROUNDS = 3;
const WARM_UP_STEPS = 2;

export function madeUpSpan(
  core: Core,
  { layers, featureWidth: width, frames }: { layers: number; featureWidth: number; frames: number },
  random: Random,
): Span {
  const layer = () => ({ data: random.uniform(frames * width, 1), frames, width });
  return wholeSpan(loadStates(core, roundStates(range(layers).map(layer))));
}

export function stepSeconds<Target>(
  core: Core,
  head: FrameHead<Target>,
  spans: Span[],
  targets: Target[],
  random: Random,
): number {
  const losses = core.zeros(1, WARM_UP_STEPS + ROUNDS);
  const seconds = range(losses.size).map((step) => {
    const start = performance.now();
    head.accumulate(spans, targets, 1, random, losses.view(step, 1, 1));
    head.update();
    return (performance.now() - start) / 1000;
  });
  expect(losses.read().at(-1), 'the loss falls').toBeLessThan(losses.read()[0]);
  return median(seconds.slice(WARM_UP_STEPS));
}

/** `pace` puts so many multiply-adds in so many seconds beside what a plain product reaches. */
export async function onOneThread<Lesson, Time>(
  lessons: readonly Lesson[],
  time: (core: Core, lesson: Lesson) => Time | Promise<Time>,
): Promise<{ ours: Time[]; pace(macs: number, seconds: number): string }> {
  const host = nodeThreadHost(1);
  const rate = await measureRate(host);
  const ours: Time[] = [];
  for (const lesson of lessons) {
    const core = await Core.create(host);
    ours.push(await core.within(new Scope(core), () => time(core, lesson)));
    core.dispose();
  }
  return {
    ours,
    pace: (macs, seconds) => `${((100 * macs) / seconds / rate).toFixed(0)}% of the matrix product’s rate`,
  };
}
