/** A Dynamic-SUPERB task instance, whatever form it came in. */
import { fileError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatCount, listSome } from '../../base/format.ts';
import { stemOf } from '../lines.ts';
import { NoAudio } from '../tables/table.ts';

const MOST_ROWS = 500_000;

export interface InstructionRow {
  /** The `file` column, with a number added if it repeats. */
  id: string;
  /** What the official folder and prediction files call this row: `<task>_<file>.wav`. */
  key: string;
  instruction: string;
  texts: string[];
  /** `label`, `label2`, ... joined by commas. */
  label: string;
  clips: InputFile[];
}

export interface InstructionTask {
  name: string;
  /** The form that it came in, in a sentence. */
  origin: string;
  description: string;
  /** The Hub commit, where it is known. */
  version: string;
  /** As `instance.json` lists them. */
  declaredMetrics: string[];
  rows: InstructionRow[];
  /** Where it breaks the official form but could still be read. */
  faults: string[];
  notes: string[];
}

/** What a reader finds for one row. `cells` are by column name. */
export interface RawRow {
  key?: string;
  cells: ReadonlyMap<string, string>;
  clips: InputFile[];
}

/** `audio` or `audio1`, then `audio2` and so on, among `columns`. */
export function numbered(role: string, columns: readonly string[]): string[] {
  const numberOf = (column: string) => Number(column.slice(role.length) || 1);
  const pattern = new RegExp(`^${role}\\d?$`);
  return columns.filter((column) => pattern.test(column)).sort((a, b) => numberOf(a) - numberOf(b));
}

export function officialKey(task: string, file: string): string {
  return `${task}_${stemOf(file)}.wav`;
}

/** Gives each name back, with `#2`, `#3`, ... before the extension of those that it has seen. */
export function uniqueNamer(): (name: string) => string {
  const uses = new Map<string, number>();
  return function unique(name: string): string {
    const count = (uses.get(name) ?? 0) + 1;
    uses.set(name, count);
    return count === 1 ? name : unique(name.replace(/(\.wav)?$/, `#${count}$1`));
  };
}

export function rowsOf(
  where: string,
  name: string,
  columns: readonly string[],
  raw: readonly RawRow[],
): Pick<InstructionTask, 'rows' | 'faults'> {
  if (raw.length === 0) throw fileError(where, 'the task has no rows.');
  if (raw.length > MOST_ROWS)
    throw fileError(where, `a task may have ${formatCount(MOST_ROWS)} rows at most.`);
  const [files, texts, labels] = ['file', 'text', 'label'].map((role) => numbered(role, columns));
  const lacking = columns.includes('instruction') ? (labels.length > 0 ? undefined : 'label') : 'instruction';
  if (lacking) {
    throw fileError(
      where,
      `it has no "${lacking}" column, so it is not an instruction task. Labelled audio can be made into one.`,
    );
  }

  const faults = ['audio', 'text', 'label']
    .filter((role) => columns.includes(role) && columns.includes(`${role}1`))
    .map((role) => `It has both "${role}" and "${role}1".`);
  if (!columns.includes('file')) faults.push('It has no "file" column.');

  const [uniqueId, uniqueKey] = [uniqueNamer(), uniqueNamer()];
  const repeated = new Set<string>();
  const rows = raw.map(({ key, cells, clips }, at) => {
    const filled = (names: string[]) => names.map((column) => cells.get(column) ?? '').filter(Boolean);
    const file = filled(files).at(0) ?? key ?? String(at + 1);
    const instruction = cells.get('instruction') ?? '';
    if (!instruction.trim()) throw fileError(`${where}, row ${at + 1}`, `${file} has no instruction.`);
    const row = { id: uniqueId(file), key: uniqueKey(key ?? officialKey(name, file)) };
    if (row.id !== file) repeated.add(file);
    return { ...row, instruction, texts: filled(texts), label: filled(labels).join(', '), clips };
  });
  if (rows.every(({ label }) => !label.trim())) throw fileError(where, 'every label is empty.');
  if (repeated.size > 0) faults.push(`Some file ids repeat: ${listSome([...repeated])}.`);
  return { rows, faults };
}

/** The bytes of a row's clips. Where a task's rows have different numbers of clips, the later cells are empty. */
export async function readClips({ clips }: InstructionRow) {
  const read: { path: string; bytes: Uint8Array<ArrayBuffer> }[] = [];
  for (const clip of clips) {
    try {
      read.push({ path: clip.path, bytes: await clip.read() });
    } catch (error) {
      if (!(error instanceof NoAudio) || read.length === 0) throw error;
    }
  }
  return read;
}
