import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { summariseDataset, type DatasetSummary } from '../../datasets/summary.ts';
import type { Delivery } from '../../engine/method.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Platform } from '../../engine/platform.ts';
import type { Fault } from '../../engine/recipes/faults.ts';
import { checkAgainstFiles, checkBySmoke, orFaults } from '../../engine/recipes/validate.ts';
import type { Result } from '../../engine/result.ts';
import { noteScoredAudio } from '../../engine/scored-audio.ts';
import { tunedName } from '../../engine/tuning/describe.ts';
import { Workbench } from '../../engine/workbench.ts';
import { findTask, shortTaskName } from '../../tasks/registry.ts';
import { suggestTask } from '../../tasks/suggest.ts';
import type { ModelCard, OpenOptions } from '../../upstreams/upstream.ts';
import type { Item, NextFiles } from '../files/items.ts';
import type { LocalSource, ModelSource, Role, RunRequest } from '../sources.ts';
import { Opener } from './opener.ts';
import { sortDrop, type SortedDrop } from './sort-drop.ts';
import { taskChoices, type TaskChoice } from './tasks.ts';

export interface OpenedDataset {
  summary: DatasetSummary;
  tasks: TaskChoice[];
  suggestedTask: string;
}

export interface PlannedRun {
  plan: Plan;
  /** The same for the same model, files and settings, wherever they were dropped from. */
  key: string;
  title: string;
  modelHash: string;
  /** Whether its task has a head. */
  trains: boolean;
}

export interface FinishedRun {
  id: string;
  /** As the result has it. */
  modelHash: string;
  /** The result itself, if it or its head could not be stored. */
  unstored?: Result;
}

/**
 * The engine as the page uses it, in a worker. Every call names all that it needs, and what is open already is
 * reused, so a worker that replaces a crashed one needs no state from it.
 */
export class EngineService {
  private readonly workbench: Workbench;
  private readonly opener: Opener;

  constructor(private readonly platform: Platform) {
    this.workbench = new Workbench(platform);
    this.opener = new Opener(platform.store);
  }

  /** Forgets the files of earlier drops, but for those whose keys are `inUse`. */
  async sortDrop(
    items: Item[],
    role: Role | undefined,
    inUse: string[],
    next: NextFiles,
    job: Job,
  ): Promise<SortedDrop> {
    this.opener.files.keepOnly(inUse);
    const listed = await this.opener.files.list(items, next, job);
    return sortDrop(listed, role);
  }

  async openModel(source: ModelSource, options: OpenOptions, next: NextFiles, job: Job): Promise<ModelCard> {
    return (await this.opener.model(source, options, next, job)).card;
  }

  async openDataset(source: LocalSource, next: NextFiles, job: Job): Promise<OpenedDataset> {
    const { manifest } = await this.opener.dataset(source, next, job);
    const summary = summariseDataset(manifest);
    return { summary, tasks: taskChoices(summary), suggestedTask: suggestTask(manifest).id };
  }

  async plan(request: RunRequest, next: NextFiles, job: Job): Promise<PlannedRun> {
    const { listingHash, ...opened } = await this.opener.request(request, next, job);
    const { upstream, manifest, recipe, lexicon = [], languageModel = [], noise, textEncoder } = opened;
    const plan = await this.workbench.plan(opened, job);
    const { hash, name } = upstream.card;
    const sizes = [lexicon, languageModel, noise?.files ?? [], textEncoder?.files ?? []]
      .flat()
      .map(({ size }) => size);
    const question =
      plan.slots.map((slot) => slot.name).join(', ') || (recipe.label ?? shortTaskName(recipe.task));
    return {
      plan,
      modelHash: hash,
      trains: findTask(recipe.task).training !== undefined,

      key: await sha256(
        JSON.stringify({ ...recipe, budgetGb: undefined, upstream: hash, data: listingHash, sizes }),
      ),
      title: `${tunedName(name, recipe.tuning)} on ${manifest.name} (${question})`,
    };
  }

  /** A recipe's checks against the model and the data. */
  async check(request: RunRequest, next: NextFiles, job: Job): Promise<PlannedRun | Fault[]> {
    const { model, settings } = request;
    const open = {
      upstream: () => this.opener.model(model, settings, next, job),
      request: () => this.opener.request(request, next, job),
    };
    return orFaults(async () => {
      await checkAgainstFiles(this.workbench, settings, open, job);
      return this.plan(request, next, job);
    });
  }

  async smoke(request: RunRequest, next: NextFiles, job: Job): Promise<string | Fault[]> {
    return orFaults(async () =>
      checkBySmoke(this.workbench, await this.opener.request(request, next, job), job),
    );
  }

  async run(request: RunRequest, next: NextFiles, job: Job): Promise<FinishedRun> {
    const { store } = this.platform;
    await this.opener.ensureUnchanged(request, next, job);
    const opened = await this.opener.request(request, next, job);
    let unstored: Result | undefined;
    async function deliver({ result, isStored }: Delivery): Promise<void> {
      if (isStored) await noteScoredAudio(store, result, opened.manifest);
      else unstored = result;
    }
    const { id, hashes } = await this.workbench.run({ ...opened, reuse: request.reuse, deliver }, job);
    return { id, modelHash: hashes.upstream, unstored };
  }
}
