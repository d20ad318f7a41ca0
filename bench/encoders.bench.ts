import { test } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { charactersCost, charactersHead } from '../src/heads/encoders/head.ts';
import { encoderSizes, type Encoder } from '../src/heads/encoders/networks.ts';
import type { Core } from '../src/tensor/core/core.ts';
import { printRatio } from './measure.ts';
import { python } from './settings.ts';
import { madeUpSpan, onOneThread, ROUNDS, stepSeconds } from './steps.ts';

const COMMON = { layers: 13, featureWidth: 768, outputs: 100, frames: 250, tokens: 60 };
/** `quick`'s narrowest, the protocol's Transformer, and the larger encoders at half their width. */
const HEADS: [Encoder, width: number, clips: number][] = [
  ['transformer', 64, 8],
  ['transformer', 256, 2],
  ['conformer', 256, 4],
  ['e-branchformer', 256, 4],
];
const LESSONS = HEADS.map(([encoder, width, clips]) => ({
  ...COMMON,
  ...encoderSizes(encoder, width),
  encoder,
  width,
  clips,
}));

function secondsOf(core: Core, lesson: (typeof LESSONS)[number]): number {
  const { clips, tokens, outputs } = lesson;
  const random = new Random(0);
  const head = charactersHead(lesson, core, { ...lesson, rate: 1e-4, random });
  const spans = range(clips).map(() => madeUpSpan(core, lesson, random));
  const targets = spans.map(() => range(tokens).map(() => 1 + random.below(outputs - 1)));
  return stepSeconds(core, head, spans, targets, random);
}

test('training: the heads of ML-SUPERB, in Node on one thread', async () => {
  const { ours, pace } = await onOneThread(LESSONS, secondsOf);
  const theirs = JSON.parse(
    python('bench/peers/encoders.py', JSON.stringify(LESSONS), 1, ROUNDS),
  ) as number[];
  LESSONS.forEach((lesson, index) => {
    const macs = lesson.clips * lesson.frames * charactersCost(lesson, lesson).macsPerFrame;

    printRatio(
      `${lesson.encoder}, ${lesson.width} wide, at ${pace(macs, ours[index])}`,
      ours[index],
      'ESPnet on PyTorch',
      theirs[index],
    );
  });
});
