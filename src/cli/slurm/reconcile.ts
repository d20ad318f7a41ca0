/** From what is missing and what Slurm holds, what to cancel and what to submit. Nothing else is remembered. */
import { groupBy } from '../../base/collections.ts';
import type { Queued } from './client.ts';
import type { StepKind } from './options.ts';

export interface Step {
  kind: StepKind;
  /** Ends in a hash of all that decides its work, so a job of this name does this work. */
  name: string;
  /** The start of the names of other work that writes the same files. */
  rivals: string;
  /** The tasks that are not finished, from 1. A step that is no array has one. */
  missing: number[];
  /** The names of the steps that it waits for. */
  after: string[];
}

export interface Action<Own extends Step> {
  step: Own;
  /** Its jobs that stay in the queue. */
  kept: Queued[];
  /** The tasks to submit. */
  fresh: number[];
  /** Other versions' jobs, whose end those wait for. */
  behind: Queued[];
}

export interface Cancelled extends Queued {
  why: string;
}

/** `steps` come after those that they wait for. `queue` has the jobs of their output folder alone. */
export function reconcile<Own extends Step>(steps: readonly Own[], queue: readonly Queued[]) {
  const cancelled = new Map<Queued, Cancelled>();
  const cancel = (jobs: readonly Queued[], why: string) =>
    jobs.forEach((job) => cancelled.has(job) || cancelled.set(job, { ...job, why }));
  const alive = (jobs: readonly Queued[] = []) => jobs.filter((job) => !cancelled.has(job));
  const inState = (jobs: readonly Queued[], wanted: Queued['state']) =>
    jobs.filter(({ state }) => state === wanted);

  cancel(inState(queue, 'stuck'), 'what it waited for has failed');
  const byName = groupBy(queue, ({ name }) => name);
  const names = new Set(steps.map(({ name }) => name));
  const foreign = queue.filter(({ name }) => !names.has(name));
  /** Training that has begun extracts for itself whatever is still missing. */
  const isAwaited = ({ name }: Step) =>
    steps.some(
      (other) =>
        other.after.includes(name) &&
        other.missing.length > 0 &&
        inState(byName.get(other.name) ?? [], 'running').length === 0,
    );

  const renewed = new Set<string>();
  const actions = steps.map((step): Action<Own> => {
    const own = byName.get(step.name) ?? [];
    const rivals = foreign.filter(({ name }) => name.startsWith(step.rivals));
    if (step.kind !== 'extract') cancel(rivals, 'it would write over this recipe’s files');
    if (step.after.some((name) => renewed.has(name)))
      cancel(step.kind === 'compare' ? own : inState(own, 'pending'), 'it must wait for new jobs');

    const kept = alive(own).filter(({ task }) => step.missing.includes(task));
    const wanted = step.kind !== 'extract' || isAwaited(step) ? step.missing : [];
    const fresh = wanted.filter((task) => !kept.some((job) => job.task === task));
    if (fresh.length > 0) renewed.add(step.name);
    return { step, kept, fresh, behind: alive(rivals) };
  });
  return { actions, cancelled: [...cancelled.values()], others: alive(foreign) };
}
