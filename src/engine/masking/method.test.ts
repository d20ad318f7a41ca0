import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import * as frames from '../../../testing/corpora-frames.ts';
import { libri2MixMin, voice, voiceBank, wavOf } from '../../../testing/corpora-sounds.ts';
import { corpusFiles, pcmWav, type Corpus } from '../../../testing/corpora.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { deviations, fbank, run, tiny } from '../../../testing/runs.ts';
import { decodeAudio, loadAudio } from '../../audio/decode.ts';
import { encodeWav } from '../../audio/encode-wav.ts';
import { memoryFile } from '../../base/files.ts';
import { readDataset } from '../../datasets/read.ts';
import { siSdr } from '../../metrics/signal/sdr.ts';
import { StorageFull } from '../../store/store.ts';
import { checkResult } from '../compare/schema.ts';
import { headAsOnnx } from '../heads/onnx.ts';
import { Predictor } from '../heads/predictor.ts';
import { aboutOf, loadHead } from '../heads/stored.ts';
import type { Result } from '../result.ts';
import { openScoredAudio } from '../scored-audio.ts';
import { outputFiles } from '../sounds/outputs.ts';
import { withPesq } from '../sounds/pesq.ts';
import { standings } from '../suite/standings.ts';
import type { SoundsDetails } from '../sounds/details.ts';
import { applyMasks } from './spectra.ts';

const SHORT = { lr: [1e-2], steps: 30, width: 8 };
const ONCE = { ...SHORT, steps: 1 };
const detailsOf = ({ details }: Result) => details as SoundsDetails;
const [mixtures, pairs] = [libri2MixMin(), voiceBank()];

async function filesOf(store: any, result: Result) {
  const files = new Map<string, Float32Array>();
  for await (const { path, content: bytes } of outputFiles(store, result, {}))
    files.set(path, await decodeAudio(bytes, path));
  return files;
}

test('separation learns, and keeps the audio of the head that was chosen', async () => {
  const platform = testPlatform();
  const result = await run(mixtures, { task: 'ss', ...SHORT, lr: [2e-2, 1e-6] }, { platform });
  const { scores, examples } = detailsOf(result);
  expect(result.metrics.si_sdri.interval![0]).toBeGreaterThan(5);
  expect([result.chance, result.data.clips]).toEqual([0, { train: 12, dev: 4, test: 4 }]);
  expect(examples.map(({ place, sounds }) => `${place} ${sounds.length}`)).toEqual([
    'Best 5',
    'Median 5',
    'Worst 5',
  ]);
  checkResult(JSON.parse(JSON.stringify(result)));

  const files = await filesOf(platform.store, result);
  result.predictions.forEach(({ predicted }, clip) => {
    const [first, second] = predicted.map((name) =>
      siSdr(files.get(`reference/${name}`)!, files.get(`output/${name}`)!),
    );
    expect((first + second) / 2).toBeCloseTo(scores.si_sdr[clip], 2);
  });

  const [{ id, predicted }] = result.predictions;
  const audio = await openScoredAudio(platform.store, result, {
    manifest: await readDataset(corpusFiles(mixtures)),
  });
  const head = (await loadHead(platform.store, result))!;
  const predictor = new Predictor(platform, head, fbank);
  const clip = { name: id, samples: await audio.load(id) };
  const [{ sounds }]: any = await predictor.predict([clip]);
  const [states] = await predictor.hiddenStates(clip);
  await predictor.dispose();
  const kept = files.get(`output/${predicted[0]}`)!;
  expectClose(
    sounds.find((sound: Float32Array) => siSdr(kept, sound) > 0),
    kept,
    1e-3,
  );

  const { bytes, outputs } = await headAsOnnx(head);
  expect(outputs).toEqual([{ name: 'masks', shape: ['frames', 2, 257] }]);
  const { design }: any = aboutOf(head);
  const spectrumFrames = 1 + Math.floor(clip.samples.length / design.hop);
  const padded = new Float32Array(spectrumFrames * states.width);
  padded.set(states.data);
  const session = await InferenceSession.create(bytes, { intraOpNumThreads: 1 });
  const { masks } = await session.run({
    hidden_states: new Tensor(padded, [1, spectrumFrames, states.width]),
  });
  await session.release();
  const exported = { data: masks.data as Float32Array, frames: spectrumFrames, width: 2 * 257 };
  applyMasks(exported, clip.samples, design).forEach((sound, at) => expectClose(sound, sounds[at], 1e-3));
});

