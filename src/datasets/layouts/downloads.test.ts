/** Folders as the corpora's own pages and preparation scripts leave them, where that is not the plain layout. */
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { libri2MixTrials, sparseLibriMix, toneUtterances } from '../../../testing/corpora-trials.ts';
import { commonVoiceCorpus } from '../../../testing/corpora-voice.ts';
import { hubCorpus, minds14Corpus, mlsCorpus, tinySpeech } from '../../../testing/corpora-xtreme.ts';
import { below, corpusFiles, type Corpus } from '../../../testing/corpora.ts';
import { readDataset } from '../read.ts';
import { trialSet } from '../target-speaker/set.ts';

const rows = tinySpeech(['fr', 'pl'], 4).map((row) => ({ ...row, audio: () => Uint8Array.of(1) }));
const read = (corpus: Corpus) => readDataset(corpusFiles(corpus));
/** Files that get no path are dropped. */
const moved = (corpus: Corpus, pathOf: (path: string) => string | false): Corpus =>
  Object.fromEntries(
    Object.entries(corpus)
      .map(([path, content]) => [pathOf(path), content])
      .filter(([path]) => path),
  );

test('the ML-SUPERB challenge has one code for each language, and no Norwegian', async () => {
  const cells = ['train lug', 'train lga', 'dev ory', 'dev nob', 'dev nno', 'dev_dialect arb'];
  const { clips, notes } = await read(
    hubCorpus(rows.slice(0, cells.length), (row) => {
      const [file, language] = cells[rows.indexOf(row)].split(' ');
      return [`data/${file}-0.parquet`, { id: row.id, text: `[${language}] a`, language }];
    }),
  );
  expect(clips.map(({ labels }) => labels.get('language')).sort()).toEqual(['ara', 'lug', 'lug', 'ori']);
  expect(notes).toEqual(['Left out, as the challenge says: 2 clips in Norwegian.']);
});

test('a clone of MLS is read from its Parquet files while its other audio is packed', async () => {
  const packed = below(
    'data',
    moved(mlsCorpus(rows), (path) => path.replace(/audio\/.*/, 'audio/1_100_000.tar.gz')),
  );
  await expect(read(packed)).rejects.toThrow('the audio of MLS is still packed');
  const tables = hubCorpus(rows, ({ language, split, text }) => [
    `${language === 'fr' ? 'french' : 'mls_eng/data'}/${split}-00000-of-00001.parquet`,
    { original_path: 'a.mp3', transcript: text, speaker_id: language },
  ]);
  const { description, clips, badClips } = await read({ ...packed, ...tables });
  expect([description, clips.length, badClips]).toEqual([expect.stringContaining(': en, fr.'), 8, []]);
});

test('Common Voice from the Hub has its lists apart from its clips', async () => {
  const { clips, badClips, notes } = await read(
    moved(commonVoiceCorpus(rows), (path) =>
      path.endsWith('.tsv') ? `transcript/${path}` : `audio/${path.replace('clips', 'train/shard_0')}`,
    ),
  );
  expect([clips.map(({ labels }) => labels.get('transcription')), badClips, notes]).toEqual([
    rows.map(({ text }) => text),
    [],
    [],
  ]);
});

test('a clip of MINDS-14 that XTREME-S does not list is no fault', async () => {
  const corpus = moved(minds14Corpus(rows), (path) => !path.endsWith('dev_fr-FR.tsv') && path);
  const { clips, badClips, notes } = await read(corpus);
  expect([clips.length, badClips, notes]).toEqual([7, [], [expect.stringContaining('1 clip that XTREME-S')]]);
});

test('VCC2020’s own archive has the sentences in two files', async () => {
  const lists = 'vcc2020_database_transcriptions/transcriptions';
  const { clips } = await read({
    'target_task1/TEF1/E20001.wav': 'x',
    'vcc2020_database_groundtruth/TEF1/E30001.wav': 'x',
    [`${lists}_training/vcc2020_database_training_Eng_transcriptions.txt`]: '20001 Go on.\n',
    [`${lists}_training/vcc2020_database_training_Ger_transcriptions.txt`]: '20001 Weiter.\n',
    [`${lists}_evaluation/vcc2020_database_evaluation_transcriptions.txt`]: '30001 Stop.\n',
  });
  expect(clips.map(({ labels }) => labels.get('transcription'))).toEqual(['Go on.', 'Stop.']);
});

test('Deepfake-Eval has recordings called .dat, and videos beside them', async () => {
  const { clips, badClips } = await read({
    'audio-metadata-publish.csv': 'Filename,Date,Ground Truth\na.dat,2024,Fake\nb.mp3,2024,Real\n',
    'audio-data/a.dat': 'x',
    'audio-data/b.mp3': 'x',
    'video-data/b.mp4': 'x',
  });
  expect([clips.map(({ id }) => id), badClips]).toEqual([['audio-data/a.dat', 'audio-data/b.mp3'], []]);
});

test('TS-SUPERB’s prepared folder gives each test set its own list, and none of Libri2Mix’s', async () => {
  const spoken = await toneUtterances();
  const plain = sparseLibriMix(spoken);
  const prepared = {
    ...moved(plain, (path) =>
      path
        .replace(/^sparse(_2_[\d.]+\/mixture2)/, 'sparselibrimix/test$1')
        .replace(/^sparse_2/, 'sparselibrimix_test/$&')
        .replace(/^(?:metadata\/)?(train|dev)\/(wav16000\/)?/, 'sparselibrimix/$1/')
        .replace(/^metadata/, 'SparseLibriMix/$&'),
    ),
    ...moved(libri2MixTrials(spoken, 'max'), (path) => path.includes('mixture2') && `speakerbeam/${path}`),
  };
  const [ours, expected] = await Promise.all(
    [prepared, plain].map(async (corpus) => {
      const options = { form: 'sparse', needs: 'sources', seed: 1, perClip: 1 } as const;
      const { manifest, departures } = await trialSet(await read(corpus), options, {});
      return [manifest.clips.map(({ id }) => id), manifest.badClips, departures];
    }),
  );
  expect(ours).toEqual([expected[0], [], []]);
});

test('a Parquet row may hold a clip and its clean source, and other audio is noted', async () => {
  const names = ['clean', 'noisy', 'room'];
  const optional = { repetition_type: 'OPTIONAL' } as const;
  const table = parquetWriteBuffer({
    schema: [
      { name: 'schema', num_children: names.length },
      ...names.flatMap((name) => [
        { name, num_children: 2, ...optional },
        { name: 'bytes', type: 'BYTE_ARRAY', ...optional } as const,
        { name: 'path', type: 'BYTE_ARRAY', converted_type: 'UTF8', ...optional } as const,
      ]),
    ],
    columnData: names.map((name) => ({ name, data: [{ bytes: Buffer.from(name), path: 'p232_001.wav' }] })),
  });
  const { clips, notes, labelColumns } = await read({ 'data/test-0.parquet': new Uint8Array(table) });
  const contents = [clips[0].audio, ...clips[0].sources!].map(
    async (file) => `${Buffer.from(await file.read())}`,
  );
  expect(await Promise.all(contents)).toEqual(['noisy', 'clean']);
  expect([notes, labelColumns]).toEqual([[expect.stringContaining('the audio in "room"')], []]);
});
