import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../testing/close.ts';
import * as frames from '../../testing/corpora-frames.ts';
import { libri2MixMin, voiceBank } from '../../testing/corpora-sounds.ts';
import { corpusFiles, type Corpus } from '../../testing/corpora.ts';
import { loadAudio } from '../audio/decode.ts';
import { meanSquare } from '../audio/stress/mix.ts';
import { range } from '../base/collections.ts';
import { memoryFile } from '../base/files.ts';
import { suggestTask } from '../tasks/suggest.ts';
import { SPLITS, type Clip } from './manifest.ts';
import { mixSpeakers } from './mixtures.ts';
import { pairFiles } from './pairing.ts';
import { readDataset } from './read.ts';
import { sourcedSet, type SetOptions } from './sourced.ts';
import type { Parts } from './split.ts';

const read = (corpus: Corpus) => readDataset(corpusFiles(corpus));
const setOf = async (corpus: Corpus, sources: number, options: Partial<SetOptions> = {}) =>
  sourcedSet(await read(corpus), { sources, seed: 0, perClip: 1, ...options }, {});
const sizes = (parts: Parts) => SPLITS.map((split) => parts[split].length);
const named = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, 'x']));
const renamed = (corpus: Corpus, change: (path: string) => string) =>
  Object.fromEntries(Object.entries(corpus).map(([path, bytes]) => [change(path), bytes]));
const wavesOf = ({ audio, sources }: Clip) =>
  Promise.all([audio, ...sources!].map((file) => loadAudio(file)));
const pathsOf = ({ audio, sources }: Clip) => [audio, ...sources!].map(({ path }) => path);
const [speech, mixtures, pairs] = [frames.libriSpeech(), libri2MixMin(), voiceBank()];

function expectSpeakersApart(parts: Parts) {
  const each = SPLITS.flatMap((split) => [
    ...new Set(parts[split].flatMap(({ utterances }) => utterances!.map(({ speaker }) => speaker))),
  ]);
  expect(new Set(each).size).toBe(each.length);
}

describe('Libri2Mix', () => {
  test('gives each task its own kind of mixture', async () => {
    const corpus = { ...mixtures, ...frames.libri2Mix() };
    const { parts, given, departure, manifest } = await setOf(corpus, 2);
    expect([sizes(parts), given, departure, manifest.badClips]).toEqual([[12, 4, 4], true, undefined, []]);
    expect((await mixSpeakers(await read(corpus), { seed: 0 })).clips).toHaveLength(68);
    expect(suggestTask(await read(mixtures)).id).toBe('ss');
    await expect(mixSpeakers(await read(mixtures), { seed: 0 })).rejects.toThrow('needs the "max" mode');
  });

  test('says when it is not the protocol’s, and names a mixture without its source', async () => {
    const [, lost] = Object.keys(mixtures);
    const corpus = renamed(mixtures, (path) => (path === lost ? 'gone' : path.replace('/min/', '/max/')));
    const { departure, manifest } = await setOf(corpus, 2);
    expect(departure).toContain('"max" mode');
    expect(manifest.badClips).toMatchObject([
      { reason: expect.stringMatching(/no partner .* in .*train-100\/s1/) },
    ]);
  });

  test('is made from its recipes, without noise or speech times', async () => {
    const recipes = Object.entries(frames.libriMixRecipes()).filter(([path]) => path.endsWith('.csv'));
    const { parts, given, departure } = await setOf({ ...speech, ...Object.fromEntries(recipes) }, 2);
    expect([sizes(parts), given, departure]).toEqual([[48, 8, 12], true, undefined]);
    const [mixture, first, second] = await wavesOf(parts.test[0]);
    expectClose(
      mixture,
      first.map((value, i) => value + second[i]),
      1e-6,
    );
  });
});

test('VoiceBank-DEMAND holds out two speakers, and needs both folders', async () => {
  const { parts, given } = await setOf({ ...pairs, 'noisy_trainset_56spk_wav/p1_001.wav': 'x' }, 1);
  expect([sizes(parts), given, new Set(parts.dev.map(({ speaker }) => speaker))]).toEqual([
    [12, 4, 4],
    true,
    new Set(['p226', 'p287']),
  ]);
  await expect(read(renamed(pairs, (path) => path.replace('clean_test', 'other')))).rejects.toThrow(
    'no audio in a folder clean_testset_wav',
  );
  await expect(setOf(pairs, 2)).rejects.toThrow('it has 1 clean source, and separation takes 2');
  await expect(setOf(pairs, 1, { noise: corpusFiles(frames.whamNoise()) })).rejects.toThrow('mixed already');
});

