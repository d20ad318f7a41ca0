import type { Job } from '../../../base/job.ts';
import type { Fault } from '../../../engine/recipes/faults.ts';
import type { Cell } from '../../../engine/recipes/file.ts';
import { checkInStages } from '../../../engine/recipes/stages.ts';
import { engine } from '../../bridge/workers.ts';
import type { PlannedRun } from '../../services/engine.ts';
import { itemsIn, type RunRequest } from '../../sources.ts';
import { feedOf } from '../../state/requests.ts';

export interface ValidRun {
  cell: Cell;
  request: RunRequest;
  /** In the queue. */
  key: string;
  seconds: number;
  smoke?: string;
}

export function validateAll(all: Pick<ValidRun, 'cell' | 'request'>[], { signal, onProgress }: Job) {
  const jobFor = (what: string, at: number): Job => {
    const stage = all.length > 1 ? `${what} ${at + 1} of ${all.length}` : what;
    onProgress?.({ stage, done: 0, total: 0, unit: 'steps' });
    return { signal, onProgress: (progress) => onProgress?.({ ...progress, stage }) };
  };
  return checkInStages(all, {
    async check({ cell, request }, at): Promise<ValidRun | Fault[]> {
      const feed = feedOf(itemsIn(request));
      const outcome = await engine.call<PlannedRun | Fault[]>(
        (service, link) => service.check(request, feed, link),
        jobFor('Checking run', at),
      );
      if (Array.isArray(outcome)) return outcome;
      return { cell, request, key: outcome.key, seconds: outcome.plan.seconds.total };
    },
    smoke({ request }: ValidRun, at) {
      const feed = feedOf(itemsIn(request));
      return engine.call<string | Fault[]>(
        (service, link) => service.smoke(request, feed, link),
        jobFor('Smoke run', at),
      );
    },
  });
}
