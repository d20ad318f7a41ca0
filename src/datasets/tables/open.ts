import { extensionOf, type InputFile } from '../../base/files.ts';
import { parseDelimited } from './delimited.ts';
import { parseJsonLines } from './json-lines.ts';
import type { Table } from './table.ts';
import { readList } from './text.ts';

export async function openTable(file: InputFile): Promise<Table> {
  const text = await readList(file);
  const isJson = extensionOf(file.path).includes('json') || /^\s*\{/.test(text);
  return (isJson ? parseJsonLines : parseDelimited)(file.path, text);
}
