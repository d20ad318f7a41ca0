import { describe, expect, it } from 'vitest';
import { below, classFolders, corpusFiles, type Corpus } from '../../testing/corpora.ts';
import { folderFiles } from '../../testing/files.ts';
import { DATA, dataPath } from '../../testing/paths.ts';
import { findColumn } from './columns.ts';
import { readDataset } from './read.ts';
import { summariseDataset } from './summary.ts';

const read = (corpus: Corpus) => readDataset(corpusFiles(corpus));
const named = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, 'x']));
const cross = (...lists: string[][]) =>
  lists.reduce((all, list) => all.flatMap((a) => list.map((b) => a + b)));

describe('a folder for each class', () => {
  it('is found below the folder dropped, without reading audio or hidden files', async () => {
    const hidden = named(['.DS_Store', 'a/b/low/._1.wav', '__MACOSX/a/b/low/1.wav']);
    const set = corpusFiles({ ...below('a/b', classFolders(3)), ...hidden });
    for (const file of set.files) file.read = () => Promise.reject(new Error('read'));
    expect(summariseDataset(await readDataset(set))).toMatchObject({
      layout: 'class-folders',
      splits: { none: 9 },
      columns: [{ name: 'label', classes: ['high', 'low', 'middle'].map((name) => ({ name, clips: 3 })) }],
      notes: [],
    });
  });

  it.each(['', 'results/first/'])('is read the same once a run has written into it, at "%s"', async (out) => {
    const outputs = {
      ...named(['result.json', 'recipe.json', 'audio/output/low/0.wav', 'audio/reference/low/0.wav']),
      'predictions.csv': 'id,expected,predicted\nlow/0.wav,low,high\n',
      'predictions.rttm': 'SPEAKER 0 1 0.0 1.0 <NA> <NA> a <NA> <NA>\n',
    };
    const written = Object.entries(outputs).map(([path, content]) => [out + path, content]);
    const after = await read({ ...classFolders(3), ...Object.fromEntries(written) });
    expect(summariseDataset(after)).toEqual(summariseDataset(await read(classFolders(3))));
  });

  it.each([
    [cross(['Train/', 'validation/', 'test/'], ['cat/1.wav', 'dog/1.wav'])],
    [cross(['cat/', 'dog/'], ['train/1.wav', 'valid/1.wav', 'test/1.wav'])],
  ])('takes splits from folders', async (paths) => {
    const { splits, columns } = summariseDataset(await read(named(paths)));
    expect(splits).toEqual({ train: 2, dev: 2, test: 2, none: 0 });
    expect(columns[0].classes.map(({ name }) => name)).toEqual(['cat', 'dog']);
  });

  it('keeps a class called train', async () => {
    const { clips } = await read(named(['bus/1.wav', 'train/1.wav']));
    expect(clips.map((clip) => [clip.labels.get('label'), clip.split])).toEqual([
      ['bus', undefined],
      ['train', undefined],
    ]);
  });

  it('counts what it does not use', async () => {
    const { notes } = await read(named(['a/1.wav', 'a/2.aiff', 'b/1.wav', 'stray.wav', 'labels.xlsx']));
    for (const path of ['a/2.aiff', 'stray.wav', 'labels.xlsx']) expect(notes.join()).toContain(path);
  });
});

describe('labels in file names', () => {
  it.each([
    [cross(['0_', '1_'], ['ann_', 'mary-jo_'], ['0.wav', '1.wav']), '0', 'ann'],
    [cross(['ann-', 'bo-'], ['angry-', 'sad-'], ['0.wav', '1.wav']), 'angry', 'ann'],
    [cross(['spk1_', 'spk2_'], ['cat_', 'dog_'], ['0.wav', '1.wav']), 'cat', 'spk1'],
    [cross(['1001_', '1002_'], ['DFA_', 'IEO_'], ['ANG_XX.wav', 'HAP_XX.wav']), 'ANG', '1001'],
    [cross(['03-01-'], ['05', '06'], ['-01-01-', '-02-01-'], ['01-11.wav', '01-12.wav']), '05', '11'],
    [cross(['cat', 'dog'], ['1.wav', '2.wav', '3.wav']), 'cat', undefined],
  ])('tells label from speaker in %#', async (paths, label, speaker) => {
    const { clips, layout } = await read(named(paths));
    expect([layout, clips[0].labels.get('label'), clips[0].speaker]).toEqual(['file-names', label, speaker]);
  });

  it('reports a name that breaks the pattern', async () => {
    const { badClips } = await read(named([...cross(['a_', 'b_'], ['1.wav', '2.wav', '3.wav']), 'odd.wav']));
    expect(badClips).toEqual([{ id: 'odd.wav', reason: expect.stringContaining('lacks the 2 fields') }]);
  });
});

it.each([
  [[], 'the folder is empty'],
  [['a.txt'], 'no audio'],
  [['a.wav', 'b.wav'], 'no labels were found'],
  [['a.wav', 'labels.xlsx'], 'labels.xlsx: spreadsheets are not read'],
  [['data.tar.gz'], 'Unpack it'],
  [['a/1.wma'], '.wma audio cannot be read'],
])('says why %j is no dataset', async (paths, message) => {
  await expect(read(named(paths))).rejects.toThrow(message);
});

it('finds a column as a user types it', async () => {
  const manifest = await read({ 'a.wav': 'x', 'metadata.csv': 'path,Speaker ID,Spoken Digit\na.wav,1,2' });
  expect(['Spoken_Digit', 'speaker_id'].map((name) => findColumn(manifest, name))).toEqual([
    'spoken digit',
    'speaker',
  ]);
  expect(() => findColumn(manifest, 'word')).toThrow(
    'no label column "word". Choose from: speaker, spoken digit.',
  );
});

it('can be cancelled', async () => {
  await expect(readDataset(corpusFiles(classFolders(1)), { signal: AbortSignal.abort() })).rejects.toThrow(
    'abort',
  );
});

it.skipIf(!DATA).each([
  ['fsdd', 'table', 1200, 6, 'digit', 10],
  ['fsdd/recordings', 'file-names', 1200, 6, 'label', 10],
  ['fsdd-parquet', 'parquet', 300, 0, 'label', 10],
  ['librispeech.csv', 'table', 194, 30, 'speaker', 30],
  ['common-voice', 'common-voice', 40, 40, 'age', 7],
  ['common-voice/en/validated.tsv', 'table', 40, 40, 'age', 7],
  ['speech_commands_v0.01', 'speech-commands', 300, 41, 'keyword', 11],
  ['speech_commands_test_set_v0.02', 'speech-commands', 180, 85, 'keyword', 12],
])('reads the real %s', async (path, layout, clips, speakers, name, classCount) => {
  const summary = summariseDataset(await readDataset(await folderFiles(dataPath(path))));
  expect(summary).toMatchObject({ layout, clips, speakers, badClipCount: 0 });
  expect(summary.columns[0]).toMatchObject({ name, classCount });
});
