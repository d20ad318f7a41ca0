/**
 * CoVoST 2 (Wang et al., 2020): `covost_v2.<source>_<target>.tsv` joined to Common Voice; the lists that s3prl
 * prepares from those; or the Hub's Parquet.
 */
import { groupBy } from '../../base/collections.ts';
import { baseName, folderOf, type InputFile } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { stemOf } from '../lines.ts';
import { foldersAbove, listsNamed } from '../multilingual/corpus.ts';
import { CorpusListing, type Entry } from '../multilingual/corpus-listing.ts';
import { readHubForm, type HubForm } from '../multilingual/hub-form.ts';
import { hasColumns, readVoiceList } from '../multilingual/voice-lists.ts';
import { leftOut } from '../notes.ts';
import type { DraftClip, Reader, Source } from '../reader.ts';
import { splitNamed } from '../split-names.ts';
import { otherColumns, VOICE_COLUMNS, voiceLabels, WHERE_CLIPS_BELONG } from './common-voice.ts';

const CODE = '([a-z]{2,3}(?:-[a-z]{2})?)';
const LIST = new RegExp(`^covost_v2\\.${CODE}_${CODE}(?:\\.(train|dev|test))?\\.tsv$`, 'i');
const FOLDER = new RegExp(`^(?:covost_)?${CODE}[._]${CODE}$`, 'i');
const PREPARED_COLUMNS = ['audio', 'src_text', 'tgt_text'];

export const covost: Reader = {
  layout: 'covost2',
  async read(source) {
    const draft =
      (await readPrepared(source)) ?? (await readJoined(source)) ?? (await readHubForm(source, HUB));
    const firstColumns = ['translation', 'transcription', 'language'];
    return draft && { ...draft, description: describe(draft.clips), firstColumns };
  },
};

function describe(clips: DraftClip[]): string {
  const pairOf = ({ labels }: DraftClip) =>
    labels.has('language') ? `${labels.get('language')} to ${labels.get('target_language')}` : [];
  const pairs = [...new Set(clips.flatMap(pairOf))].sort();
  if (pairs.length === 0) return 'CoVoST 2, between languages that no folder’s name gives.';
  return `CoVoST 2: ${listSome(pairs, 8)}.`;
}

/** `zh-CN` for `ZH-cn`. */
const spelt = (code?: string) => code?.toLowerCase().replace(/-\w+$/, (region) => region.toUpperCase());

function pairIn(pattern: RegExp, names: string[]) {
  const match = names.map((name) => pattern.exec(name)).find(Boolean);
  return { language: spelt(match?.[1]), target_language: spelt(match?.[2]) };
}

const HUB: HubForm = {
  config: 'covost2',
  columns: ['client_id', 'sentence', 'translation'],
  labels: (cell, folders) => ({
    translation: cell('translation'),
    transcription: cell('sentence') ?? cell('transcription'),
    speaker: cell('client_id'),
    ...pairIn(FOLDER, folders),
  }),
};

async function readPrepared(source: Source) {
  const lists: InputFile[] = [];
  for (const file of source.chosen ? [] : listsNamed(source, /^(train|dev|test)\.tsv$/i))
    if (await hasColumns(file, PREPARED_COLUMNS)) lists.push(file);
  if (lists.length === 0) return undefined;
  const listing = new CorpusListing(source);
  const stage = new Stage(source.job, 'Reading the dataset', lists.length, 'files');
  for (const list of lists) {
    const [split, pair] = [splitNamed(baseName(list.path)), pairIn(FOLDER, foldersAbove(source, list.path))];
    const entries = (await readVoiceList(list, PREPARED_COLUMNS)).rows.map((row) => ({
      where: row.where,
      fault: row.fault,
      name: row.cell('audio'),
      split,
      labels: { translation: row.text('tgt_text'), transcription: row.text('src_text'), ...pair },
    }));
    listing.add(list, [folderOf(list.path), ...listing.foldersNamed(pair.language), ''], entries);
    await stage.advance();
  }
  return listing.finish('CoVoST 2', WHERE_CLIPS_BELONG);
}

/** A clip has one translation: of several targets, English or else SUPERB-SG's German. Whole lists outrank their parts. */
function chooseLists(lists: InputFile[]): InputFile[] {
  const partsOf = ({ path }: InputFile) => LIST.exec(baseName(path).toLowerCase()) ?? [];
  return [...groupBy(lists, (list) => partsOf(list)[1]).values()].flatMap((own) => {
    const byTarget = groupBy(own, (list) => partsOf(list)[2]);
    const chosen = byTarget.get('en') ?? byTarget.get('de') ?? [...byTarget.values()][0];
    const whole = chosen.find((list) => !partsOf(list)[3]);
    return whole ? [whole] : chosen;
  });
}

/** The language's own, or the only one if its folder was dropped. */
async function validatedRows(source: Source, homes: string[]) {
  const list = homes
    .map((home) =>
      source.files.find(({ path }) => /(^|\/)validated\.tsv$/i.test(path) && folderOf(path) === home),
    )
    .find(Boolean);
  if (!list) return undefined;
  const { columns, rows } = await readVoiceList(list, VOICE_COLUMNS);
  return { columns, byName: new Map(rows.map((row) => [stemOf(row.cell('path') ?? ''), row])) };
}

async function readJoined(source: Source) {
  const all = listsNamed(source, LIST);
  if (all.length === 0) return undefined;
  const lists = chooseLists(all);
  const listing = new CorpusListing(source);
  const stage = new Stage(source.job, 'Reading the dataset', lists.length, 'files');
  let [spare, unjoined] = [0, 0];
  for (const list of lists) {
    const pair = pairIn(LIST, [baseName(list.path)]);
    const homes = [...listing.foldersNamed(pair.language), folderOf(list.path), ''];
    const named = LIST.exec(baseName(list.path))?.at(3);
    const validated = named ? undefined : await validatedRows(source, homes);
    const { columns, rows } = await readVoiceList(list, ['path', 'translation', ...(named ? [] : ['split'])]);
    const others = otherColumns(validated?.columns ?? columns);
    const entries = rows.flatMap((row): Entry | [] => {
      const [name = '', given = ''] = [row.cell('path'), named ?? row.cell('split')?.toLowerCase()];
      const [split, voice] = [splitNamed(given), validated?.byName.get(stemOf(name))];
      if (/^(train_(?!covost$)|dev_|test_)/.test(given)) spare++;
      else if (!split) listing.reject(row.where, name, `has the split "${given}". Write train, dev or test.`);
      else if (validated && !voice) unjoined++;
      else {
        const translation = row.text('translation')?.replace(/\\(.)/g, '$1');
        const spoken = voiceLabels(voice ?? row, others);
        return {
          where: row.where,
          fault: row.fault,
          name,
          split,
          labels: Object.assign(spoken, pair, { translation }),
        };
      }
      return [];
    });
    listing.add(list, homes, entries);
    await stage.advance();
  }
  const listed = listing.finish('CoVoST 2', WHERE_CLIPS_BELONG);
  if (!listed) return undefined;
  const unused = all.filter((list) => !lists.includes(list));
  listed.notes.push(...leftOut(unused, 'list', 'of translations for clips that another list covers'));
  if (spare > 0) listed.notes.push(`Left out: ${plural(spare, 'row')} outside the standard splits.`);
  if (unjoined > 0)
    listed.notes.push(
      `Left out: ${plural(unjoined, 'row')} whose clip validated.tsv lacks. CoVoST 2 was made for Common Voice 4.`,
    );
  return listed;
}
