import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as written from '../../../testing/corpora-xtreme.ts';
import { corpusFiles, pcmWav, type Corpus } from '../../../testing/corpora.ts';
import { loadAudio } from '../../audio/decode.ts';
import { groupBy, range, sum } from '../../base/collections.ts';
import { memoryFile } from '../../base/files.ts';
import { SPLITS, type Clip } from '../manifest.ts';
import { readDataset } from '../read.ts';
import { splitClips } from '../split.ts';
import { FLEURS_LANGUAGES } from './languages.ts';

const rows = written
  .tinySpeech(['fr', 'pl'], 4)
  .map((row) => ({ ...row, audio: () => Buffer.from(row.text) }));
const read = (corpus: Corpus, name?: string) => readDataset(corpusFiles(corpus, name));
const inside = (corpus: Corpus, folder: string) =>
  Object.fromEntries(
    Object.entries(corpus).flatMap(([path, content]) =>
      path.startsWith(`${folder}/`) ? [[path.slice(folder.length + 1), content]] : [],
    ),
  );
const hub = written.hubCorpus.bind(null, rows);
const fleursCode = (language: string) => `${language}_${language}`;
const locale = (language: string) => `${language}-${language.toUpperCase()}`;
const INTENT_CLASSES = { balance: 4, freeze: 9, pay_bill: 13 };

const FORMS = {
  'fleurs lists': written.fleursCorpus(rows),
  'mls lists': written.mlsCorpus(rows),
  'voxpopuli lists': written.voxPopuliCorpus(rows),
  'minds14 lists': written.minds14Corpus(rows),
  'fleurs on the Hub': hub(({ id, language, split, text }) => [
    `parquet-data/all/${split === 'dev' ? 'validation' : split}-00000-of-00001.parquet`,
    {
      id: Number(id.slice(1)),
      transcription: text,
      raw_transcription: `${text}.`,
      lang_id: FLEURS_LANGUAGES.indexOf(fleursCode(language)),
      language: 'A name',
    },
  ]),
  'mls on the Hub': hub(({ language, split, text }) => [
    `${language === 'fr' ? 'french' : 'polish'}/${split === 'train' ? '9_hours' : split}-00000-of-00001.parquet`,
    { original_path: 'a.mp3', transcript: text, speaker_id: language },
  ]),
  'mls in xtreme_s': hub(({ language, split, text }) => [
    `mls.${language}/${split}/0000.parquet`,
    { transcription: text },
  ]),
  'voxpopuli on the Hub': hub(({ id, language, split, text }) => [
    `${language}/${split}-00000-of-00001.parquet`,
    { audio_id: id, language: 3, normalized_text: text, speaker_id: 'None' },
  ]),
  'minds14 on the Hub': hub(({ language, split, text, translation, intent }) => [
    `${locale(language)}/${split}-00000-of-00001.parquet`,
    { transcription: text, english_transcription: translation, intent_class: INTENT_CLASSES[intent] },
  ]),
};

it.each(Object.entries(FORMS))(
  'pairs each clip with its text, language and split: %s',
  async (form, corpus) => {
    const { layout, clips, badClips, notes } = await read(corpus);
    expect({ layout, badClips, notes }).toEqual({ layout: form.split(' ')[0], badClips: [], notes: [] });
    expect(clips).toHaveLength(rows.length);
    const codeOf = { fleurs: fleursCode, minds14: locale }[layout] ?? String;
    for (const { audio, labels, split } of clips) {
      const text = Buffer.from(await audio.read()).toString();
      const row = rows.find((row) => row.text === text);
      expect([labels.get('transcription'), labels.get('language'), split]).toEqual([
        text,
        codeOf(row.language),
        row.split,
      ]);
      if (layout === 'minds14')
        expect([labels.get('intent'), labels.get('translation')]).toEqual([row.intent, row.translation]);
    }
    if (layout === 'fleurs') expect(groupBy(clips, ({ labels }) => labels.get('sentence_id')).size).toBe(4);
  },
);

it.each([
  ['fleurs lists', 'pl_pl', 'pl_pl'],
  ['mls lists', 'mls_polish', 'pl'],
  ['mls on the Hub', 'polish', 'pl'],
  ['voxpopuli lists', 'transcribed_data/pl', 'pl'],
  ['minds14 on the Hub', 'pl-PL', 'pl-PL'],
])('takes the language from the name of the folder given: %s', async (form, folder, language) => {
  const { clips } = await read(inside(FORMS[form], folder), folder.split('/').at(-1));
  expect(clips.map(({ labels }) => labels.get('language'))).toEqual(Array(4).fill(language));
});

