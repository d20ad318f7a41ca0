/**
 * VoxPopuli (Wang et al., 2021): `<language>/asr_<split>.tsv` above the cut clips; `asr_<language>.tsv.gz` with
 * whole sessions, which are cut when read; or the Hub's Parquet.
 */
import { z } from 'zod';
import { folderOf, type InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { Listing } from '../listing.ts';
import { Cutter } from '../made-audio.ts';
import {
  audioBelow,
  describe,
  foldersAbove,
  labelsOf,
  listsNamed,
  refusePacked,
} from '../multilingual/corpus.ts';
import { CorpusListing } from '../multilingual/corpus-listing.ts';
import { readHubForm, type HubForm } from '../multilingual/hub-form.ts';
import { VOXPOPULI_LANGUAGES } from '../multilingual/languages.ts';
import { namedRows } from '../multilingual/voice-lists.ts';
import type { Reader, Source } from '../reader.ts';
import { splitNamed, splitOfPath } from '../split-names.ts';
import { readList, readPackedList } from '../tables/text.ts';

const LANGUAGES = [...VOXPOPULI_LANGUAGES, 'et', 'lt', 'en_accented'];
const Spans = z.array(z.tuple([z.number().min(0), z.number()]).refine(([start, end]) => end > start)).min(1);

export const voxPopuli: Reader = {
  layout: 'voxpopuli',
  async read(source) {
    const draft =
      (await readClips(source)) ?? (await readHubForm(source, HUB)) ?? (await readSessions(source));
    const firstColumns = ['transcription', 'language', 'speaker'];
    return draft && { ...draft, description: describe('VoxPopuli', draft.clips), firstColumns };
  },
};

type Cell = (column: string) => string | undefined;

function labelsIn(cell: Cell, names: (string | undefined)[]) {
  const speaker = cell('speaker_id');
  return {
    transcription: cell('normalized_text') ?? cell('normed_text') ?? cell('transcription'),
    language: names.map((name) => name?.toLowerCase()).find((name) => name && LANGUAGES.includes(name)),
    speaker: speaker === 'None' ? undefined : speaker,
    gender: cell('gender'),
  };
}

const HUB: HubForm = {
  config: 'voxpopuli',
  columns: ['audio_id', 'normalized_text'],
  labels: (cell, folders) => labelsIn(cell, [cell('language'), ...folders]),
};

async function readClips(source: Source) {
  const lists = source.chosen ? [] : listsNamed(source, /^asr_(train|dev|test)\.tsv$/i);
  if (lists.length === 0) return undefined;
  const listing = new CorpusListing(source);
  const stage = new Stage(source.job, 'Reading the dataset', lists.length, 'files');
  for (const list of lists) {
    const [split, folders] = [splitOfPath(list.path), foldersAbove(source, list.path)];
    const { rows } = namedRows(list, await readList(list), ['id', 'normalized_text']);
    const entries = rows.map(({ where, fault, cell }) => ({
      where,
      name: `${cell('id') ?? ''}.ogg`,
      fault,
      split,
      labels: labelsIn(cell, folders),
    }));
    listing.add(list, [folderOf(list.path)], entries);
    await stage.advance();
  }
  return listing.finish(
    'VoxPopuli',
    "It belongs below this list's folder.",
    /\.parquet$|^asr_\w\w\.tsv(\.gz)?$/i,
  );
}

async function readSessions(source: Source) {
  const lists = source.chosen ? [] : listsNamed(source, /^asr_\w\w\.tsv(\.gz)?$/i);
  if (lists.length === 0) return undefined;
  const [find, listing, cutter] = [audioBelow(source), new Listing(), new Cutter()];
  const sessions = new Set<InputFile>();
  let unusable = 0;
  for (const list of lists) {
    const language = /asr_(\w\w)\.tsv/i.exec(list.path)?.[1];
    const text = await readPackedList(list, source.job);
    for (const { where, cell, fault } of namedRows(list, text, ['id_', 'session_id', 'vad', 'split']).rows) {
      const id = `${cell('session_id')}-${cell('id_')}`;
      const split = splitNamed(cell('split') ?? '');
      const session = find('', `${cell('session_id')}_original.ogg`);
      const spans = spansOf(cell('vad'));
      if (session) sessions.add(session);
      if (fault) listing.reject(where, id, fault);
      else if (!split) unusable++;
      else if (!session)
        listing.reject(where, id, `needs ${cell('session_id')}_original.ogg, which was not found.`);
      else if (!spans) listing.reject(where, id, 'needs a "vad" cell like [[1.5, 3.2]], in seconds.');
      else {
        const labels = labelsOf(labelsIn(cell, [language]));
        listing.add(where, cutter.joined(session, spans), { split, labels }, id);
      }
    }
  }
  if (sessions.size === 0) refusePacked(source, 'VoxPopuli');
  const listed = listing.finish();
  if (unusable > 0)
    listed.notes.push(`Left out: ${plural(unusable, 'row')} that the corpus puts in no split.`);
  return { ...listed, explained: [...sessions] };
}

function spansOf(cell = ''): [number, number][] | undefined {
  try {
    return Spans.parse(JSON.parse(cell.replaceAll('(', '[').replaceAll(')', ']')));
  } catch {
    return undefined;
  }
}
