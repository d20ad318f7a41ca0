import * as ort from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { reading, vcc2020 } from '../../../testing/corpora-conversion.ts';
import { wavOf } from '../../../testing/corpora-sounds.ts';
import { corpusFiles } from '../../../testing/corpora.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { deviations, run, tiny } from '../../../testing/runs.ts';
import { decodeAudio } from '../../audio/decode.ts';
import { readDataset } from '../../datasets/read.ts';
import { siSdr } from '../../metrics/signal/sdr.ts';
import { checkResult } from '../compare/schema.ts';
import { headAsOnnx } from '../heads/onnx.ts';
import { Predictor } from '../heads/predictor.ts';
import { loadHead } from '../heads/stored.ts';
import { openScoredAudio } from '../scored-audio.ts';
import { outputFiles } from '../sounds/outputs.ts';
import { taskFigures } from '../suite/figures.ts';
import { standings } from '../suite/standings.ts';
import { isComparable } from '../summary.ts';
import { spoken } from './design.ts';

const corpus = vcc2020();
const SHORT = { task: 'vc', lr: [1e-2], steps: 10, width: 8 };
const platform = testPlatform();
const result = await run(corpus, SHORT, { platform, upstream: tiny });

test('a result names its substitutes, and stands beside the unconverted input', () => {
  const { metrics, chance, details, sweep } = checkResult(JSON.parse(JSON.stringify(result))) as any;
  expect(chance - metrics.mcd.value).toBeCloseTo(metrics.mcd_improvement.value, 6);
  expect(sweep[0].curve.at(-1).loss).toBeLessThan(sweep[0].curve[0].loss);
  expect(details.examples[0].sounds.map(({ label }: any) => label)).toEqual(['Input', 'Output', 'Reference']);
  expect(deviations(result)).toMatch(/Griffin-Lim[^]*our own mel-cepstrum/);
  expect(isComparable(result)).toBe(false);
});

test('the stored head and its ONNX give the output that was scored', async () => {
  const { value: file } = await outputFiles(platform.store, result, {}).next();
  expect(file.path).toBe('output/SEF1_E30001.wav');
  const kept = await decodeAudio(file.content, file.path);
  const audio = await openScoredAudio(platform.store, result, {
    manifest: await readDataset(corpusFiles(corpus)),
  });
  const clip = { name: 'clip', samples: await audio.load('SEF1_E30001') };
  const head = (await loadHead(platform.store, result))!;
  const predictor = new Predictor(platform, head, tiny);
  const [{ sounds }]: any = await predictor.predict([clip]);
  const states = await predictor.hiddenStates(clip);
  await predictor.dispose();
  expectClose(sounds[0], kept, 0.02);

  const session = await ort.InferenceSession.create((await headAsOnnx(head)).bytes, { intraOpNumThreads: 1 });
  const values = Float32Array.from(states.flatMap(({ data }) => [...data]));
  const shape = [states.length, states[0].frames, states[0].width];
  const { log_mel: mel }: any = await session.run({ hidden_states: new ort.Tensor(values, shape) });
  await session.release();
  expect(
    siSdr(sounds[0], spoken({ data: mel.data, frames: mel.dims[0], width: mel.dims[1] })),
  ).toBeGreaterThan(30);
});

test('standings give the mean once all four targets are there', () => {
  const others = ['TEF2', 'tem1', 'TEM2'].map((target, at) => ({
    ...result,
    id: target,
    recipe: { ...result.recipe, options: { target } },
    metrics: { mcd: { ...result.metrics.mcd, value: result.metrics.mcd.value + 2 * at } },
  }));
  const meanOf = (some: typeof others) =>
    taskFigures(standings([result, ...some])[0]).find(({ variant }) => variant.startsWith('mean'))?.score
      ?.value;
  expect(meanOf(others)).toBeCloseTo(result.metrics.mcd.value + 1.5, 9);
  expect(meanOf(others.slice(1))).toBeUndefined();
});

test('unpaired, silent and leaked recordings are named', async () => {
  const faulty = {
    ...corpus,
    'SEF1/E30002.wav': reading('SEF1', 'E30002'),
    'TEF1/E30003.wav': reading('TEF1', 'E30003'),
    'SEF1/E30004.wav': reading('SEF1', 'E30004'),
    'TEF1/E30004.wav': wavOf(),
    'TEF1/E20003.wav': wavOf(),
    'TEF1/E20004.wav': reading('TEF1', 'E30001'),
  };
  await expect(run(faulty, SHORT)).rejects.toThrow('SEF1_E30002: TEF1 has no recording');
  const { data } = await run(faulty, { ...SHORT, steps: 1, skipBadClips: true });
  expect(data.clips).toEqual({ train: 3, dev: 1, test: 2 });
  expect(data.excluded.map(({ reason }) => reason).sort()).toEqual([
    'SEF1/E30004.wav: its reference TEF1/E30004.wav is silent.',
    'SEF1_E30002: TEF1 has no recording of this sentence.',
    'TEF1/E20003.wav: it is silent, so it has no voice to learn.',
    expect.stringMatching(/^TEF1_E20004: .* left out of train/),
    'TEF1_E30003: no other speaker has a test recording of this sentence.',
  ]);
});
