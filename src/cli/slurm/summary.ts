/** What a submission did, for people and for programs. */
import { dirname } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { listSome, plural } from '../../base/format.ts';
import { print, printJson, printTable } from '../terminal.ts';
import type { Queued } from './client.ts';
import { fileOf } from './orders.ts';
import type { Action, Cancelled, Step } from './reconcile.ts';
import type { Work } from './steps.ts';
import { quoted, spans } from './words.ts';

export interface Sent extends Action<Work & Step> {
  /** The words of sbatch, where there is something to submit. */
  words?: string[];
  id?: string;
}

interface Submission {
  out: string;
  dryRun: boolean;
  sent: Sent[];
  cancelled: Cancelled[];
  others: Queued[];
}

export const logEnding = ({ kind }: Work, task: string) => (kind === 'extract' ? `${task}.log` : 'log');

const jobIds = (jobs: Queued[]) => [...new Set(jobs.map(({ id }) => id.split('_')[0]))];

function stateOf({ step, kept, fresh }: Sent) {
  if (fresh.length > 0) return 'submitted';
  if (kept.length > 0) return kept.some(({ state }) => state === 'running') ? 'running' : 'pending';
  return step.missing.length > 0 ? 'not needed' : 'finished';
}

function statusOf(sent: Sent): string {
  const { step, kept, fresh, id } = sent;
  const which = (tasks: number[]) =>
    step.kind === 'extract' ? `${spans(tasks.toSorted((a, b) => a - b))} of ${step.order.tasks} ` : '';
  const byState = groupBy(kept, ({ state, reason }) =>
    state === 'running' ? state : `${state} (${reason})`,
  );
  const parts = [
    ...(fresh.length > 0 ? [which(fresh) + (id ? `submitted as ${id}` : 'to be submitted')] : []),
    ...[...byState].map(
      ([state, jobs]) => `${which(jobs.map(({ task }) => task))}${state} as ${listSome(jobIds(jobs))}`,
    ),
  ];
  return parts.join('; ') || stateOf(sent);
}

export function printSubmission({ out, dryRun, sent, cancelled, others }: Submission, json?: boolean): void {
  if (json) {
    const jobs = sent.map((one) => {
      const { step, id, kept, fresh, words } = one;
      const { order } = step;
      return {
        step: step.kind,
        title: step.title,
        name: step.name,
        state: stateOf(one),
        id,
        ...(step.kind === 'extract' && { shards: order.tasks, submittedShards: fresh }),
        ...(step.kind === 'train' && { folder: order.runs[0].folder }),
        kept,
        log: fileOf(order, logEnding(step, '*')),
        command: words && ['sbatch', ...words],
      };
    });
    return printJson({ dryRun, out, jobs, cancelled, others });
  }

  for (const [why, jobs] of groupBy(cancelled, (job) => job.why))
    print(`${dryRun ? 'To be cancelled' : 'Cancelled'}, as ${why}: ${listSome(jobIds(jobs))}.`);
  printTable([
    ['Step', 'Of', 'State', 'Log'],
    ...sent.map((one) => [
      one.step.kind,
      one.step.title,
      statusOf(one),
      `${one.step.name}.${logEnding(one.step, '*')}`,
    ]),
  ]);
  const commands = sent.flatMap(({ words }) => (words ? ['sbatch', ...words].map(quoted).join(' ') : []));
  if (dryRun && commands.length > 0) print('', ...commands);
  if (others.length > 0) {
    const ids = jobIds(others);
    print(
      '',
      `Left alone: ${plural(ids.length, 'job')} of another recipe with this --out. To stop that: scancel ${ids.join(' ')}`,
    );
  }
  print('', `Results: ${out}`, `Logs: ${dirname(fileOf(sent[0].step.order, 'log'))}`);
  if (sent.every(({ kept, fresh }) => kept.length + fresh.length === 0)) print('Everything is finished.');
  else if (!dryRun)
    print('Run the same command again to see how far it is, and to send again whatever failed.');
}
