/** The columns of a table that name each clip's clean sources. */
import { isAudioPath } from '../../audio/formats.ts';
import type { InputFile } from '../../base/files.ts';
import { columnKey } from '../columns.ts';
import type { AudioFinder } from './paths.ts';
import type { Table } from './table.ts';

const SOURCE = /^(?:clean|reference|(?:source|s)([1-9]))(?:path|file|filename|audio|wav)?$/;

function columnsOfPaths({ columns, rows }: Table): number[] {
  const sample = rows.slice(0, 20);
  return [...columns.keys()].filter((at) => sample.some(({ cells }) => isAudioPath(cells[at] ?? '')));
}

/** In the order of their numbers. A table's only column of audio is the clips' own. */
export function sourceColumns(table: Table, ofAudio = columnsOfPaths(table)): number[] {
  const { columns } = table;
  const found = ofAudio.filter((at) => SOURCE.test(columnKey(columns[at])));
  const numberOf = (at: number) => Number(SOURCE.exec(columnKey(columns[at]))?.[1] ?? 0);
  return found.length < ofAudio.length ? found.sort((a, b) => numberOf(a) - numberOf(b)) : [];
}

/** What it gives finds a row's sources or, as text, says why that clip cannot be used. */
export async function sourceFinder({ path, columns, rows }: Table, places: number[], finder: AudioFinder) {
  const finders = await Promise.all(
    places.map((at) =>
      finder.forTable(
        path,
        rows.map(({ cells }) => cells[at] ?? ''),
      ),
    ),
  );
  return async (cells: string[]): Promise<InputFile[] | string> => {
    const sources: InputFile[] = [];
    for (const [index, at] of places.entries()) {
      if (!cells[at]) return `has nothing in the column "${columns[at]}".`;
      const found = await finders[index](cells[at]);
      if (Array.isArray(found))
        return `has the reference ${cells[at]}, which could be ${found[0].path} or ${found[1].path}.`;
      if (!found) return `has the reference ${cells[at]}, which was not found.`;
      sources.push(found);
    }
    return sources;
  };
}
