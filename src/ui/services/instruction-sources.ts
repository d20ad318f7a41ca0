/** Where instruction tasks come from, and what a drop on their view holds. */
import { isAudioPath } from '../../audio/formats.ts';
import { fileError } from '../../base/errors.ts';
import { baseName, extensionOf, type InputFile } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import { makeTask, type TaskDesign } from '../../datasets/instructions/make.ts';
import { findPredictions } from '../../datasets/instructions/predictions.ts';
import { readTasks, type FoundTasks } from '../../datasets/instructions/read.ts';
import type { InstructionTask } from '../../datasets/instructions/task.ts';

import type { Manifest } from '../../datasets/manifest.ts';
import { startOf } from '../../datasets/tables/text.ts';
import { TaskLibrary } from '../../engine/instructions/library.ts';
import type { Store } from '../../store/store.ts';
import { isLeaderboard } from '../../tasks/dynamic/leaderboard.ts';
import type { Item, NextFiles } from '../files/items.ts';

import { fileSet } from './local-files.ts';
import { Opener } from './opener.ts';

/** Plain data, from which a worker can open the tasks afresh. */
export type TaskSource =
  | { kind: 'local'; items: Item[] }
  | { kind: 'made'; items: Item[]; design: TaskDesign }
  | { kind: 'hub'; items: []; id: string };

export interface TaskRef {
  source: TaskSource;
  name: string;
}

/** A Phase 2 prediction file is both predictions and, if no other is given, their task. */
export interface DropContents {
  leaderboard?: boolean;
  tasks?: boolean;
  predictions?: boolean;
  rowsInPredictions?: boolean;
  labelledAudio?: boolean;
}

const KEPT_SOURCES = 8;

export class InstructionSources {
  private readonly opener: Opener;
  /** Those used last. */
  private readonly opened = new Map<string, FoundTasks>();

  constructor(private readonly store: Store) {
    this.opener = new Opener(store);
  }

  async filesOf(items: Item[], next: NextFiles, job: Job): Promise<InputFile[]> {
    return this.opener.files.filesOf(items, next, job);
  }

  async contentsOf(items: Item[], next: NextFiles, job: Job): Promise<DropContents> {
    const files = await this.filesOf(items, next, job);
    if (files.length === 1 && isLeaderboard(await startOf(files[0]))) return { leaderboard: true };
    const replies = await findPredictions(files);
    const predictions = replies.length > 0;
    if (files.some(({ path }) => extensionOf(path) === 'parquet' || baseName(path) === 'metadata.json'))
      return { tasks: true, predictions };
    if (predictions)
      return { predictions, rowsInPredictions: replies.some(({ path }) => extensionOf(path) === 'json') };
    if (files.some(({ path }) => isAudioPath(path))) return { labelledAudio: true };
    // The reader has the most useful complaint.
    return items.every(({ folder }) => !folder) ? { predictions: true } : { tasks: true };
  }

  async predictions(items: Item[], next: NextFiles, job: Job): Promise<InputFile[]> {
    const files = await this.filesOf(items, next, job);
    const found = await findPredictions(files);
    if (found.length > 0) return found;
    if (files.length === 0 || items.some(({ folder }) => folder))
      throw fileError(items[0].name, 'it holds no prediction files.');
    return files;
  }

  async dataset(items: Item[], next: NextFiles, job: Job): Promise<Manifest> {
    return (await this.opener.dataset({ kind: 'local', items }, next, job)).manifest;
  }

  async tasks(source: TaskSource, next: NextFiles, job: Job): Promise<FoundTasks> {
    const key = JSON.stringify(source);
    const found = this.opened.get(key) ?? (await this.read(source, next, job));
    this.opened.delete(key);
    this.opened.set(key, found);
    if (this.opened.size > KEPT_SOURCES) this.opened.delete([...this.opened.keys()][0]);
    return found;
  }

  async task({ source, name }: TaskRef, next: NextFiles, job: Job): Promise<InstructionTask> {
    const task = (await this.tasks(source, next, job)).tasks.find((one) => one.name === name);
    if (!task) throw fileError(name, 'it is no longer among the files. Drop them again.');
    return task;
  }

  private async read(source: TaskSource, next: NextFiles, job: Job): Promise<FoundTasks> {
    if (source.kind === 'local')
      return readTasks(fileSet(await this.opener.files.list(source.items, next, job)), job);
    if (source.kind === 'made')
      return { tasks: [makeTask(await this.dataset(source.items, next, job), source.design)], refused: [] };
    const library = new TaskLibrary(this.store);
    const kept = (await library.list()).find(({ id, complete }) => id === source.id && complete);
    if (!kept) throw fileError(source.id, 'it is no longer on this device. Download it again.');
    return { tasks: await library.open(kept, job), refused: [] };
  }
}
