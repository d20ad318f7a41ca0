import type { Job } from '../../base/job.ts';
import { failureOf, isWorthRetrying } from '../bridge/failure.ts';
import { regainAccess } from '../files/items.ts';
import { SAMPLE } from '../files/sample.ts';
import { INPUT_ROLES, itemsOf, type ModelSource } from '../sources.ts';
import { whileAwake } from './awake.ts';
import { askToPersist } from './persistence.ts';
import { queue } from './queue.svelte.ts';
import { runRequest } from './requests.ts';
import { currentRoute, go } from './route.ts';
import { setup } from './setup.svelte.ts';
import { Task } from './task.svelte.ts';
import { exclusively, idleRuns, unfinishedRuns, type UnfinishedRun } from './unfinished.ts';

async function runResumably(run: UnfinishedRun, job: Job): Promise<string> {
  // If storage is failing, the engine will say why.
  await unfinishedRuns.put(run).catch(() => undefined);
  let resumable = false;
  try {
    return await whileAwake(() => runRequest(run.request, job));
  } catch (error) {
    resumable = isWorthRetrying(failureOf(error));
    throw error;
  } finally {
    if (!resumable) await unfinishedRuns.delete(run.key).catch(() => undefined);
  }
}

/** The run of this tab, and those that were left unfinished. */
class Runner {
  /** Its value is the result's id. */
  readonly task = new Task<string>();
  /** What the task is or was running. */
  current: UnfinishedRun | undefined = $state.raw();
  unfinished: UnfinishedRun[] = $state.raw([]);
  /** A run to be resumed, whose files must be dropped again. */
  awaited: UnfinishedRun | undefined = $state.raw();

  /** Whether the engine is taken, by this run or by the queue. */
  get busy(): boolean {
    return this.task.working || queue.run.working;
  }

  /** Runs what is set up. Bad clips are skipped if asked, or if they were when this run was begun before. */
  async start(skipBadClips?: boolean): Promise<void> {
    if (this.busy) return;
    const earlier = [this.current, ...this.unfinished];
    this.current = this.awaited = undefined;
    askToPersist();

    const id = await this.task.start(async (job) => {
      const planned = await setup.settledPlan();
      if (!planned) throw new DOMException('There is nothing to run.', 'AbortError');
      const { key, title, modelHash, request } = planned;
      skipBadClips ??= earlier.find((run) => run?.key === key)?.request.settings.skipBadClips;
      const settings = { ...request.settings, skipBadClips };
      const run = (this.current = {
        key,
        title,
        modelHash,
        startedAt: Date.now(),
        request: { ...request, settings },
      });
      return exclusively(key, () => runResumably(run, job));
    });
    if (id && currentRoute().view === 'benchmark') go('results', id);
    await this.findUnfinished();
    // More is cached now, so the estimate has changed.
    if (setup.plan.value) await setup.replan();
  }

  async runSample(): Promise<void> {
    if (this.busy) return;
    this.awaited = undefined;
    setup.reset();
    await Promise.all([
      setup.chooseModel({ kind: 'baseline', name: 'fbank' }),
      setup.chooseDataset({ kind: 'local', items: [SAMPLE] }),
    ]);
    const unchanged = setup.modelSource?.kind === 'baseline' && setup.datasetSource?.items[0] === SAMPLE;
    if (unchanged && setup.plan.value) await this.start();
  }

  async resume(run: UnfinishedRun): Promise<void> {
    setup.reset(run);
    this.awaited = run;
    await this.reopen(run);
  }

  /** Opens what the browser allows. While it asks the user, they may drop the files instead. */
  async reopen(run: UnfinishedRun): Promise<void> {
    const { model, dataset, inputs } = run.request;
    const whenAllowed = async (source: ModelSource | undefined, open: () => unknown) => {
      if (source && (await regainAccess(itemsOf(source))) && this.awaited === run) await open();
    };
    await Promise.all([
      whenAllowed(model, () => setup.modelSource ?? setup.chooseModel(model)),
      whenAllowed(dataset, () => setup.datasetSource ?? setup.chooseDataset(dataset)),
      ...INPUT_ROLES.map((role) =>
        whenAllowed(inputs[role], () => setup.inputs[role] ?? setup.chooseInput(role, inputs[role])),
      ),
    ]);
  }

  async discard(run: UnfinishedRun): Promise<void> {
    if (this.awaited?.key === run.key) {
      this.awaited = undefined;
      setup.reset();
    }
    await unfinishedRuns.delete(run.key);
    await this.findUnfinished();
  }

  async findUnfinished(): Promise<void> {
    this.unfinished = await idleRuns().catch(() => []);
  }
}

export const runner = new Runner();

$effect.root(() => {
  $effect(() => {
    if (runner.awaited && runner.awaited.key === setup.plan.value?.key) void runner.start();
  });
});
