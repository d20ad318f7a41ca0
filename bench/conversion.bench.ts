import { test } from '@playwright/test';
import { MEL } from '../src/audio/vocoder.ts';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { conversionDesign } from '../src/engine/conversion/design.ts';
import { conversionHead } from '../src/heads/conversion/head.ts';
import { conversionCost } from '../src/heads/conversion/shapes.ts';
import type { Core } from '../src/tensor/core/core.ts';
import { printRatio } from './measure.ts';
import { python } from './settings.ts';
import { madeUpSpan, onOneThread, ROUNDS, stepSeconds } from './steps.ts';

const DESIGN = conversionDesign(320, 'official');
/** A step of `quick`, and one at the protocol's width on shorter clips. */
const LESSONS = [
  { width: 128, frames: 75 },
  { width: 1024, frames: 16 },
].map((own) => ({ layers: 13, featureWidth: 768, outputs: MEL.bands, clips: 6, ...own }));

function secondsOf(core: Core, lesson: (typeof LESSONS)[number]): number {
  const random = new Random(0);

  const head = conversionHead(core, { ...lesson, rate: 1e-4, random }, DESIGN);
  const spans = range(lesson.clips).map(() => madeUpSpan(core, lesson, random));
  const [frames, width] = [2 * lesson.frames, lesson.outputs];
  const targets = spans.map(() => ({ data: random.uniform(frames * width, 1), frames, width }));
  return stepSeconds(core, head, spans, targets, random);
}

test('training: Taco2-AR, in Node on one thread', async () => {
  const { ours, pace } = await onOneThread(LESSONS, secondsOf);
  const theirs = JSON.parse(python('bench/peers/conversion.py', JSON.stringify(LESSONS), ROUNDS)) as number[];
  for (const [at, lesson] of LESSONS.entries()) {
    const macs = lesson.clips * lesson.frames * conversionCost(lesson, DESIGN).macsPerFrame;
    printRatio(
      `Taco2-AR, ${lesson.width} wide, at ${pace(macs, ours[at])}`,
      ours[at],
      's3prl on PyTorch',
      theirs[at],
    );
  }
});
