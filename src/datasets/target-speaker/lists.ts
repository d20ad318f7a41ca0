/** The lists that make trials of mixtures: `mixture2enrollment.csv`, and LibriSpeech's transcripts. */
import { fileError } from '../../base/errors.ts';
import { folderOf, type InputFile } from '../../base/files.ts';
import { columnKey } from '../columns.ts';
import { keyAndRest, readLines } from '../lines.ts';
import type { Extras, Split } from '../manifest.ts';
import type { Draft, Source } from '../reader.ts';
import { splitOfPath } from '../split-names.ts';
import { parseDelimited } from '../tables/delimited.ts';
import { readList } from '../tables/text.ts';

/** The label that says which of SparseLibriMix's sets a mixture is from, in percent. */
export const OVERLAP = 'overlap';

export interface Row {
  /** `mixture2enrollment.csv, row 7`. */
  where: string;
  mixture: string;
  utterance: string;
  paths: string[];
}

export const isEnrolmentList = ({ path }: InputFile) =>
  /(^|\/)mixture2enroll?ments?[^/]*\.[ct]sv$/i.test(path);

/** What a dataset of mixtures may bring for the tasks that listen for one speaker. They are read when one is run. */
export function trialLists({ files, audio }: Source, { clips, extras }: Draft): Extras {
  if (!extras?.libriMix && !extras?.libri2Mix && !clips.some(({ sources }) => sources)) return {};
  const transcripts = files.filter(({ path }) => /\.trans\.txt$/i.test(path));
  return { trialLists: { enrolments: files.filter(isEnrolmentList), transcripts, audio } };
}

/** What a path says of the mixtures that it belongs to. SparseLibriMix as published is all test sets. */
export function scopeOf(path: string): { split?: Split; overlap?: string } {
  const share = /(?:sparse_2|test_2_|overlap|ovl|ovr)[_-]?(\d+(?:\.\d+)?)/i.exec(folderOf(path))?.[1];
  const overlap = share && String(Math.round(Number(share) * (Number(share) > 1 ? 1 : 100)));
  return { split: splitOfPath(path) ?? (overlap ? 'test' : undefined), overlap };
}

const HEADER = 'mixture_id,utterance_id,enr_path1,length1';
const isPathColumn = (name: string) => /^enr(oll?ment)?(path\d*)?$/.test(columnKey(name));

/** A row may go on past the header, with further pairs of a path and a length. Lengths are measured, not read. */
export async function readEnrolmentList(file: InputFile): Promise<Row[]> {
  const { columns, rows } = parseDelimited(file.path, await readList(file), {
    isHeader: (cells) => cells.some((cell) => columnKey(cell) === 'mixtureid'),
    noHeader: `no header was found. It should read "${HEADER}".`,
  });
  const keys = columns.map(columnKey);
  const [mixture, utterance] = ['mixtureid', 'utteranceid'].map((key) => keys.indexOf(key));
  if (utterance < 0 || !columns.some(isPathColumn))
    throw fileError(file.path, `its header should read "${HEADER}".`);
  const holdsPath = columns.map(isPathColumn);
  const named = keys.findLastIndex(Boolean) + 1;
  return rows
    .filter(({ cells }) => !/^(#|```)/.test(cells[0]))
    .map(({ number, cells }) => ({
      where: `${file.path}, row ${number}`,
      mixture: cells[mixture] ?? '',
      utterance: cells[utterance] ?? '',
      paths: cells.filter((cell, at) => cell && (at < named ? holdsPath[at] : !/^[\d.,]+$/.test(cell))),
    }));
}

/** By utterance id. */
export async function readTranscripts(files: readonly InputFile[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const file of files) for (const { text } of await readLines(file)) texts.set(...keyAndRest(text));
  return texts;
}
