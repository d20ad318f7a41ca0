import { test } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { binsOf, maskRecipe } from '../src/engine/masking/spectra.ts';
import { maskCost, maskHead } from '../src/heads/masking.ts';
import type { Core } from '../src/tensor/core/core.ts';
import { printRatio } from './measure.ts';
import { python } from './settings.ts';
import { madeUpSpan, onOneThread, ROUNDS, stepSeconds } from './steps.ts';

const RECIPE = maskRecipe(2, '1', 320);
/** Steps of `quick`, at its narrowest and as wide as version 2. */
const LESSONS = [64, 256].map((width) => ({
  layers: 13,
  featureWidth: 768,
  outputs: 2 * binsOf(RECIPE),
  frames: 150,
  clips: 4,
  width,
}));

function secondsOf(core: Core, lesson: (typeof LESSONS)[number]): number {
  const { frames, clips, outputs } = lesson;
  const random = new Random(0);
  const head = maskHead(core, { ...lesson, rate: 1e-3, random }, RECIPE);
  const spans = range(clips).map(() => madeUpSpan(core, lesson, random));
  const sizes = (count: number) => random.uniform(frames * count, 1).map(Math.abs);
  const targets = spans.map(() => ({ mixture: sizes(outputs / 2), wanted: sizes(outputs), first: 0 }));
  return stepSeconds(core, head, spans, targets, random);
}

test('training: the mask head, in Node on one thread', async () => {
  const { ours, pace } = await onOneThread(LESSONS, secondsOf);
  const theirs = JSON.parse(python('bench/peers/masking.py', JSON.stringify(LESSONS), ROUNDS)) as number[];
  LESSONS.forEach((lesson, index) => {
    const macs = lesson.clips * lesson.frames * maskCost(lesson, RECIPE).macsPerFrame;

    printRatio(
      `mask head, ${lesson.width} wide, at ${pace(macs, ours[index])}`,
      ours[index],
      'PyTorch',
      theirs[index],
    );
  });
});
