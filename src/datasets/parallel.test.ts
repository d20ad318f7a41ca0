import fc from 'fast-check';
import { expect, test } from 'vitest';
import { vcc2020 } from '../../testing/corpora-conversion.ts';
import { corpusFiles, type Corpus } from '../../testing/corpora.ts';
import { range } from '../base/collections.ts';
import { suggestTask } from '../tasks/suggest.ts';
import type { Clip } from './manifest.ts';
import { parallelSet } from './parallel.ts';
import { readDataset } from './read.ts';

const read = (corpus: Corpus) => readDataset(corpusFiles(corpus));
const filesAt = (paths: string[]): Corpus => Object.fromEntries(paths.map((path) => [path, 'x']));
const ids = (clips: { id: string }[]) => clips.map(({ id }) => id);

test('VCC2020 has its own lists for each target', async () => {
  const manifest = await read(vcc2020());
  expect(suggestTask(manifest).id).toBe('vc');
  const { parts, given, badClips, leftOut } = parallelSet(manifest, 'tem1', 0);
  expect([given, badClips, leftOut]).toEqual([true, [], []]);
  expect([parts.train, parts.dev, parts.test].map(ids)).toEqual([
    ['TEM1_E10051', 'TEM1_E20001', 'TEM1_E20002'],
    ['TEM1_E10061'],
    ['SEF1_E30001', 'SEM1_E30001'],
  ]);
  expect(parts.test[0].sources![0].path).toBe('evaluation/TEM1/E30001.wav');
  expect(parts.test[0].labels.get('transcription')).toBe('The boat left at noon.');
  expect(() => parallelSet(manifest, 'nobody', 0)).toThrow('no target "nobody". Its speakers are TEF1');
});

test('in folders of speakers, no tested sentence is learnt', async () => {
  const paths = ['ann', 'bo', 'cy'].flatMap((name) => range(12).map((n) => `${name}/${name}_${n}.wav`));
  const manifest = await read(filesAt([...paths, 'ann/ann_20.wav', 'ann/ann_21.wav', 'bo/bo_30.wav']));
  const number = (path: string) => /\d+/.exec(path)![0];
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const { parts, leftOut } = parallelSet(manifest, undefined, seed);
      const [train, dev, test] = [parts.train, parts.dev, parts.test].map(
        (clips) => new Set(ids(clips).map(number)),
      );
      expect(new Set([...train, ...dev, ...test]).size).toBe(train.size + dev.size + test.size);
      for (const { id, sources } of parts.test) expect(sources![0].path).toBe(`ann/ann_${number(id)}.wav`);
      expect(leftOut).toEqual([
        { id: 'bo/bo_30.wav', reason: 'bo/bo_30.wav: ann has no recording of this sentence.' },
      ]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a table pairs by transcription, or by its references', async () => {
  const audio = filesAt(range(20).map((n) => `${n}.wav`));
  const table = (header: string, rows: string[]) =>
    read({ ...audio, 'metadata.csv': [header, ...rows].join('\n') });
  const arePaired = (clips: Clip[]) =>
    clips.map(({ id, sources }) => parseInt(sources![0].path) - parseInt(id));
  const spoken = range(20).map((n) => (n % 2 ? `${n}.wav,b,Line ${n >> 1}.` : `${n}.wav,a,line ${n >> 1}`));
  expect(arePaired(parallelSet(await table('file_name,speaker,text', spoken), 'b', 0).parts.test)).toEqual([
    1, 1,
  ]);
  const pairs = range(10).map((n) => `${2 * n}.wav,${2 * n + 1}.wav`);
  expect(arePaired(parallelSet(await table('file_name,reference', pairs), undefined, 0).parts.test)).toEqual([
    1, 1,
  ]);
  const unlike = await table(
    'file_name,speaker',
    range(20).map((n) => `${n}.wav,${n % 2 ? 'b' : 'a'}`),
  );
  expect(() => parallelSet(unlike, 'a', 0)).toThrow('no sentence is read both by a and by another speaker');
});
