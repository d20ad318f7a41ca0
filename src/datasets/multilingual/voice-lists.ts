/** Lists whose columns are taken by name. Common Voice's, and those made from them, have tabs and no quoting. */
import type { InputFile } from '../../base/files.ts';
import { columnKey } from '../columns.ts';
import { parseDelimited } from '../tables/delimited.ts';
import { cleanCell } from '../tables/table.ts';
import { readList, startOf } from '../tables/text.ts';

export interface VoiceRow {
  where: string;
  /** Why it cannot be used. */
  fault?: string;
  /** Undefined where the cell is empty or the list has no such column. */
  cell(column: string): string | undefined;
  /** As `cell`, for a sentence: "null" is a word, and a no-break space stays one. */
  text(column: string): string | undefined;
}

/** Whether a line near the start names all these columns. */
export async function hasColumns(file: InputFile, columns: string[]): Promise<boolean> {
  const lines = (await startOf(file)).split(/[\r\n]+/, 50);
  return lines.some((line) => namesAll(line.split(/[\t,;|]/), columns));
}

const namesAll = (cells: string[], columns: string[]) =>
  columns.every((name) => cells.map(columnKey).includes(columnKey(name)));

/** Later releases, like spreadsheets, wrap a sentence that holds quotation marks and double those. */
function sentenceOf(cell: string): string {
  const inner = cell.slice(1, -1);
  const isWrapped =
    cell === `"${inner}"` && inner.includes('""') && !inner.replaceAll('""', '').includes('"');
  return (isWrapped ? inner.replaceAll('""', '"') : cell).normalize();
}

/** Refuses a list that lacks one of the `needed` columns. */
export async function readVoiceList(file: InputFile, needed: string[]) {
  return namedRows(file, await readList(file), needed, true);
}

/** With `unquoted`, quotation marks between tabs belong to the cell. */
export function namedRows(file: InputFile, content: string, needed: string[], unquoted = false) {
  const { columns, rows } = parseDelimited(file.path, content, {
    isHeader: (cells) => namesAll(cells, needed),
    noHeader: `no header with the columns ${needed.join(', ')} was found.`,
    cellOf: (cell) => cell.trim(),
    unquoted,
  });
  const keys = columns.map(columnKey);
  const places = new Map<string, number>();
  const placeOf = (name: string) =>
    places.get(name) ?? places.set(name, keys.indexOf(columnKey(name))).get(name) ?? -1;
  return {
    columns: columns.filter(Boolean).map((name) => name.toLowerCase()),
    rows: rows.map(({ number, cells }): VoiceRow => ({
      where: `${file.path}, row ${number}`,
      fault: cells.slice(keys.length).some(Boolean) ? 'has more cells than the header.' : undefined,
      cell: (name) => cleanCell(cells[placeOf(name)]) || undefined,
      text: (name) => sentenceOf(cells[placeOf(name)] ?? '') || undefined,
    })),
  };
}
