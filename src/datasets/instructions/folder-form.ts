/** The official export: `metadata.json` beside `<task>_<file>.wav`, with `_pair`, `_pair2`, ... for further clips. */
import { fileError } from '../../base/errors.ts';
import { folderOf, type InputFile } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { readList } from '../tables/text.ts';
import { parseJsonRows } from './json-rows.ts';
import { officialKey, rowsOf, type InstructionTask } from './task.ts';

const PAIRS = ['', ...'23456789'].map((number) => `_pair${number}`);

/** `files` are by their normalised paths. The keys hold the task's name, whatever its folder is called by now. */
export async function readFolderForm(
  fallbackName: string,
  metadata: InputFile,
  files: ReadonlyMap<string, InputFile>,
): Promise<Pick<InstructionTask, 'name' | 'origin' | 'rows' | 'faults' | 'notes'>> {
  const folder = folderOf(metadata.path).normalize();
  const beside = (file: string) => (folder ? `${folder}/${file}` : file);
  const entries = parseJsonRows(metadata.path, await readList(metadata));
  const [first] = entries;
  const ending = officialKey('', first?.cells.get('file') ?? '');
  const name = (first?.key.endsWith(ending) && first.key.slice(0, -ending.length)) || fallbackName;
  const hasAudio = entries.some(({ key }) => files.has(beside(key)));
  const missing: string[] = [];
  const absent = (path: string): InputFile => {
    missing.push(path);
    return { path, size: 0, read: () => Promise.reject(fileError(path, 'the file is missing.')) };
  };

  const columns = new Set<string>();
  const raw = entries.map(({ key, cells }) => {
    for (const column of cells.keys()) columns.add(column);
    if (!hasAudio) return { key, cells, clips: [] };
    const further = PAIRS.flatMap((pair) => files.get(beside(key.replace(/(\.\w+)?$/, `${pair}$1`))) ?? []);
    return { key, cells, clips: [files.get(beside(key)) ?? absent(beside(key)), ...further] };
  });
  const notes = hasAudio ? [] : [`No audio lies beside ${metadata.path}, so a system would get text alone.`];
  if (missing.length > 0) notes.push(`${plural(missing.length, 'clip')} missing: ${listSome(missing)}.`);
  return {
    name,
    origin: hasAudio ? 'An exported folder.' : `The rows of ${metadata.path}.`,
    ...rowsOf(metadata.path, name, [...columns], raw),
    notes,
  };
}
