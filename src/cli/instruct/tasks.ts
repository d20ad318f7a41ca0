/** Tasks by path or from the Hub. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { sum } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { formatBytes, listSome } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { readTasks } from '../../datasets/instructions/read.ts';
import type { InstructionTask } from '../../datasets/instructions/task.ts';
import { parseTaskId, TaskLibrary, type HubTask } from '../../engine/instructions/library.ts';
import { FolderStore } from '../../store/folder.ts';
import { listedTask, searchTasks } from '../../tasks/dynamic/catalogue.ts';
import { openPath } from '../files.ts';
import { hubAccess } from '../models.ts';
import { print, printJson, printTable, say } from '../terminal.ts';
import { looksLikePath } from '../upstream.ts';

export interface Flags {
  cache: string;
  json?: boolean;
}

function openLibrary(cache: string): TaskLibrary {
  return new TaskLibrary(new FolderStore(cache), hubAccess());
}

const sizeOf = ({ id, bytes, licence }: HubTask) =>
  `${id}: ${formatBytes(bytes)}; licence: ${licence ?? 'not stated'}.`;

async function onDisk(path: string, job: Job): Promise<InstructionTask[]> {
  const set = await openPath(path, job);
  // The Hub names its files for the split and its folder `data`, so the task's name lies further up.
  const folder = statSync(path).isDirectory() ? resolve(path) : dirname(resolve(path));
  const name = basename(basename(folder) === 'data' ? dirname(folder) : folder);
  const { tasks, refused } = await readTasks({ ...set, name }, job);
  if (refused.length > 0)
    throw new InputError(`${refused[0]} Name the other tasks' folders, to go on without it.`);
  return tasks;
}

/** Nothing is fetched without `download`. */
export async function openTasks(
  names: string[],
  { cache, download }: Flags & { download?: boolean },
  job: Job,
) {
  const library = openLibrary(cache);
  const found = new Map<string, HubTask>();
  for (const name of names.filter((one) => !existsSync(one))) {
    const id = parseTaskId(name);
    if (!id || (!listedTask(name) && looksLikePath(name, id)))
      throw fileError(name, 'there is no such file or folder, nor an official task of this name.');
    found.set(name, await library.describe(name, job));
  }
  const absent = [...found.values()].filter(({ complete }) => !complete);
  say(...absent.map(sizeOf));
  if (absent.length > 0 && !download) {
    const bytes = formatBytes(sum(absent.map((task) => task.bytes - task.storedBytes)));
    const ids = listSome(absent.map(({ id }) => id));
    throw fileError(ids, `not downloaded yet. "instruct download", or run's --download, fetches ${bytes}.`);
  }
  const tasks: InstructionTask[] = [];
  for (const name of names) {
    const onHub = found.get(name);
    for (const task of await (onHub ? library.open(onHub, job) : onDisk(name, job))) {
      if (tasks.some((other) => other.name === task.name))
        throw fileError(name, `${task.name} is given twice.`);
      tasks.push(task);
    }
  }
  return tasks;
}

export async function listCommand(words: string[], { cache, json, phase }: Flags & { phase?: string }) {
  const official = searchTasks(words.join(' '), phase ? Number(phase) : undefined);
  const downloaded = await openLibrary(cache).list();
  if (json) return printJson({ official, downloaded });
  if (official.length === 0) print('No official task matches.');
  const rows = official.map(({ phase, group, type, name }) => [`Phase ${phase}`, group, type, name]);
  printTable(rows.sort());
  if (downloaded.length > 0) print('', `Downloaded to ${cache}:`);
  printTable(
    downloaded.map(({ id, bytes, complete }) => [`  ${id}`, complete ? formatBytes(bytes) : 'unfinished']),
  );
}

export async function downloadCommand(
  names: string[],
  { cache, json, size }: Flags & { size?: boolean },
  job: Job,
) {
  const library = openLibrary(cache);
  const tasks: HubTask[] = [];
  for (const name of names) tasks.push(await library.describe(name, job));
  (size && !json ? print : say)(...tasks.map(sizeOf));
  for (const [at, task] of size ? [] : tasks.entries()) {
    await library.open(task, job);
    tasks[at] = { ...task, storedBytes: task.bytes, complete: true };
    if (!json) print(`${task.id} is downloaded, and works offline.`);
  }
  if (json) printJson({ tasks });
}

export async function deleteCommand(name: string, { cache, json }: Flags) {
  if (!(await openLibrary(cache).delete(name)))
    throw fileError(name, `no such task is downloaded to ${cache}.`);
  if (json) printJson({ deleted: name });
  else print(`Deleted ${name}.`);
}
