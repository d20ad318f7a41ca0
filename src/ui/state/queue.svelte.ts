import { groupBy, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import type { Job, Progress } from '../../base/job.ts';
import type { Plan } from '../../engine/plan.ts';
import { failureOf, type Failure } from '../bridge/failure.ts';
import { isAtHand, regainAccess, type Item } from '../files/items.ts';
import { itemsIn, replaceItems, type RunRequest } from '../sources.ts';
import { whileAwake } from './awake.ts';
import { askToPersist } from './persistence.ts';
import { Records } from './records.ts';
import { planRequest, runRequest, type Planned } from './requests.ts';
import { Task } from './task.svelte.ts';
import { TimeLeft } from './time-left.ts';
import { exclusively, unfinishedRuns } from './unfinished.ts';

/** With neither a result nor a failure, it is waiting. */
export interface QueuedJob {
  /** Its plan's key. */
  key: string;
  title: string;
  taskName: string;
  addedAt: number;
  request: RunRequest;
  seconds: Plan['seconds'];
  skipBadClips?: boolean;
  resultId?: string;
  failure?: Failure;
}

const records = new Records<QueuedJob>('queue');

export const isWaiting = ({ resultId, failure }: QueuedJob) => !resultId && !failure;

/** The keys of the items that cannot be read. The user is asked once for each. */
async function deniedOf(items: Item[]): Promise<ReadonlySet<string>> {
  const denied: string[] = [];
  for (const [key, same] of groupBy(items, (item) => item.key)) {
    if (!(await regainAccess(same.slice(0, 1)))) denied.push(key);
  }
  return new Set(denied);
}

/** Runs that take their turns unattended. The list is stored, and is shared by all tabs. */
class Queue {
  jobs: QueuedJob[] = $state.raw([]);
  current: QueuedJob | undefined = $state.raw();
  /** Running all that wait. Its progress is the current job's. */
  readonly run = new Task<void>();
  /** Its value says why any of the runs could not be added. */
  readonly adding = new Task<string[]>();
  /** What the user has given again, by name, in place of items from before a reload. */
  private given: ReadonlyMap<string, Item> = $state.raw(new Map());

  /** Of the current job, once it reports. */
  private currentSecondsLeft: number | undefined = $state();

  get secondsLeft(): number {
    const left = ({ key, seconds }: QueuedJob) =>
      (key === this.current?.key ? this.currentSecondsLeft : undefined) ?? seconds.total;
    return sum(this.jobs.filter(isWaiting).map(left));
  }

  /** The items that jobs still need and this page lacks. A job that failed on its input may have been given wrong ones. */
  get missing(): Item[] {
    const items = this.jobs.flatMap((job) =>
      job.resultId ? [] : itemsIn(job.failure?.kind === 'input' ? job.request : this.requestOf(job)),
    );
    return items.filter((item) => !isAtHand(item));
  }

  /** Takes up what other tabs have changed. A job that is known here keeps its items, which this page can read. */
  async load(): Promise<void> {
    const before = this.jobs;
    const stored = await records.all().catch(() => this.jobs);
    if (this.run.working || this.adding.working) return;
    // The click or the picker that gave the window its focus may have changed a job meanwhile.
    if (this.jobs !== before) return this.load();
    const known = (job: QueuedJob) => this.jobs.find(({ key }) => key === job.key) ?? job;
    this.jobs = stored
      .map((job) => ({ ...job, request: known(job).request }))
      .sort((a, b) => a.addedAt - b.addedAt);
  }

  /** Plans each in turn, so that a run that cannot work is refused now and not overnight. A `mark` tells like runs apart. */
  async add(runs: { name: string; request: RunRequest; mark?: string }[]): Promise<void> {
    askToPersist();
    await this.adding.follow(async (job) => {
      const refusals: string[] = [];
      for (const { name, request, mark } of runs) {
        try {
          const queued = this.jobOf(await planRequest(request, job));
          await this.save(mark ? { ...queued, title: `${queued.title}: ${mark}` } : queued);
        } catch (error) {
          job.signal?.throwIfAborted();
          refusals.push(`${name} was not added. ${failureOf(error).message}`);
        }
      }
      return refusals;
    });
  }

  async remove(...jobs: QueuedJob[]): Promise<void> {
    this.jobs = this.jobs.filter(({ key }) => !jobs.some((job) => job.key === key));
    for (const { key } of jobs) await records.delete(key);
  }

  /** Lets a job that failed wait again. Clips that stopped it are then left out. */
  retry({ failure, ...job }: QueuedJob): Promise<void> {
    return this.save({ ...job, skipBadClips: job.skipBadClips || failure?.kind === 'badClips' });
  }

  give(items: Item[]): void {
    if (!this.run.working) this.run.reset();
    this.given = new Map([...this.given, ...items.map((item) => [item.name, item] as const)]);
    const names = new Set(items.map(({ name }) => name));
    for (const job of this.jobs) {
      if (job.failure?.kind === 'input' && itemsIn(job.request).some(({ name }) => names.has(name)))
        void this.retry(job);
    }
  }

  /** It may ask the user for access to files, so call it from a click. */
  async runAll(): Promise<void> {
    await this.run.start((job) =>
      navigator.locks.request('queue', { ifAvailable: true }, async (lock) => {
        if (!lock) throw new InputError('Another tab is running the queue.');
        const denied = await deniedOf(this.missing);
        const isReady = (queued: QueuedJob) =>
          isWaiting(queued) && !itemsIn(this.requestOf(queued)).some((item) => denied.has(item.key));
        await whileAwake(async () => {
          for (let next; (next = this.jobs.find(isReady));) await this.attempt(next, job);
        });
        const { length } = this.jobs.filter(isWaiting);
        if (length > 0)
          throw new InputError(`${plural(length, 'run')} cannot start without the files named below.`);
      }),
    );
  }

  private async attempt(queued: QueuedJob, job: Job): Promise<void> {
    this.current = queued;
    try {
      const resultId = await this.execute(queued, job);
      await this.save({ ...queued, resultId });
      await unfinishedRuns.delete(queued.key).catch(() => undefined);
    } catch (error) {
      job.signal?.throwIfAborted();
      await this.save({ ...queued, failure: failureOf(error) });
    } finally {
      this.current = this.currentSecondsLeft = undefined;
    }
  }

  private async execute(queued: QueuedJob, job: Job): Promise<string> {
    job.onProgress?.({ stage: 'Opening files', done: 0, total: 0, unit: 'files' });
    const request = this.requestOf(queued);
    const { key, plan, trains } = await planRequest(request, job);
    if (key !== queued.key)
      throw new InputError(
        'These are not the files that were queued. Give those again, or queue these afresh.',
      );
    await this.save({ ...queued, seconds: plan.seconds });
    const settings = {
      ...request.settings,
      skipBadClips: queued.skipBadClips || request.settings.skipBadClips,
    };
    const [time, startedAt] = [new TimeLeft(plan.seconds, trains), performance.now()];
    const onProgress = (progress: Progress) => {
      this.currentSecondsLeft = time.after(progress, (performance.now() - startedAt) / 1000);
      job.onProgress?.(progress);
    };
    return exclusively(key, () => runRequest({ ...request, settings }, { ...job, onProgress }));
  }

  private requestOf({ request }: QueuedJob): RunRequest {
    return replaceItems(request, (item) => (isAtHand(item) ? item : (this.given.get(item.name) ?? item)));
  }

  private jobOf({ key, title, request, plan }: Planned): QueuedJob {
    const addedAt = this.jobs.find((job) => job.key === key)?.addedAt ?? Date.now();
    return { key, title, taskName: plan.task.name, addedAt, request, seconds: plan.seconds };
  }

  /** If storage is failing, the engine will say why. */
  private async save(job: QueuedJob): Promise<void> {
    const at = this.jobs.findIndex(({ key }) => key === job.key);
    this.jobs = at < 0 ? [...this.jobs, job] : this.jobs.with(at, job);
    await records.put(job).catch(() => undefined);
  }
}

export const queue = new Queue();
