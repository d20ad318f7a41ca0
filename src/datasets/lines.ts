/** Text files with one record to a line, as Kaldi, NIST and most corpora write them. */
import { baseName, type InputFile } from '../base/files.ts';
import { readList } from './tables/text.ts';
import { cleanCell } from './tables/table.ts';

export interface Line {
  /** `text, line 7`. */
  where: string;
  text: string;
}

const SEPARATORS = ['\t', ';', '|', ',', /\s+/];

export function splitLines(content: string): string[] {
  return content.split(content.includes('\r') ? /\r*\n|\r/ : '\n');
}

/** Whether a trimmed line is blank or a comment. */
export function holdsNothing(text: string): boolean {
  return /^([\s,;|]*$|#|;;|```)/.test(text);
}

/** Without blank lines and comments. */
export function linesOf(path: string, content: string): Line[] {
  return splitLines(content).flatMap((line, index) => {
    const text = cleanCell(line);
    return holdsNothing(text) ? [] : { where: `${path}, line ${index + 1}`, text };
  });
}

export async function readLines(file: InputFile): Promise<Line[]> {
  return linesOf(file.path, await readList(file));
}

/** Divided at the first separator that gives `least` fields, so that a spreadsheet's export will do. */
export function fieldsOf(text: string, least: number): string[] {
  let fields: string[] = [];
  for (const separator of SEPARATORS) {
    if (typeof separator === 'string' && !text.includes(separator)) continue;
    fields = text.split(separator);
    if (fields.length >= least && (fields = fields.map(unquoted)).filter(Boolean).length >= least) break;
  }
  return fields.slice(0, fields.findLastIndex(Boolean) + 1);
}

function unquoted(field: string): string {
  const text = field.trim();
  return text[0] === '"' || text[0] === "'" ? text.replace(/^(["'])(.*)\1$/, '$2') : text;
}

/** A line's first word, and all that follows it. */
export function keyAndRest(text: string): [key: string, rest: string] {
  const [key] = text.split(/\s/, 1);
  return [key, text.slice(key.length).trim()];
}

/** A time with a decimal point or comma; NaN for anything else, or below zero. */
export function secondsOf(field = ''): number {
  return /^\+?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(field) ? Number(field.replace(',', '.')) : NaN;
}

/** A file's name without its folder and extension: what lists call a recording. */
export function stemOf(path: string): string {
  return baseName(path)
    .replace(/\.\w+$/, '')
    .normalize();
}

/** The last `depth` parts of a path, without the extension. */
export const endingOf = (path: string, depth: number) =>
  path
    .toLowerCase()
    .replace(/\.\w+$/, '')
    .split(/[/\\]/)
    .slice(-depth)
    .join('/');
