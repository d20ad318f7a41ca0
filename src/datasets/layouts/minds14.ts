/**
 * MINDS-14 (Gerz et al., 2021): `<locale>.csv` with `<locale>~<INTENT>/*.wav`, and XTREME-S's lists
 * `<split>_<locale>.tsv` if they are there; or the Hub's Parquet.
 */
import { isAudioPath } from '../../audio/formats.ts';
import { groupBy } from '../../base/collections.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { columnFor, columnKey } from '../columns.ts';
import { endingOf, fieldsOf, readLines, stemOf } from '../lines.ts';
import { Listing } from '../listing.ts';
import type { Split } from '../manifest.ts';
import { describe, labelsOf, listsNamed, refusePacked } from '../multilingual/corpus.ts';
import { readHubForm, type HubForm } from '../multilingual/hub-form.ts';
import { MINDS14_LOCALES } from '../multilingual/languages.ts';
import { leftOut } from '../notes.ts';
import type { Reader, Source } from '../reader.ts';
import { splitNamed } from '../split-names.ts';
import { parseDelimited } from '../tables/delimited.ts';
import { readList, startOf } from '../tables/text.ts';

const INTENTS =
  'abroad address app_error atm_limit balance business_loan card_issues cash_deposit direct_debit freeze high_value_payment joint_account latest_transactions pay_bill'.split(
    ' ',
  );

export const minds14: Reader = {
  layout: 'minds14',
  async read(source) {
    const draft = (await readLists(source)) ?? (await readHubForm(source, HUB));
    const firstColumns = ['intent', 'language', 'transcription', 'translation'];
    return draft && { ...draft, description: describe('MINDS-14', draft.clips), firstColumns };
  },
};

const localeAmong = (names: (string | undefined)[]) =>
  names.map((name = '') => MINDS14_LOCALES.find((code) => columnKey(code) === columnKey(name))).find(Boolean);

const HUB: HubForm = {
  config: 'minds14',
  columns: ['english_transcription', 'intent_class'],
  labels: (cell, folders) => ({
    intent: INTENTS[Number(cell('intent_class'))] ?? cell('intent_class'),
    language: localeAmong([cell('lang_id'), ...folders, MINDS14_LOCALES[Number(cell('lang_id'))]]),
    transcription: cell('transcription'),
    translation: cell('english_transcription'),
  }),
};

async function readLists(source: Source) {
  const tables: InputFile[] = [];
  const hasIntentFolders = source.audio.some(({ path }) => /\b\w\w-\w\w~\w+\//.test(path));
  for (const file of source.chosen ? [] : listsNamed(source, /^\w\w[-_]\w\w\.csv$/i))
    if (localeAmong([stemOf(file.path)]) && (hasIntentFolders || /intent/i.test(await startOf(file))))
      tables.push(file);
  if (tables.length === 0) return undefined;
  if (source.audio.length === 0) refusePacked(source, 'MINDS-14');

  const indices = [1, 2].map((depth) => groupBy(source.audio, ({ path }) => endingOf(path, depth)));
  const listing = new Listing();
  const unlisted: InputFile[] = [];
  for (const table of tables) {
    const language = localeAmong([stemOf(table.path)]);
    const splits = await splitsOf(source, language);
    const { columns, rows } = parseDelimited(table.path, await readList(table), {
      isHeader: (cells) => cells.length > 1 && cells.some((cell) => columnKey(cell).startsWith('intent')),
      noHeader: 'no header with an "intent" column was found.',
    });
    const named = (pattern: RegExp) => columns.findIndex((name) => pattern.test(columnKey(name)));
    const places = [
      Math.max(0, columnFor('file_name', columns)),
      named(/^intent/),
      named(/^(?!.*(transl|english)).*(text|transcri|asr)/),
      named(/transl|english/),
    ];
    for (const { number, cells } of rows) {
      const where = `${table.path}, row ${number}`;
      const [path = '', intent, transcription, translation] = places.map(
        (at): string | undefined => cells[at],
      );
      const alike =
        indices[1].get(endingOf(path, 2)) ?? (/[/\\]/.test(path) ? [] : indices[0].get(endingOf(path, 1)));
      const audio = alike?.length === 1 ? alike[0] : undefined;
      if (!audio) listing.reject(where, path, alike?.length ? 'could be several files.' : 'was not found.');
      else if (cells.slice(columns.length).some(Boolean))
        listing.reject(where, path, 'has more cells than the header. Put quotes around its text.', audio);
      else {
        const split = splits.get(endingOf(audio.path, 2)) ?? splits.get(endingOf(path, 1));
        const labels = labelsOf({ intent: intent?.toLowerCase(), language, transcription, translation });
        if (splits.size > 0 && !split) unlisted.push(audio);
        else listing.add(where, audio, { split, labels });
      }
    }
  }
  const listed = listing.finish();
  return {
    ...listed,
    notes: [...listed.notes, ...leftOut(unlisted, 'clip', 'that XTREME-S’s lists put in no split')],
    explained: [...listed.explained, ...unlisted],
  };
}

/** By the end of the clip's path. */
async function splitsOf(source: Source, locale?: string): Promise<Map<string, Split | undefined>> {
  const splits = new Map<string, Split | undefined>();
  for (const list of listsNamed(source, new RegExp(`^(train|dev|valid\\w*|test)_${locale}\\.tsv$`, 'i'))) {
    const split = splitNamed(baseName(list.path));
    for (const { text } of await readLines(list)) {
      const fields = fieldsOf(text, 1);
      splits.set(endingOf(fields.find(isAudioPath) ?? fields[0], 2), split);
    }
  }
  return splits;
}
