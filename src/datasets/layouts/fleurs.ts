/** FLEURS (Conneau et al., 2022): `<language>/{train,dev,test}.tsv` beside `audio/`, or the Hub's Parquet. */
import Papa from 'papaparse';
import { baseName, folderOf, type InputFile } from '../../base/files.ts';
import { Stage } from '../../base/job.ts';
import { readLines } from '../lines.ts';
import { describe, foldersAbove, listsNamed } from '../multilingual/corpus.ts';
import { CorpusListing } from '../multilingual/corpus-listing.ts';
import { readHubForm, type HubForm } from '../multilingual/hub-form.ts';
import { FLEURS_LANGUAGES } from '../multilingual/languages.ts';
import type { Reader, Source } from '../reader.ts';
import { splitNamed } from '../split-names.ts';
import { cleanCell } from '../tables/table.ts';
import { startOf } from '../tables/text.ts';

/** Sentence, file, raw text, normalised text, spelling, samples, gender. There is no header. */
const CELLS = 7;
const OPENING = /^"?\d+"? *([\t,;]) *"?[^\t,;]+\.wav/i;
const CLOSING = /\|"? *[\t,;] *"?\d[\d., ]*"? *[\t,;] *"?(male|female|other)\b/i;
const GENDERS = ['male', 'female', 'other'];

export const fleurs: Reader = {
  layout: 'fleurs',
  async read(source) {
    const draft = (await readLists(source)) ?? (await readHubForm(source, HUB));
    const firstColumns = ['language', 'transcription'];
    return draft && { ...draft, description: describe('FLEURS', draft.clips), firstColumns };
  },
};

const knownLanguage = (names: (string | undefined)[]) =>
  names.map((name) => name?.toLowerCase()).find((name) => name && FLEURS_LANGUAGES.includes(name));

const HUB: HubForm = {
  config: 'fleurs',
  columns: ['id', 'raw_transcription', 'lang_id'],
  labels: (cell, folders) => ({
    language: knownLanguage([cell('lang_id'), ...folders, FLEURS_LANGUAGES[Number(cell('lang_id'))]]),
    transcription: cell('transcription'),
    sentence_id: cell('id'),
    gender: GENDERS[Number(cell('gender'))] ?? cell('gender'),
  }),
};

async function readLists(source: Source) {
  const named = source.chosen ? [] : listsNamed(source, /^(train|dev|validation|test)\.tsv$/i);
  const lists: InputFile[] = [];
  for (const file of named) if (CLOSING.test(await startOf(file))) lists.push(file);
  if (lists.length === 0) return undefined;

  const listing = new CorpusListing(source);
  const stage = new Stage(source.job, 'Reading the dataset', named.length, 'files');
  for (const list of named) {
    const folders = foldersAbove(source, list.path);
    const language = knownLanguage(folders) ?? folders[0];
    const split = splitNamed(baseName(list.path));
    const lines = await readLines(list);
    const first = Math.max(
      0,
      lines.findIndex(({ text }) => /\.wav\b/i.test(text)),
    );
    const entries = lines.slice(first).map(({ where, text }) => {
      const cells = cellsOf(text);
      const labels = {
        language,
        transcription: cells.at(3),
        sentence_id: cells[0],
        gender: cells.at(6)?.toLowerCase(),
      };
      const fault = cells.length === CELLS ? undefined : `needs ${CELLS} cells, separated by tabs.`;
      return { where, name: cells.at(1), fault, split, labels };
    });
    listing.add(list, [folderOf(list.path)], entries);
    await stage.advance();
  }
  return listing.finish('FLEURS', 'It belongs in "audio", beside this list.');
}

/** The corpus does not quote, so its quotation marks belong to the sentence. A spreadsheet's CSV does. */
function cellsOf(line: string): string[] {
  const delimiter = OPENING.exec(line)?.[1] ?? '\t';
  const isPlain = delimiter === '\t' && !line.startsWith('"');
  const cells = (isPlain ? line.split('\t') : Papa.parse<string[]>(line, { delimiter }).data[0]).map(
    cleanCell,
  );
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}
