/** Hugging Face's audio datasets: `data/train-00000-of-00004.parquet`, with the audio inside. */
import { fileError } from '../../base/errors.ts';
import { baseName, extensionOf, folderOf } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { columnFor } from '../columns.ts';
import type { BadClip } from '../manifest.ts';
import { leftOut } from '../notes.ts';
import type { DraftClip, Reader } from '../reader.ts';
import { splitOfPath } from '../split-names.ts';
import { clipsOfTables } from '../tables/clips.ts';
import { factReader } from '../tables/facts.ts';
import type { ParquetTable } from '../tables/parquet.ts';
import { sourceColumns } from '../tables/sources.ts';

export const parquet: Reader = {
  layout: 'parquet',
  async read(source) {
    const all = source.files.filter(
      ({ path }) => extensionOf(path) === 'parquet' && (source.chosen ?? path) === path,
    );
    if (all.length === 0) return undefined;
    const inSplits = all.filter(({ path }) => splitOfPath(path));
    const files = inSplits.length > 0 ? inSplits : all;
    const notes = leftOut(
      all.filter((file) => !files.includes(file)),
      'Parquet file',
      'named for no split',
    );

    const { openParquet, RowGroupCache } = await import('../tables/parquet.ts');
    const cache = new RowGroupCache();
    const stage = new Stage(source.job, 'Reading the dataset', files.length, 'files');
    const tables: ParquetTable[] = [];
    for (const file of files) {
      tables.push(await openParquet(file, cache));
      await stage.advance();
    }
    const count = plural(files.length, 'Parquet file');
    if (!tables.some((table) => table.embedded)) {
      if (source.audio.length > 0 && tables.every(({ columns }) => columnFor('file_name', columns) < 0))
        return undefined;
      const draft = await clipsOfTables(source, tables);
      return {
        ...draft,
        description: `Clips and their labels as listed in ${count}.`,
        notes: [...notes, ...(draft.notes ?? [])],
      };
    }

    const severalSubsets = new Set(tables.map(({ path }) => subsetOf(path))).size > 1;
    const clips: DraftClip[] = [];
    const badClips: BadClip[] = [];
    const unread = new Set<string>();
    for (const table of tables) {
      if (!table.embedded) throw fileError(table.path, 'it holds no audio, unlike the other Parquet files.');
      const { own, sources, others } = rolesOf(table);
      for (const { column } of others) unread.add(`"${table.columns[column]}"`);
      const isAudio = (at: number) => table.audioColumns.some(({ column }) => column === at);
      const columns = table.columns.map((name, at) => (isAudio(at) ? '' : name));
      const factsOf = factReader({ ...table, columns }, own.column, splitOfPath(table.path));
      own.audio.forEach((audio, at) => {
        const facts = factsOf(table.rows[at].cells);
        if (typeof facts === 'string') {
          badClips.push({ id: audio.path, reason: `${audio.path} ${facts}` });
          return;
        }
        if (severalSubsets && !facts.labels.has('subset')) facts.labels.set('subset', subsetOf(table.path));
        const clip: DraftClip = { id: audio.path, audio, ...facts };
        // A source often has its clip's name.
        if (sources.length > 0)
          clip.sources = sources.map(({ column, audio: all }) => ({
            ...all[at],
            path: `${audio.path} (${table.columns[column]})`,
          }));
        clips.push(clip);
      });
    }
    if (unread.size > 0) notes.push(`Left out: the audio in ${listSome([...unread])}. A row is one clip.`);
    return { description: `Audio and labels in ${count}.`, clips, badClips, notes };
  },
};

/** Which column of audio holds the clips, and which their clean sources. */
function rolesOf(table: ParquetTable) {
  const { audioColumns } = table;
  const places = sourceColumns(
    table,
    audioColumns.map(({ column }) => column),
  );
  const sources = places.flatMap((at) => audioColumns.filter(({ column }) => column === at));
  const [own, ...others] = audioColumns.filter((one) => !sources.includes(one));
  return { own, sources, others };
}

/** The folder of one configuration of a dataset, often a language: `en` in `en/train/0000.parquet`. */
function subsetOf(path: string): string {
  const folder = folderOf(path);
  return (splitOfPath(baseName(folder)) ? folderOf(folder) : folder) || '.';
}
