import { test } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import type { FrameHead, FrameHeadSetup } from '../src/heads/frame-head.ts';
import { activityCost, activityHead } from '../src/heads/target-speaker/activity.ts';
import { extractionCost, extractionHead } from '../src/heads/target-speaker/extraction.ts';
import { filterbankFor } from '../src/heads/target-speaker/filterbank.ts';
import { lettersDepth, targetLettersCost, targetLettersHead } from '../src/heads/target-speaker/letters.ts';
import type { Core } from '../src/tensor/core/core.ts';
import { printRatio } from './measure.ts';
import { python } from './settings.ts';
import { madeUpSpan, onOneThread, ROUNDS, stepSeconds } from './steps.ts';

const COMMON = { layers: 13, featureWidth: 768, stride: 320, frames: 150, enrolmentFrames: 150, tokens: 40 };
const BANK = filterbankFor(COMMON.stride, true);
const HEADS = {
  extraction: { make: extractionHead.bind(null, BANK), cost: extractionCost.bind(null, BANK) },
  activity: { make: activityHead, cost: activityCost },
  letters: { make: targetLettersHead, cost: targetLettersCost },
};
/** At the protocol's widths. */
const LESSONS = [
  { ...COMMON, head: 'extraction', width: 256, outputs: 1, clips: 4 },
  { ...COMMON, head: 'activity', width: 32, outputs: 3, clips: 8 },
  { ...COMMON, head: 'letters', width: 512, outputs: 32, clips: 2, depth: lettersDepth(512) },
] as const;

function secondsOf(core: Core, lesson: (typeof LESSONS)[number]): number {
  const { frames, clips, stride, tokens } = lesson;
  const random = new Random(0);
  const setup: FrameHeadSetup = { ...lesson, rate: 1e-4, random };
  const head: FrameHead<ArrayLike<number>> = HEADS[lesson.head].make(core, setup);
  const spanOf = (count: number) => madeUpSpan(core, { ...lesson, frames: count }, random);
  const trials = range(clips).map(() => ({
    ...spanOf(frames),
    enrolment: spanOf(lesson.enrolmentFrames),
    wave: random.uniform(frames * stride, 1),
  }));
  const ids = (count: number) => range(count).map(() => 1 + random.below(2));
  const targets = trials.map(
    ({ wave }) => ({ extraction: wave, activity: ids(frames), letters: ids(tokens) })[lesson.head],
  );
  return stepSeconds(core, head, trials, targets, random);
}

test('training: the heads of TS-SUPERB, in Node on one thread', async () => {
  const { ours, pace } = await onOneThread(LESSONS, secondsOf);
  const theirs = JSON.parse(
    python('bench/peers/target-speaker.py', JSON.stringify(LESSONS), 1, ROUNDS),
  ) as number[];
  LESSONS.forEach((lesson, index) => {
    const macs = lesson.clips * lesson.frames * HEADS[lesson.head].cost(lesson).macsPerFrame;

    printRatio(
      `${lesson.head}, ${lesson.width} wide, at ${pace(macs, ours[index])}`,
      ours[index],
      'PyTorch',
      theirs[index],
    );
  });
});