it('does not count twice what the Hub also serves joined, nor MLS beyond its ten hours', async () => {
  const minds = FORMS['minds14 on the Hub'];
  expect((await read({ ...minds, 'all/train-0.parquet': Object.values(minds)[0] })).clips).toHaveLength(8);
  const mls = FORMS['mls on the Hub'];
  expect((await read({ ...mls, 'french/train-0.parquet': Object.values(mls)[0] })).clips).toHaveLength(8);
  const handles = { 'mls_french/train/limited_supervision/9hr/handles.txt': '1_100_000003\n' };
  const { clips, notes } = await read({ ...FORMS['mls lists'], ...handles });
  expect(clips).toHaveLength(7);
  expect(notes).toEqual([expect.stringContaining('1 training clip outside "limited_supervision"')]);
});

it("keeps FLEURS's quotation marks, and names a missing clip and an archive", async () => {
  const list = '7\t1.wav\t"Go," he said\t"go" he said\tg o |\t9\tMALE\n8\t2.wav\tNo\tno\tn o |\t9\tMALE\n';
  const { clips, badClips } = await read({ 'en_us/test.tsv': list, 'en_us/audio/test/1.wav': 'x' });
  expect(clips[0].labels.get('transcription')).toBe('"go" he said');
  expect(badClips[0].reason).toBe('en_us/test.tsv, line 2: 2.wav was not found.');
  await expect(read({ 'en_us/test.tsv': list, 'en_us/audio/test.tar.gz': 'x' })).rejects.toThrow(
    'test.tar.gz: the audio of FLEURS is still packed',
  );
});

it.each(['1_2_3\tun, deux\tchecked', '"1_2_3","un, deux"', '1_2_3;un, deux'])(
  'reads MLS as saved: %s',
  async (line) => {
    const { clips } = await read({ 'test/transcripts.txt': line, 'test/1_2_3.flac': 'x' });
    expect(clips[0].labels.get('transcription')).toBe('un, deux');
  },
);

it.each(['"#"', '#,BALANCE', 'BALANCE;#'])('reads MINDS-14’s split lists as saved: %s', async (line) => {
  const list = 'minds14_splits/test_fr-FR.tsv';
  const plain = FORMS['minds14 lists'];
  const { clips } = await read({ ...plain, [list]: line.replace('#', String(plain[list]).trim()) });
  expect(clips.filter(({ split }) => split === 'test')).toHaveLength(2);
});

it('joins the spans of a VoxPopuli session that was not cut', async () => {
  const list =
    'id_|session_id|speaker_id|normed_text|vad|split\na|S1|77|danke|[[0.1, 0.2], [0.5, 0.8]]|test\nb|S1|77|x|[[0, 1]]|invalid\n';
  const { clips, notes } = await read({
    'transcribed_data/de/asr_de.tsv.gz': gzipSync(list),
    'raw_audios/original/2015/S1_original.ogg': pcmWav(16000, (at) => at / 16000),
  });
  expect(clips).toMatchObject([{ id: 'S1-a', split: 'test', speaker: '77' }]);
  expect(notes).toEqual(['Left out: 1 row that the corpus puts in no split.']);
  const wave = await loadAudio(clips[0].audio);
  expect([wave.length, wave[0].toFixed(3), wave[1600].toFixed(3)]).toEqual([6400, '0.100', '0.500']);
});

it('never puts a sentence of parallel data in two splits, nor a test speaker in train where there are enough', () => {
  const sizes = [fc.integer({ min: 20, max: 40 }), fc.constantFrom(1, 6), fc.nat(), fc.boolean()] as const;
  const property = fc.property(...sizes, (sentences, voices, seed, hasTest) => {
    const clips: Clip[] = ['de', 'fr', 'ja'].flatMap((language) =>
      range(sentences * voices).map((at) => ({
        id: language + at,
        audio: memoryFile('a.wav', ''),
        speaker: language + Math.floor(at / sentences),
        split: hasTest ? (at % sentences < 4 ? 'test' : 'train') : undefined,
        labels: new Map(Object.entries({ language, sentence_id: String(at % sentences) })),
      })),
    );
    const { parts } = splitClips(clips, { labels: ['language'], seed });
    const counts = SPLITS.map(
      (split) => groupBy(parts[split], ({ labels }) => labels.get('sentence_id')).size,
    );
    expect(Math.min(...counts)).toBeGreaterThan(0);
    expect(sum(counts)).toBe(sentences);
    const tested = new Set(parts.test.map(({ speaker }) => speaker));
    if (voices > 1 && !hasTest) expect(parts.train.some(({ speaker }) => tested.has(speaker))).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
