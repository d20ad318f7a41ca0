import { decodeAudio } from '../../audio/decode.ts';
import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import type { Job } from '../../base/job.ts';
import { checkTask } from '../../datasets/instructions/check.ts';
import { exportTask } from '../../datasets/instructions/export.ts';
import type { ExportForm } from '../../datasets/instructions/kinds.ts';
import { designTask, type TaskDesign } from '../../datasets/instructions/make.ts';
import { readClips } from '../../datasets/instructions/task.ts';
import { chooseMetric } from '../../engine/instructions/choose-metric.ts';
import { isInstructionResult, type InstructionResult } from '../../engine/instructions/details.ts';
import {
  forgetLeaderboard,
  keepLeaderboard,
  keptLeaderboard,
  TaskLibrary,
  type HubTask,
} from '../../engine/instructions/library.ts';
import { predictionFiles, scoreFiles } from '../../engine/instructions/official-files.ts';
import { askSystem, fromPredictions } from '../../engine/instructions/respondents.ts';
import { findRows, type ShownRow } from '../../engine/instructions/rows.ts';
import { runTasks, type InstructionSettings } from '../../engine/instructions/run.ts';
import {
  bySystem,
  standingOf,
  storedStandings,
  type TaskStanding,
} from '../../engine/instructions/standings.ts';
import { requireResult, saveResult } from '../../engine/results.ts';
import type { Store } from '../../store/store.ts';
import { readLeaderboard } from '../../tasks/dynamic/leaderboard.ts';
import { TASK_METRICS, type TaskMetric } from '../../tasks/dynamic/metrics.ts';
import type { Item, NextFiles } from '../files/items.ts';
import type { OpenChoice, SystemChoice } from '../systems/choice.ts';
import { zipped } from './blob.ts';
import { InstructionSources, type TaskRef, type TaskSource } from './instruction-sources.ts';
import { Last } from './last.ts';

export interface OpenedTask extends TaskRef {
  origin: string;
  rows: number;
  wordings: number;
  /** The most in a row. */
  clips: number;
  example: { instruction: string; label: string };
  metric: TaskMetric;
  notes: string[];
}

export interface InstructionRequest extends InstructionSettings {
  tasks: (TaskRef & { metric: TaskMetric; seen: boolean })[];
  system: SystemChoice | { predictions: Item[]; name: string };
  judge?: SystemChoice;
}

/** Dynamic-SUPERB as the page uses it, in a worker. Every call names all that it needs. */
export class InstructionService {
  private readonly sources: InstructionSources;
  private lastResult = new Last<InstructionResult>();

  constructor(
    private readonly store: Store,
    private readonly openChoice: OpenChoice,
  ) {
    this.sources = new InstructionSources(store);
  }

  contentsOf(items: Item[], next: NextFiles, job: Job) {
    return this.sources.contentsOf(items, next, job);
  }

  async openTasks(source: TaskSource, next: NextFiles, job: Job) {
    const { tasks, refused } = await this.sources.tasks(source, next, job);
    const board = await keptLeaderboard(this.store);
    const opened = tasks.map((task): Omit<OpenedTask, 'source'> => {
      const { name, origin, rows, notes } = task;
      const { metric, note } = chooseMetric(task, board);
      return {
        name,
        origin,
        rows: rows.length,
        wordings: new Set(rows.map(({ instruction }) => instruction)).size,
        clips: rows.reduce((most, { clips }) => Math.max(most, clips.length), 0),
        example: { instruction: rows[0].instruction, label: rows[0].label },
        metric,
        notes: note ? [...notes, note] : notes,
      };
    });
    return { tasks: opened, refused };
  }

  async openPredictions(items: Item[], next: NextFiles, job: Job) {
    const { name, description } = await fromPredictions(await this.sources.predictions(items, next, job));
    return { name, description };
  }

