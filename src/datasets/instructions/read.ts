/** Finds the instruction tasks among some files. No audio is read. */
import { z } from 'zod';
import { groupBy } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import {
  baseName,
  compareText,
  extensionOf,
  folderOf,
  type FileSet,
  type InputFile,
} from '../../base/files.ts';
import { Stage, type Job } from '../../base/job.ts';
import { stemOf } from '../lines.ts';
import { isHidden } from '../reader.ts';
import { readList } from '../tables/text.ts';

import { readFolderForm } from './folder-form.ts';
import { parseJson } from './json-rows.ts';
import { readParquetForm } from './parquet-form.ts';
import { holdsReplies } from './predictions.ts';
import type { InstructionTask } from './task.ts';

/** Folders and file names that the Hub gives, which say nothing about the task. */
const HUB_FOLDERS = /(^|\/)((data|default|test|train|validation)(\/|$))+$/;
const SHARD = /^(test|train|dev|validation|\d+)([-.]|$)/;
const HUB_SNAPSHOT = /datasets--[^/]+?--([^/]+)\/snapshots\/[0-9a-f]{40}$/;

const Instance = z.object({
  name: z.string().trim().catch(''),
  description: z.string().catch(''),
  metrics: z
    .array(z.string())
    .or(
      z
        .string()
        .min(1)
        .transform((one) => [one]),
    )
    .catch([]),
  version: z.string().catch(''),
});

export interface FoundTasks {
  /** By name. */
  tasks: InstructionTask[];
  /** Why each of the others cannot be used. */
  refused: string[];
}

interface Place {
  folder: string;
  /** Where the file, and not its folder, is named for the task. */
  name?: string;
  files: InputFile[];
}

const isCalled = ({ path }: InputFile, name: string) => baseName(path).toLowerCase() === name;

async function placesIn(files: readonly InputFile[]): Promise<Place[]> {
  const parquet = files
    .filter(({ path }) => extensionOf(path) === 'parquet')
    .map((file) => ({
      file,
      folder: folderOf(file.path).replace(HUB_FOLDERS, ''),
      name: SHARD.test(baseName(file.path)) ? undefined : stemOf(file.path).replace(/-\d+-of-\d+.*/, ''),
    }));
  const places: Place[] = Array.from(
    groupBy(parquet, ({ folder, name }) => `${folder}\n${name}`).values(),
    (group) => ({ ...group[0], files: group.map(({ file }) => file) }),
  );
  // One export may hold both forms of a task.
  const taken = new Set(places.map(({ folder }) => folder));
  for (const file of files) {
    const folder = folderOf(file.path);
    if (isCalled(file, 'metadata.json') && !taken.has(folder)) places.push({ folder, files: [file] });
  }
  if (places.length > 0) return places;
  // A Phase 2 prediction file holds its task's rows too.
  for (const file of files) {
    if (extensionOf(file.path) === 'json' && (await holdsReplies(file)))
      places.push({ folder: folderOf(file.path), name: stemOf(file.path), files: [file] });
  }
  return places;
}

async function readInstance(file: InputFile | undefined): Promise<z.infer<typeof Instance>> {
  if (!file) return Instance.parse({});
  const parsed = Instance.safeParse(parseJson(file.path, await readList(file)));
  if (parsed.success) return parsed.data;
  throw fileError(file.path, 'it must be one object, with the name of the task.');
}

/** Rejects unless at least one task can be used. */
export async function readTasks(set: FileSet, job: Job = {}): Promise<FoundTasks> {
  const visible = set.files.filter(({ path }) => !isHidden(path));
  const byPath = new Map(visible.map((file) => [file.path.normalize(), file]));
  const places = await placesIn(visible.filter(({ path }) => (set.chosen ?? path) === path));
  if (places.length === 0) {
    throw fileError(
      set.name,
      'no instruction task was found. A task is Parquet files from the Hub, or a folder with metadata.json. Labelled audio can be made into one.',
    );
  }

  const instances = visible.filter((file) => isCalled(file, 'instance.json'));
  const sharing = groupBy(places, ({ folder }) => folder);
  const read = async ({ folder, name: ownName, files }: Place): Promise<InstructionTask> => {
    const alone = sharing.get(folder)?.length === 1;
    const beside = alone ? instances.find(({ path }) => folderOf(path) === folder) : undefined;
    const { metrics: declaredMetrics, ...instance } = await readInstance(beside);
    const folderName = HUB_SNAPSHOT.exec(folder)?.[1] ?? baseName(folder || set.name);
    const name = instance.name || (ownName ?? folderName).replace(/\.(parquet|json)$/i, '');
    const form = await (extensionOf(files[0].path) === 'parquet'
      ? readParquetForm(name, files)
      : readFolderForm(name, files[0], byPath));
    const task = { ...instance, name, declaredMetrics, ...form, ...(instance.name && { name }) };
    if (SHARD.test(task.name) || /^(data|metadata)$/.test(task.name))
      task.notes.push(
        'Its name is unknown. Put it in a folder named for the task, to find published scores.',
      );
    return task;
  };

  const stage = new Stage(job, 'Reading the tasks', places.length, 'files');
  const found: FoundTasks = { tasks: [], refused: [] };
  for (const place of places) {
    try {
      const task = await read(place);
      if (found.tasks.some(({ name }) => name === task.name))
        throw fileError(place.files[0].path, `another task here is also called ${task.name}.`);
      found.tasks.push(task);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      found.refused.push(error.message);
    }
    await stage.advance();
  }
  if (found.tasks.length === 0) throw new InputError(found.refused[0]);
  found.tasks.sort((a, b) => compareText(a.name, b.name));
  return found;
}
