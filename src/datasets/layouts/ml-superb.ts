/** ML-SUPERB (Shi et al., 2023): `<dataset>/<language>/wav/` beside its lists, or the Parquet of the 2.0 challenge. */
import { groupBy } from '../../base/collections.ts';
import { baseName, folderOf } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { keyAndRest, readLines } from '../lines.ts';
import { Listing } from '../listing.ts';
import { audioBelow, describe, foldersAbove, labelsOf, listsNamed } from '../multilingual/corpus.ts';
import type { Draft, Reader, Source } from '../reader.ts';
import { splitNamed } from '../split-names.ts';
import { parquet } from './parquet.ts';

const LIST = /^transcript_(10min|1h)_(train|dev|test)\.txt$/i;
const DIALECTS = /(^|\/)dev_dialect/i;
const TAG = /^\[([^\s\]]+)\]\s*/;
/** The challenge counts 141 languages. Its download has some under a second code, and Norwegian in dev alone. */
const EXPECTED_CODES = new Map(
  Object.entries({ org_jpn: 'jpn', lga: 'lug', ory: 'ori', azj: 'aze', arb: 'ara' }),
);
const NORWEGIAN = ['nno', 'nob', 'nor'];

export const mlSuperb: Reader = {
  layout: 'ml-superb',
  async read(source) {
    const draft = (await readLists(source)) ?? (await readChallenge(source));
    return draft && { ...draft, firstColumns: ['language', 'transcription'] };
  },
};

/** A training clip's `train_size` says which lists have it: `10min`, `1h` or `both`. */
async function readLists(source: Source): Promise<Draft | undefined> {
  const all = listsNamed(source, LIST);
  if (all.length === 0) return undefined;
  const [find, listing] = [audioBelow(source), new Listing()];
  const stage = new Stage(source.job, 'Reading the dataset', all.length, 'files');
  for (const [folder, lists] of groupBy(all, ({ path }) => folderOf(path))) {
    const [folderLanguage, dataset] = foldersAbove(source, lists[0].path);
    const rows = [];
    for (const list of lists) {
      const [, size, split] = LIST.exec(baseName(list.path).toLowerCase()) ?? [];
      for (const { where, text } of await readLines(list)) {
        const [id, rest] = keyAndRest(text);
        rows.push({ where, id, size, split: splitNamed(split), transcription: keyAndRest(rest)[1] });
      }
      await stage.advance();
    }
    for (const [id, same] of groupBy(rows, (row) => row.id)) {
      const audio = find(folder, `${id}.wav`);
      const language = /_([a-z]{3})_\d+$/.exec(id)?.[1] ?? folderLanguage;
      const [first] = same;
      const inBoth = same.some(({ size }) => size !== first.size);
      const isAgain = (row: typeof first) =>
        row.size !== first.size && row.split === first.split && row.transcription === first.transcription;
      for (const { where, size, split, transcription } of same.filter((row) => !isAgain(row))) {
        const sizes = split === 'train' ? (inBoth ? 'both' : size) : undefined;
        const labels = labelsOf({ language, transcription, dataset, train_size: sizes });
        if (audio) listing.add(where, audio, { split, labels });
        else
          listing.reject(
            where,
            `${id}.wav`,
            'was not found. A line is an id, a file and the text, between spaces.',
          );
      }
    }
  }
  const listed = listing.finish();
  return { ...listed, description: describe('ML-SUPERB', listed.clips) };
}

/** Both of its dev sets are `dev`, and a clip's `variety` is `standard` or `dialect`. */
async function readChallenge(source: Source): Promise<Draft | undefined> {
  if (!listsNamed(source, /\.parquet$/i).some(({ path }) => DIALECTS.test(path))) return undefined;
  const draft = await parquet.read(source);
  if (!draft) return undefined;
  for (const { id, labels } of draft.clips) {
    const [name, text] = [labels.get('id') ?? '', labels.get('transcription') ?? ''];
    const tag = TAG.exec(text)?.[1] ?? labels.get('language');
    // These clips are all tagged as Hindi, and their ids say what they are.
    const language = tag === 'hin' && name.includes('ms_speech') ? name.split('_').at(2) : tag;
    if (language) labels.set('language', EXPECTED_CODES.get(language) ?? language);
    labels
      .set('transcription', text.replace(TAG, ''))
      .set('variety', DIALECTS.test(id) ? 'dialect' : 'standard');
  }
  const clips = draft.clips.filter(
    ({ labels }) => labels.get('variety') === 'dialect' || !NORWEGIAN.includes(labels.get('language') ?? ''),
  );
  const notes = draft.notes ?? [];
  if (clips.length < draft.clips.length)
    notes.push(
      `Left out, as the challenge says: ${plural(draft.clips.length - clips.length, 'clip')} in Norwegian.`,
    );
  return { ...draft, clips, notes, description: describe('The ML-SUPERB 2.0 challenge', clips) };
}