test.each([
  [['noisy/a.wav', 'clean/a.flac'], undefined],
  [['Train/Noisy/x/a.wav', 'Train/Clean/x/A.wav'], 'train'],
  [['noisy/test/a.wav', 'clean/test/a.wav'], 'test'],
  [['dev_noisy/a.wav', 'dev_clean/a.wav'], 'dev'],
  [['min/tt/mix/a.wav', 'min/tt/s1/a.wav', 'min/tt/s2/a.wav'], 'test'],
])('pairs the folders of %j', async (paths, split) => {
  const { clips, notes } = await read(named(paths));
  expect([clips.map(pathsOf), clips[0].split, notes]).toEqual([[paths], split, []]);
});

test('classes called clean and noisy stay classes', async () => {
  expect((await read(named(['clean/a.wav', 'noisy/a.wav', 'reverb/a.wav']))).layout).toBe('class-folders');
  expect((await read(named(['clean/a.wav', 'clean/b.wav', 'noisy/a.wav', 'noisy/c.wav']))).layout).toBe(
    'class-folders',
  );
});

test('pairing accounts for every name', () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-c]{1,2}$/));
  fc.assert(
    fc.property(names, names, (own, other) => {
      const side = (folder: string, some: string[]) => ({
        folder,
        files: some.map((name) => memoryFile(`${folder}/${name}.wav`, '')),
      });
      const { pairs: found, badClips } = pairFiles(side('x', own), [side('y', other)]);
      expect(2 * found.length + badClips.length).toBe(own.length + other.length);
    }),
    { seed: 1 },
  );
});

test('a table names references, and rows that share one stay in one split', async () => {
  const rows = range(24).map((n) => [`c/${n % 8}.wav`, `n/${n}.wav`]);
  const table = ['Clean;Noisy', ...rows.map((row) => row.join(';')), 'c/none.wav;n/odd.wav'].join('\n');
  const { parts, manifest } = await setOf({ ...named([...rows.flat(), 'n/odd.wav']), 'pairs.csv': table }, 1);
  expect([pathsOf(manifest.clips[0]), manifest.labelColumns, manifest.notes]).toEqual([
    ['n/0.wav', 'c/0.wav'],
    [],
    [],
  ]);
  expect(manifest.badClips[0].reason).toBe(
    'pairs.csv, row 26: n/odd.wav has the reference c/none.wav, which was not found.',
  );
  expect(SPLITS.flatMap((split) => [...new Set(parts[split].map((clip) => pathsOf(clip)[1]))])).toHaveLength(
    8,
  );
});

describe('the mixer', () => {
  const folders = renamed(speech, (path) =>
    path.endsWith('.flac') ? path.split('/').toSpliced(3, 1).slice(2).join('/') : 'notes',
  );

  test('keeps the sources that add up to a mixture, and their transcripts', async () => {
    const { parts } = await setOf(speech, 2);
    expectSpeakersApart(parts);
    expect(parts.test[0].utterances).toMatchObject(
      range(2).map(() => ({ transcription: expect.any(String) })),
    );
    const [mixture, first, second] = await wavesOf(parts.test[0]);
    expectClose(
      mixture,
      first.map((value, i) => value + second[i]),
      1e-6,
    );
  });

  test.each([1, 2])('takes a folder for each speaker, for %i sources', async (sources) => {
    const { parts, rule } = await setOf(folders, sources, { perClip: 2 });
    expectSpeakersApart(parts);
    expect([sizes(parts).reduce((a, b) => a + b), rule]).toEqual([
      136,
      expect.stringContaining('Each folder is taken'),
    ]);
  });

  test('adds noise at the ratio that it names, to audio without labels too', async () => {
    const flat = renamed(speech, (path) =>
      path.endsWith('.flac') ? `${path.replace(/\D/g, '')}.flac` : 'notes',
    );
    const { parts, manifest } = await setOf(flat, 1, { noise: corpusFiles(frames.whamNoise()) });
    expect([suggestTask(await read(flat)).id, manifest.clips.length]).toEqual(['se', 68]);
    for (const clip of parts.test.slice(0, 4)) {
      const [noisy, clean] = await wavesOf(clip);
      const ratio = meanSquare(clean) / meanSquare(noisy.map((value, i) => value - clean[i]));
      expect(10 * Math.log10(ratio)).toBeCloseTo(Number(clip.labels.get('snr')), 3);
    }
  });
});
