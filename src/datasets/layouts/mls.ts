/**
 * Multilingual LibriSpeech (Pratap et al., 2020): `mls_<language>/<split>/transcripts.txt` beside `audio/`, or the
 * Hub's Parquet. XTREME-S trains on the ten hours of limited supervision, so they are used where they are given.
 */
import { folderOf, type InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { readLines } from '../lines.ts';
import { describe, foldersAbove, listsNamed } from '../multilingual/corpus.ts';
import { CorpusListing, type Entry } from '../multilingual/corpus-listing.ts';
import { readHubForm, type HubForm } from '../multilingual/hub-form.ts';
import { MLS_LANGUAGES } from '../multilingual/languages.ts';
import type { Reader, Source } from '../reader.ts';
import { splitNamed, splitOfPath } from '../split-names.ts';
import { startOf } from '../tables/text.ts';

/** The id, its speaker and the words. A spreadsheet may have changed the tab, or added quotes or cells. */
const LINE = /^"?((\d+)_\d+_\d+)"?(?:$|[\s,;]+("?)([^\t]*?)\3(?:\t|$))/;
const LIMITED = /(^|\/)[19]_hours\b/;

export const mls: Reader = {
  layout: 'mls',
  async read(source) {
    const draft = (await readLists(source)) ?? (await readHubForm(source, HUB));
    const firstColumns = ['transcription', 'language', 'speaker'];
    return (
      draft && { ...draft, description: describe('Multilingual LibriSpeech', draft.clips), firstColumns }
    );
  },
};

/** From `mls_german_opus`, `german` or `de`. The Hub has English apart, as `mls_eng`. */
function languageOf(folders: string[]): string | undefined {
  const codes = [...MLS_LANGUAGES.values()];
  return folders
    .map((folder) => folder.toLowerCase().replace(/^mls_/, '').split('_')[0].replace(/^eng$/, 'en'))
    .map((name) => MLS_LANGUAGES.get(name) ?? codes.find((code) => code === name))
    .find(Boolean);
}

const HUB: HubForm = {
  config: 'mls',
  columns: ['original_path', 'transcript', 'speaker_id'],
  labels: (cell, folders) => ({
    transcription: cell('transcript') ?? cell('transcription'),
    language: languageOf(folders),
    speaker: cell('speaker_id'),
  }),
  choose(files) {
    const language = ({ path }: InputFile) => languageOf(path.split('/'));
    const limited = new Set(files.filter(({ path }) => LIMITED.test(path)).map(language));
    return files.filter((file) => splitOfPath(file.path) !== 'train' || !limited.has(language(file)));
  },
};

async function readLists(source: Source) {
  const lists = source.chosen ? [] : listsNamed(source, /^transcripts\.txt$/i);
  if (!(await Promise.all(lists.map(startOf))).some((start) => /^\W*\d+_\d+_\d+\b/m.test(start)))
    return undefined;

  const listing = new CorpusListing(source);
  const stage = new Stage(source.job, 'Reading the dataset', lists.length, 'files');
  const handles = listsNamed(source, /^handles\.txt$/i);
  const others: InputFile[] = [];
  for (const list of lists) {
    const [folder, folders] = [folderOf(list.path), foldersAbove(source, list.path)];
    const [split, language] = [splitNamed(folders[0]), languageOf(folders)];
    const subsets = handles.filter(({ path }) =>
      path.startsWith(`${folder && `${folder}/`}limited_supervision/`),
    );
    const limited = new Set((await Promise.all(subsets.map(readLines))).flat().map(({ text }) => text));
    const entries: Entry[] = [];
    for (const { where, text } of await readLines(list)) {
      const [, name = '', speaker, quote, words] = LINE.exec(text) ?? [];
      const transcription = quote ? words.replaceAll('""', '"') : words;
      if (speaker && limited.size > 0 && !limited.has(name)) {
        const audio = listing.find(folder, name);
        if (audio) others.push(audio);
      } else {
        const fault = speaker ? undefined : 'must read like "12_345_000006", a tab and the words.';
        entries.push({ where, name, fault, split, labels: { transcription, language, speaker } });
      }
    }
    listing.add(list, [folder], entries);
    await stage.advance();
  }
  const listed = listing.finish('MLS', 'It belongs in "audio", beside this list.');
  if (!listed) return undefined;
  if (others.length > 0) {
    listed.notes.push(
      `Left out, as XTREME-S says: ${plural(others.length, 'training clip')} outside "limited_supervision". Move that folder away to train on all.`,
    );
  }
  return { ...listed, explained: [...listed.explained, ...others] };
}
