import { expect, test } from '@playwright/test';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { sentenceIn, translationCost, translationHead } from '../src/heads/decoder/head.ts';
import { END, SYMBOLS, translatorSizes } from '../src/heads/decoder/network.ts';
import type { Core } from '../src/tensor/core/core.ts';
import { printRatio } from './measure.ts';
import { python } from './settings.ts';
import { madeUpSpan, onOneThread, ROUNDS, stepSeconds } from './steps.ts';

const COMMON = { layers: 13, featureWidth: 768, outputs: 100, frames: 240, tokens: 60 };
/** `quick`'s narrowest, and the protocol's. A search writes `written` tokens for each clip. */
const LESSONS = [
  { width: 64, clips: 8, beam: 5, written: 60 },
  { width: 512, clips: 3, beam: 20, written: 30 },
].map((own) => ({ ...COMMON, ...translatorSizes(own.width), ...own }));

async function secondsOf(core: Core, lesson: (typeof LESSONS)[number]) {
  const { clips, tokens, outputs, beam, written } = lesson;
  const random = new Random(0);
  const head = translationHead({ beam, devBeam: beam, maxTokens: written }, core, {
    ...lesson,
    rate: 1e-4,
    random,
  });
  const spans = range(clips).map(() => madeUpSpan(core, lesson, random));
  const targets = spans.map(() =>
    range(tokens).map(() => SYMBOLS.length + random.below(outputs - SYMBOLS.length)),
  );
  const step = stepSeconds(core, head, spans, targets, random);

  // With a logit of 0, the end is never among the best.
  head.parameters.classifierWeight.write(new Float32Array(lesson.width), END * lesson.width);
  const start = performance.now();
  const found = await head.infer(spans);
  const search = (performance.now() - start) / 1000;
  expect(found.map((output) => sentenceIn(output).ids.length)).toEqual(spans.map(() => written));
  return { step, search };
}

test('translation: training and beam search, in Node on one thread', async () => {
  const { ours, pace } = await onOneThread(LESSONS, secondsOf);
  const theirs = JSON.parse(
    python('bench/peers/translation.py', JSON.stringify(LESSONS), ROUNDS),
  ) as typeof ours;
  for (const [index, { step, search }] of ours.entries()) {
    const lesson = LESSONS[index];
    const macs = lesson.clips * lesson.frames * translationCost(lesson).macsPerFrame;
    const head = `S2T Transformer, ${lesson.width} wide`;
    printRatio(`${head}, training at ${pace(macs, step)}`, step, 'PyTorch', theirs[index].step);
    printRatio(`${head}, beam ${lesson.beam}`, search, 'transformers on PyTorch', theirs[index].search);
  }
});
