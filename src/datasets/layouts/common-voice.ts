/** Common Voice (Ardila et al., 2020): `<language>/{train,dev,test,validated}.tsv` beside `clips/`. */
import { groupBy } from '../../base/collections.ts';
import { baseName, folderOf, type InputFile } from '../../base/files.ts';
import { Stage } from '../../base/job.ts';
import { columnKey } from '../columns.ts';
import { describe, foldersAbove, listsNamed } from '../multilingual/corpus.ts';
import { CorpusListing } from '../multilingual/corpus-listing.ts';
import { hasColumns, readVoiceList, type VoiceRow } from '../multilingual/voice-lists.ts';
import { leftOut } from '../notes.ts';
import type { Reader } from '../reader.ts';
import { splitNamed } from '../split-names.ts';

export const VOICE_COLUMNS = ['client_id', 'path', 'sentence'];
export const WHERE_CLIPS_BELONG = 'Use a folder that holds both this list and Common Voice’s "clips".';
/** Those that get another name. Any other column keeps its own. */
const RENAMED = [...VOICE_COLUMNS, 'locale', 'accents', 'split'].map(columnKey);

export const otherColumns = (columns: string[]) =>
  columns.filter((name) => !RENAMED.includes(columnKey(name)));

export function voiceLabels(row: VoiceRow, others: string[]) {
  const labels: Record<string, string | undefined> = {};
  for (const name of others) labels[name] = row.cell(name);
  return Object.assign(labels, {
    transcription: row.text('sentence'),
    speaker: row.cell('client_id'),
    accent: row.cell('accent') ?? row.cell('accents'),
  });
}

const splitOf = ({ path }: InputFile) => splitNamed(baseName(path));

export const commonVoice: Reader = {
  layout: 'common-voice',
  async read(source) {
    const lists: InputFile[] = [];
    for (const file of listsNamed(source, /^(train|dev|test|validated)\.tsv$/i))
      if (await hasColumns(file, VOICE_COLUMNS)) lists.push(file);
    if (lists.length === 0) return undefined;

    const listing = new CorpusListing(source);
    const byFolder = groupBy(lists, ({ path }) => folderOf(path));
    const stage = new Stage(source.job, 'Reading the dataset', byFolder.size, 'files');
    const add = async (list: InputFile) => {
      const { columns, rows } = await readVoiceList(list, VOICE_COLUMNS);
      const [[named], others] = [foldersAbove(source, list.path), otherColumns(columns)];
      const entries = rows.map((row) => ({
        where: row.where,
        fault: row.fault,
        name: row.cell('path'),
        split: splitOf(list) ?? splitNamed(row.cell('split') ?? ''),
        labels: Object.assign(voiceLabels(row, others), { language: row.cell('locale') ?? named }),
      }));
      // The Hub has the lists in `transcript/<language>`, and the clips in `audio/<language>`.
      listing.add(list, [folderOf(list.path), ...listing.foldersNamed(named)], entries);
      return rows.length;
    };
    const unused: InputFile[] = [];
    for (const own of byFolder.values()) {
      let inSplits = 0;
      for (const list of own.filter(splitOf)) inSplits += await add(list);
      // A delta release, or a very small language, has rows in validated.tsv alone.
      for (const list of own.filter((file) => !splitOf(file)))
        if (inSplits === 0) await add(list);
        else unused.push(list);
      await stage.advance();
    }
    const listed = listing.finish('Common Voice', WHERE_CLIPS_BELONG);
    if (!listed) return undefined;
    const notes = [...listed.notes, ...leftOut(unused, 'list', 'beside the release’s own splits')];
    return { ...listed, notes, description: describe('Common Voice', listed.clips) };
  },
};
