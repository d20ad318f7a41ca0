import { fileError } from '../../base/errors.ts';
import { isRecord } from '../../base/json.ts';
import { verbatimCell } from '../tables/table.ts';

export function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw fileError(path, 'this is not valid JSON. It may have been cut short, or edited by hand.');
  }
}

export interface JsonRow {
  key: string;
  cells: Map<string, string>;
}

/** `metadata.json`, and the Phase 2 prediction file: an object from each WAV file's name to its row. */
export function parseJsonRows(path: string, text: string): JsonRow[] {
  const json = parseJson(path, text);
  const shape = () =>
    fileError(path, 'it must be one object from each WAV name to its row: {"a.wav": {"instruction": …}}.');
  if (!isRecord(json)) throw shape();
  const rows = Object.entries(json).map(([key, row]) => {
    if (!isRecord(row)) throw shape();
    const cells = Object.entries(row).map(
      ([column, value]) => [column.trim().toLowerCase(), verbatimCell(value)] as const,
    );
    return { key: key.trim().normalize(), cells: new Map(cells) };
  });
  const repeated = repeatedKey(text);
  if (repeated !== undefined) throw fileError(path, `${repeated} is listed twice.`);
  return rows;
}

/** Of the outermost object of valid JSON. A parser keeps the last such entry and says nothing. */
function repeatedKey(text: string): string | undefined {
  const seen = new Set<string>();
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (depth === 1 && seen.size === seen.add(token).size) return token;
  }
  return undefined;
}
