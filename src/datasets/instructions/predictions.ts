/** Replies that were made elsewhere: Phase 1's `file_name,prediction` and Phase 2's JSON. */
import Papa from 'papaparse';
import { fileError, InputError } from '../../base/errors.ts';
import { baseName, extensionOf, type InputFile } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { columnFor, columnKey } from '../columns.ts';
import { stemOf } from '../lines.ts';
import { isHidden } from '../reader.ts';
import { parseDelimited } from '../tables/delimited.ts';
import { readList, startOf } from '../tables/text.ts';
import { cleanCell } from '../tables/table.ts';
import { parseJsonRows } from './json-rows.ts';
import type { InstructionTask } from './task.ts';

export const PREDICTIONS_HEADER = 'file_name,prediction';
const REPLY_COLUMNS = ['prediction', 'predictions', 'sllmresponse', 'response', 'reply'];

interface Entry {
  key: string;
  reply: string;
}

export interface PredictionFile {
  path: string;
  systemName?: string;
  entries: Entry[];
}

const replyColumn = (names: string[]) => names.findIndex((name) => REPLY_COLUMNS.includes(columnKey(name)));

/** By its start, whether a file is one of predictions. */
export async function holdsReplies(file: InputFile): Promise<boolean> {
  const extension = isHidden(file.path) ? '' : extensionOf(file.path);
  if (extension === 'json') return /"sllm_response"/i.test(await startOf(file));
  return (
    ['csv', 'tsv', 'txt'].includes(extension) && /file[ _]?name.{1,5}prediction/i.test(await startOf(file))
  );
}

/** Of a folder's files. Where a task has both official forms, the JSON is taken. */
export async function findPredictions(files: readonly InputFile[]): Promise<InputFile[]> {
  const found: InputFile[] = [];
  for (const file of files) if (await holdsReplies(file)) found.push(file);
  const isJson = ({ path }: InputFile) => extensionOf(path) === 'json';
  const inJson = new Set(found.filter(isJson).map(({ path }) => stemOf(path)));
  return found.filter((file) => isJson(file) || !inJson.has(stemOf(file.path)));
}

export async function readPredictions(file: InputFile): Promise<PredictionFile> {
  const { path } = file;
  const text = await readList(file);
  if (extensionOf(path) !== 'json' && !/^\s*[{[]/.test(text))
    return { path, entries: unquotedEntries(path, text) ?? tableEntries(path, text) };
  const rows = parseJsonRows(path, text);
  const entries = rows.flatMap(({ key, cells }) => {
    const reply = cells.get('sllm_response');
    return reply === undefined ? [] : { key, reply };
  });
  if (entries.length === 0) throw fileError(path, 'no row has an "sllm_response".');
  return { path, systemName: rows[0].cells.get('sllm_name'), entries };
}

/** The official form has no quoting: a reply is all that follows the first comma, with its own quotation marks. */
function unquotedEntries(path: string, text: string): Entry[] | undefined {
  const lines = text.split(/\r*\n|\r/);
  const header = lines.indexOf(PREDICTIONS_HEADER);
  if (header < 0 || isQuotedCsv(lines.slice(header))) return undefined;
  return lines.flatMap((line, at) => {
    if (at <= header || /^[\s,]*$/.test(line) || line === PREDICTIONS_HEADER) return [];
    const comma = line.indexOf(',');
    if (comma >= 0) return { key: cleanCell(line.slice(0, comma)), reply: line.slice(comma + 1) };
    throw fileError(
      `${path}, line ${at + 1}`,
      'it has no comma. Write each reply on one line, after its file name.',
    );
  });
}

/** A CSV writer gives two cells to each row, and quotes either every text or only the cells that need it. */
function isQuotedCsv(lines: string[]): boolean {
  if (lines.some((line) => line.startsWith('"'))) return true;
  if (!lines.some((line) => line.includes(',"')) || lines.some((line) => /^[^",]*,"[^",]*"$/.test(line)))
    return false;
  const { data, errors } = Papa.parse<string[]>(lines.join('\n'), { delimiter: ',', skipEmptyLines: true });
  return errors.length === 0 && data.every((cells) => cells.length === 2);
}

function tableEntries(path: string, text: string): Entry[] {
  const { columns, rows } = parseDelimited(path, text, {
    isHeader: (cells) => columnFor('file_name', cells) >= 0 && replyColumn(cells) >= 0,
    noHeader: `no header was found. Begin the file with the line "${PREDICTIONS_HEADER}".`,
    cellOf: (cell) => cell,
  });
  const [keyAt, replyAt] = [columnFor('file_name', columns), replyColumn(columns)];
  return rows.flatMap(({ number, cells }) => {
    if (cells.slice(columns.length).some(cleanCell))
      throw fileError(
        `${path}, row ${number}`,
        'it has more cells than the header. Put the reply in quotes.',
      );
    const key = cleanCell(cells[keyAt]);
    return key && key !== columns[keyAt] ? { key, reply: cells[replyAt] ?? '' } : [];
  });
}

export interface Matched {
  path: string;
  /** One for each of the task's rows; undefined where the file has none. */
  replies: (string | undefined)[];
  /** The keys that are in no row. */
  unmatched: string[];
}

/**
 * Joins by id, never by position. Tasks cut from one corpus share their `file` ids, so among several tasks those ids
 * count only in a file that is named for the task; the official keys hold the task's name.
 */
export function matchPredictions(
  task: InstructionTask,
  files: readonly PredictionFile[],
  alone: boolean,
): Matched {
  const byKey = new Map(task.rows.map(({ key }, at) => [key, at]));
  const byId = new Map(task.rows.map(({ id }, at) => [id, at]));
  const rowOf = ({ key }: Entry, loosely: boolean) => {
    const name = baseName(key.replaceAll('\\', '/'));
    const official = byKey.get(name) ?? byKey.get(`${name}.wav`);
    if (official !== undefined || !loosely) return official;
    return byId.get(key) ?? byId.get(name) ?? byKey.get(`${task.name}_${stemOf(name)}.wav`);
  };
  const isNamed = ({ path }: PredictionFile) => stemOf(path) === task.name;
  const answering = (among: readonly PredictionFile[], loosely: boolean) =>
    among.filter(({ entries }) => entries.some((entry) => rowOf(entry, loosely) !== undefined));

  const candidates = [answering(files.filter(isNamed), true), answering(files, false)];
  const chosen = candidates.find(({ length }) => length > 0) ?? (alone ? answering(files, true) : []);
  if (chosen.length === 0) {
    throw fileError(
      listSome(files.map(({ path }) => path)),
      `no prediction is for a row of ${task.name}, whose first is called ${task.rows[0].key}.`,
    );
  }
  if (chosen.length > 1) {
    const paths = listSome(chosen.map(({ path }) => path));
    throw new InputError(`Several files answer ${task.name}: ${paths}. Give one for each task.`);
  }

  const [file] = chosen;
  const matched: Matched = { path: file.path, replies: task.rows.map(() => undefined), unmatched: [] };
  for (const entry of file.entries) {
    const at = rowOf(entry, alone || isNamed(file));
    if (at === undefined) matched.unmatched.push(entry.key);
    else if (matched.replies[at] === undefined) matched.replies[at] = entry.reply;
    else throw fileError(file.path, `${entry.key} has two predictions.`);
  }
  return matched;
}
