/** Knows a file of references or predictions by its content. */
import { isAudioPath } from '../../audio/formats.ts';
import { fileError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { holdsNothing, splitLines } from '../lines.ts';
import { readList } from '../tables/text.ts';
import { parseRecords, startsAsJson } from './json.ts';
import { withIdsFirst } from './keyed.ts';
import type { Format, Outputs } from './outputs.ts';
import { asSegLst, parseSegments, segmentFormat } from './segments.ts';
import { findHeader, parseTable } from './table.ts';

const HEAD_CHARACTERS = 2 ** 15;
const HEAD_LINES = 60;

/** The first lines that hold something. */
export function headOf(content: string): string[] {
  const lines = splitLines(content.slice(0, HEAD_CHARACTERS)).map((line) => line.trim());
  return lines.filter((line) => !holdsNothing(line)).slice(0, HEAD_LINES);
}

export async function readContent(file: InputFile): Promise<string> {
  if (isAudioPath(file.path))
    throw fileError(
      file.path,
      'this is audio, and text is needed. Audio is scored by "stoi", "si_sdr" and the like.',
    );
  const content = await readList(file);
  if (content.includes('\0')) throw fileError(file.path, 'this is not UTF-8 text. Save it as UTF-8.');
  if (content.includes('\x1b['))
    throw fileError(
      file.path,
      'it holds terminal colour codes, which would be scored as text. Save it without them.',
    );
  return content;
}

/** `format` overrides what the content suggests. */
export async function parseOutputs(path: string, content: string, format?: Format): Promise<Outputs> {
  const start = content.slice(0, HEAD_CHARACTERS);
  const plain = (): Outputs => {
    const lines = splitLines(content);
    if (lines.at(-1) === '') lines.pop();
    return { kind: 'plain', path, lines: format ? lines : withIdsFirst(lines) };
  };
  if (format === 'lines' || format === 'kaldi') return plain();
  if (format === 'rttm' || format === 'stm' || format === 'ctm') return parseSegments(path, content, format);

  const header = startsAsJson(start) ? undefined : findHeader(splitLines(start));
  if (header || startsAsJson(start)) {
    const records = header ? await parseTable(path, content, header) : parseRecords(path, content);
    return asSegLst(records) ?? records;
  }
  if (format)
    throw fileError(
      path,
      `it is not ${format === 'table' ? 'a table with a header, such as "id,text"' : 'JSON'}.`,
    );
  const timed = segmentFormat(headOf(content));
  return timed ? parseSegments(path, content, timed) : plain();
}

export async function readOutputs(file: InputFile, format?: Format): Promise<Outputs> {
  return parseOutputs(file.path, await readContent(file), format);
}