  /** Each result is stored, and announced, as it is finished. */
  async run(
    request: InstructionRequest,
    next: NextFiles,
    onResult: (standing: TaskStanding) => unknown,
    job: Job,
  ) {
    const { system } = request;
    const tasks = [];
    for (const chosen of request.tasks)
      tasks.push({ ...chosen, task: await this.sources.task(chosen, next, job) });
    const respondent =
      'predictions' in system
        ? await fromPredictions(await this.sources.predictions(system.predictions, next, job), system.name)
        : askSystem(await this.openChoice(system, next, job));
    const judge = request.judge && (await this.openChoice(request.judge, next, job));
    for await (const result of runTasks({ ...request, tasks, respondent, judge }, job)) {
      await saveResult(this.store, result);
      this.lastResult = new Last();
      await onResult(standingOf(result));
    }
  }

  async design(items: Item[], given: Partial<TaskDesign>, next: NextFiles, job: Job) {
    const manifest = await this.sources.dataset(items, next, job);
    const { name, description, labelColumns, clips } = manifest;
    const hasTest = clips.some(({ split }) => split === 'test');
    return { dataset: { name, description, labelColumns, hasTest }, design: designTask(manifest, given) };
  }

  async check(ref: TaskRef, metric: TaskMetric, next: NextFiles, job: Job) {
    return checkTask(await this.sources.task(ref, next, job), TASK_METRICS[metric].type, job);
  }

  async exportTask(ref: TaskRef, form: ExportForm, next: NextFiles, job: Job): Promise<Blob> {
    return zipped(exportTask(await this.sources.task(ref, next, job), form, job));
  }

  listHubTasks(): Promise<HubTask[]> {
    return new TaskLibrary(this.store).list();
  }

  describeHubTask(id: string, token: string, job: Job): Promise<HubTask> {
    return new TaskLibrary(this.store, { token }).describe(id, job);
  }

  async downloadHubTask(task: HubTask, token: string, job: Job): Promise<void> {
    await new TaskLibrary(this.store, { token }).open(task, job);
  }

  async deleteHubTask(id: string): Promise<void> {
    await new TaskLibrary(this.store).delete(id);
  }

  async importLeaderboard(items: Item[], next: NextFiles, job: Job): Promise<void> {
    const files = await this.sources.filesOf(items, next, job);
    if (files.length !== 1) throw new InputError('The leaderboard’s table is one file, data.csv.');
    await keepLeaderboard(this.store, await readLeaderboard(files[0]));
  }

  forgetLeaderboard(): Promise<void> {
    return forgetLeaderboard(this.store);
  }

  async standings() {
    return { systems: bySystem(await storedStandings(this.store)), board: await keptLeaderboard(this.store) };
  }

  /** Of one system's results. */
  officialFiles(ids: string[]): Promise<Blob> {
    const load = (id: string) => this.result(id);
    async function* files() {
      const standings: TaskStanding[] = [];
      for (const id of ids) {
        const result = await load(id);
        standings.push(standingOf(result));
        yield* predictionFiles(result);
      }
      yield* scoreFiles(standings);
    }
    return zipped(files());
  }

  async rows(id: string, outcome: string | undefined, text: string, start: number, count: number) {
    const result = await this.result(id);
    const found = findRows(result, outcome, text);
    return {
      standing: standingOf(result),
      outOfOption: result.details.rows.filter((row) => row.outOfOption).length,
      total: found.length,
      rows: found.slice(start, start + count),
    };
  }

  async clip(ref: TaskRef, shown: Pick<ShownRow, 'id' | 'label'>, index: number, next: NextFiles, job: Job) {
    const row = (await this.sources.task(ref, next, job)).rows.find(({ id }) => id === shown.id);
    if (row?.label !== shown.label)
      throw new InputError(`The open ${ref.name} is another version, without this row.`);
    const clip = (await readClips(defined(row))).at(index);
    if (!clip) throw new InputError('This row has no such clip.');
    return decodeAudio(clip.bytes, clip.path);
  }

  private result(id: string): Promise<InstructionResult> {
    return this.lastResult.get(id, async () => {
      const result = await requireResult(this.store, id);
      if (isInstructionResult(result)) return result;
      throw new InputError('This is not the result of an instruction task.');
    });
  }
}
