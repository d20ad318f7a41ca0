import { fileError } from '../../base/errors.ts';
import { formatCount } from '../../base/format.ts';
import { isRecord } from '../../base/json.ts';
import { cleanCell, MOST_COLUMNS, type Table } from './table.ts';

/** One object to a line, or one array of objects. */
export function parseJsonLines(path: string, text: string): Table {
  if (/^\s*\{\s*\n/.test(text))
    throw fileError(
      path,
      'this is JSON with an object over several lines, and no table of clips. A table has one object on each line, or one array of them.',
    );
  const records: unknown[] = text.trimStart().startsWith('[')
    ? (parse(path, text) as unknown[])
    : text
        .split(/\r\n?|\n/)
        .map((line, at) => (line.trim() ? parse(`${path}, row ${at + 1}`, line.trim()) : undefined));

  const columns = new Map<string, number>();
  const rows = records.flatMap((record, at) => {
    if (record === undefined) return [];
    if (!isRecord(record)) {
      throw fileError(`${path}, row ${at + 1}`, 'a row must be an object, such as {"file_name": "a.wav"}.');
    }
    const cells: string[] = [];
    for (const [key, value] of Object.entries(record)) {
      const name = key.trim().toLowerCase();
      const column = columns.get(name) ?? columns.size;
      if (column >= MOST_COLUMNS) throw fileError(path, `it has over ${formatCount(MOST_COLUMNS)} columns.`);
      columns.set(name, column);
      // Hugging Face exports audio as {"path": ...}.
      cells[column] = cleanCell(isRecord(value) ? value.path : value);
    }
    return [{ number: at + 1, cells }];
  });
  return { path, columns: [...columns.keys()], rows };
}

function parse(where: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw fileError(
      where,
      'this is not valid JSON. Write one whole object on each line, with double quotes.',
    );
  }
}
