/** JSON Lines, one array of objects, or one object from id to text. */
import { fileError } from '../../base/errors.ts';
import { formatCount } from '../../base/format.ts';
import { isRecord } from '../../base/json.ts';
import { columnKey } from '../columns.ts';
import { holdsNothing, splitLines } from '../lines.ts';
import { MOST_COLUMNS } from '../tables/table.ts';
import { isIdName, isValueName } from './columns.ts';
import type { Listing, Records } from './outputs.ts';

type Entry = [number: number, record: unknown];

/** A transcript may begin with `{laugh}` or `[noise]`, but not with these. */
export function startsAsJson(head: string): boolean {
  return /^\s*(\[\s*)?\{\s*["']/.test(head.replace(/^(\s*(#|\/\/|```).*\n)+/, ''));
}

export function parseRecords(path: string, text: string): Records {
  const columns = new Map<string, string[]>();
  const byName = new Map<string, string[]>();
  const numbers: number[] = [];
  const columnNamed = (name: string) => {
    const cells = columns.get(columnKey(name)) ?? [];
    columns.set(columnKey(name), cells);
    byName.set(name, cells);
    if (byName.size > MOST_COLUMNS) throw fileError(path, `it has over ${formatCount(MOST_COLUMNS)} fields.`);
    return cells;
  };
  for (const [number, record] of entriesOf(path, text)) {
    if (!isRecord(record))
      throw fileError(
        `${path}, row ${number}`,
        'a row must be an object, such as {"key": "a", "target": "yes"}.',
      );
    for (const name in record) (byName.get(name) ?? columnNamed(name))[numbers.length] = cellOf(record[name]);
    numbers.push(number);
  }
  for (const cells of columns.values()) for (let row = 0; row < numbers.length; row++) cells[row] ??= '';
  return { kind: 'records', path, format: 'jsonl', columns, numbers };
}

/** A batch of one, `["the cat"]`, is its text. The brackets of a longer list would be scored as words. */
export function withoutLists(listing: Listing): Listing {
  const { path, format, numbers } = listing;
  if (format !== 'jsonl') return listing;
  const texts = listing.texts.map((cell, row) => {
    const list = cell.startsWith('["') || cell === '[]' ? parsed(cell) : undefined;
    if (!Array.isArray(list)) return cell;
    if (list.length <= 1) return String(list[0] ?? '');
    throw fileError(
      `${path}, row ${numbers?.[row]}`,
      `it has a list of ${list.length} texts, and one is needed. Join words with spaces, and give further references as files of their own.`,
    );
  });
  return { ...listing, texts };
}

function* entriesOf(path: string, text: string): Generator<Entry> {
  const whole = parsed(text);
  if (whole !== undefined) {
    for (const [index, record] of recordsIn(whole).entries()) yield [index + 1, record];
    return;
  }
  for (const [index, raw] of splitLines(text).entries()) {
    const line = raw.trim();
    if (line[0] !== '{' && (holdsNothing(line) || line.startsWith('//'))) continue;
    const record = parsed(line);
    if (record === undefined) {
      throw fileError(
        /^[[{]$/.test(line) ? path : `${path}, row ${index + 1}`,
        'this is not valid JSON. Write one array of objects, or one whole object on each line, with double quotes.',
      );
    }
    yield [index + 1, record];
  }
}

function recordsIn(whole: unknown): unknown[] {
  if (!isRecord(whole)) return [whole].flat();
  const entries = Object.entries(whole);
  if (entries.some(([name]) => isIdName(columnKey(name)) || isValueName(columnKey(name)))) return [whole];
  const [[, only]] = entries;
  if (entries.length === 1 && Array.isArray(only)) return only;
  return entries.map(([id, value]) => (isRecord(value) ? { id, ...value } : { id, text: value }));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A list, such as of hotwords, stays JSON. */
function cellOf(value: unknown): string {
  if (Array.isArray(value))
    return value.every((item) => typeof item !== 'object') ? JSON.stringify(value) : '';
  if (isRecord(value)) return typeof value.path === 'string' ? value.path : '';
  return String(value ?? '');
}
