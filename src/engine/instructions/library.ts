/** The `tasks` shelf: tasks downloaded from the Hub, and the imported leaderboard. */
import { sum } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { baseName, compareText, extensionOf } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import { testFiles } from '../../datasets/instructions/parquet-form.ts';
import { readTasks } from '../../datasets/instructions/read.ts';
import type { InstructionTask } from '../../datasets/instructions/task.ts';
import { ModelLibrary, type LibraryModel } from '../../store/models.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import type { Store } from '../../store/store.ts';
import { HUB_OWNER, listedTask } from '../../tasks/dynamic/catalogue.ts';
import type { Leaderboard } from '../../tasks/dynamic/leaderboard.ts';
import { HubClient, type HubOptions } from '../../upstreams/hub/client.ts';
import { formatHubId, parseHubId, type HubId } from '../../upstreams/hub/id.ts';

export const LEADERBOARD = 'leaderboard';
const LEADERBOARD_VERSION = 1;

/** A task on the Hub, with its size and how much of it is here. Plain data. */
export type HubTask = LibraryModel;

/** Reads an official task's name, `owner/name[@revision]` or a dataset's address. Official tasks get their commit. */
export function parseTaskId(text: string): HubId | undefined {
  const short = text.trim().replace(/(^|\.co\/)datasets\//, '$1');
  const id = parseHubId(listedTask(short)?.hubId ?? short);
  const listed = id?.revision === 'main' && !/@|\/tree\//.test(short) && listedTask(baseName(id.repository));
  return listed && id.repository === `${HUB_OWNER}/${listed.name}` ? parseHubId(listed.hubId) : id;
}

/** The Hub's client and the library speak of models. */
async function asDataset<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof InputError) {
      error.message = error.message.replace(/^datasets\//, '').replace(/(?<= )model(?=s?\b)/g, 'dataset');
    }
    throw error;
  }
}

/** Downloads as the model library does, resumed and checked, but onto a shelf of its own. */
export class TaskLibrary {
  private readonly files: ModelLibrary;
  private readonly hub: HubClient;

  constructor(store: Store, options?: HubOptions) {
    const shelved: Store = {
      get: (_, keys) => store.get('tasks', keys),
      put: (_, entries) => store.put('tasks', entries),
      keys: (_, prefix) => store.keys('tasks', prefix),
      delete: (_, keys) => store.delete('tasks', keys),
      freeBytes: () => store.freeBytes(),
    };
    this.files = new ModelLibrary(shelved, options);
    this.hub = new HubClient(options);
  }

  list(): Promise<HubTask[]> {
    return this.files.list();
  }

  strays(): Promise<string[]> {
    return this.files.strays();
  }

  /** Its size and licence. The Hub is asked only if the task is not here, and nothing is downloaded. */
  async describe(text: string, job: Job = {}): Promise<HubTask> {
    const hubId = parseTaskId(text);
    if (!hubId)
      throw new InputError('That is neither an official task’s name nor a Hub dataset’s owner/name.');
    const id = formatHubId(hubId);
    const kept = (await this.list()).find((task) => task.id === id);
    if (kept) return kept;
    if (listedTask(baseName(hubId.repository))?.type === 'audio')
      throw fileError(
        hubId.repository,
        'it is answered in audio. Only tasks that are answered in text can be scored.',
      );
    const repository = `datasets/${hubId.repository}`;
    const listing = await asDataset(this.hub.list({ ...hubId, repository }, job.signal));
    const inScope = listing.files.filter(
      ({ path }) => !hubId.path || `${path}/`.startsWith(`${hubId.path}/`),
    );
    const shards = testFiles(inScope.filter(({ path }) => extensionOf(path) === 'parquet'));
    if (shards.length === 0) throw fileError(id, 'the dataset has no Parquet files of a test split.');
    const files = [...shards, ...inScope.filter(({ path }) => path === 'instance.json')];
    files.sort((a, b) => compareText(a.path, b.path));
    const bytes = sum(files.map(({ size }) => size));
    return {
      ...listing,
      id,
      repository,
      weights: shards[0].path,
      files,
      bytes,
      storedBytes: 0,
      complete: false,
    };
  }

  /** Downloads what is missing, which for a complete task is nothing. */
  async open(task: HubTask, job: Job = {}): Promise<InstructionTask[]> {
    const { files } = await asDataset(this.files.download(task, job));
    const { tasks } = await readTasks({ name: baseName(task.repository), files }, job);
    const origin = `${task.repository.replace('datasets/', '')} on the Hub, at commit ${task.commit.slice(0, 7)}.`;
    return tasks.map((one) => ({ ...one, origin, version: task.commit }));
  }

  /** Says whether there was anything to delete. */
  async delete(text: string): Promise<boolean> {
    const isKept = (await this.list()).some(({ id }) => id === text);
    const id = isKept ? parseHubId(text) : parseTaskId(text);
    return id !== undefined && this.files.delete(formatHubId(id));
  }
}

export function keepLeaderboard(store: Store, board: Leaderboard): Promise<void> {
  return store.put('tasks', [[LEADERBOARD, encodeJson({ formatVersion: LEADERBOARD_VERSION, ...board })]]);
}

export function forgetLeaderboard(store: Store): Promise<void> {
  return store.delete('tasks', [LEADERBOARD]);
}

export async function keptLeaderboard(store: Store): Promise<Leaderboard | undefined> {
  const [bytes] = await store.get('tasks', [LEADERBOARD]);
  const board = decodeJson(bytes) as (Leaderboard & { formatVersion: number }) | undefined;
  if (board && board.formatVersion > LEADERBOARD_VERSION)
    throw new InputError(
      'The leaderboard’s table was kept by a newer release. Update SUPERB Workbench, or import it again.',
    );
  return board;
}