describe('enhancement', async () => {
  const result = await run(pairs, { task: 'se', ...SHORT, options: { version: '2' } }, { upstream: tiny });
  const names = result.predictions.map(({ predicted }) => predicted[0]);
  const given = (lines: string[]) => withPesq(result, memoryFile('pesq.txt', lines.join('\n')));

  test('learns, and says how it departs', () => {
    expect(Object.keys(result.metrics)[0]).toBe('stoi');
    expect(result.metrics.si_sdri.interval![0]).toBeGreaterThan(3);
    expect(result.metrics.stoi.value - result.chance!).toBeCloseTo(result.metrics.stoi_improvement.value, 6);
    expect(deviations(result)).toMatch(/\(0.01\), not 0.001\.[^]*version 2[^]*Dev STOI chose/);
  });

  test('earns SLT 2022 points once every output has its PESQ', async () => {
    expect(standings([result])[0].slt2022.missing).toContain('se');
    const whole = await given(names.map((name, at) => `output/${name} ${2 + at / 10}`));
    expect(whole.metrics.pesq.value).toBeCloseTo(2.15, 9);
    expect(standings([whole])[0].slt2022.missing).not.toContain('se');
    expect([result, whole].map(({ notes }) => notes.join().includes('licence'))).toEqual([true, false]);
    await expect(given([`${names[0]} 2`])).rejects.toThrow(`no value for 3 of the 4 outputs: ${names[1]}`);
    await expect(given([...names, 'other.wav'].map((name) => `${name} 2`))).rejects.toThrow(
      'did not write: other.wav',
    );
  });
});

test('faulty pairs are named, and left out only on request', async () => {
  const [noisy, clean] = ['noisy', 'clean'].map(
    (side) => (name: string) => `${side}_testset_wav/p300_${name}.wav`,
  );
  const sound = wavOf(voice(333, 'a'), voice(1234, 'b'));
  const corpus: Corpus = {
    ...pairs,
    ...Object.fromEntries(
      ['alone', 'rate', 'length', 'silent', 'same', 'broken'].map((name) => [noisy(name), sound]),
    ),
    [noisy('brief')]: pcmWav(3000, voice(500, 'c')),
    [clean('brief')]: pcmWav(3000, voice(333, 'c')),
    [clean('orphan')]: sound,
    [clean('rate')]: encodeWav(await loadAudio(memoryFile('a', sound)), 'pcm16', 8000),
    [clean('length')]: pcmWav(11_199, voice(333, 'a')),
    [clean('silent')]: wavOf(),
    [clean('same')]: sound,
    [clean('broken')]: 'x',
  };
  await expect(run(corpus, { task: 'se', ...ONCE })).rejects.toThrow('p300_alone.wav: it has no partner');
  const { data } = await run(corpus, { task: 'se', ...ONCE, skipBadClips: true });
  expect(data.clips.test).toBe(4);
  expect(data.excluded.map(({ reason }) => reason.replace(/^.*p300_/, '')).sort()).toEqual([
    'alone.wav: it has no partner of the same name in clean_testset_wav.',
    'brief.wav: its reference has under 0.4 s of sound, too little for STOI.',
    expect.stringMatching(/^broken.wav: /),
    'length.wav has 11,199 samples, while it has 11,200.',
    'orphan.wav: it has no partner of the same name in noisy_testset_wav.',
    'rate.wav has 8,000 samples a second, while it has 16,000.',
    'same.wav: it is the same as its reference, so there is nothing to improve.',
    'silent.wav is silent.',
  ]);
});

test('a reference that is also tested is not trained on, and a changed one makes another result', async () => {
  const leaky = {
    ...pairs,
    'clean_trainset_28spk_wav/p227_001.wav': pairs['clean_testset_wav/p232_001.wav'],
  };
  const { data } = await run(leaky, { task: 'se', ...ONCE });
  expect(data.excluded).toMatchObject([
    { reason: expect.stringContaining('p227_001.wav: it has the same reference as') },
  ]);
  const changed = { ...pairs, 'clean_testset_wav/p232_001.wav': wavOf(voice(444, 'a')) };
  const [a, b] = await Promise.all([pairs, changed].map((corpus) => run(corpus, { task: 'se', ...ONCE })));
  expect(a.hashes.testSet).not.toBe(b.hashes.testSet);
});

test('noise is made where none is given, and a full store costs only the audio', async () => {
  const platform = testPlatform();
  const put = platform.store.put.bind(platform.store);
  platform.store.put = (shelf, entries) =>
    entries[0][0].includes('/sounds/3-') ? Promise.reject(new StorageFull('It')) : put(shelf, entries);
  const result = await run(frames.libriSpeech(), { task: 'se', ...ONCE }, { platform });
  expect(result.data.splitRule).toContain('the noise is made');
  expect(result.breakdowns![0].rows.map(({ name }) => name)).toEqual(['-5 dB', '0 dB', '5 dB', '10 dB']);
  expect([result.notes[0], detailsOf(result).examples.length]).toEqual([
    expect.stringContaining('audio was not kept'),
    3,
  ]);
  expect((await platform.store.keys('heads')).filter((key) => key.includes('sounds'))).toEqual([]);
});
