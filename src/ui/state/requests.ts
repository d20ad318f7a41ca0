import { proxy } from 'comlink';
import type { Job } from '../../base/job.ts';
import type { Result } from '../../engine/result.ts';
import { engine } from '../bridge/workers.ts';
import { fileFeed, type Item } from '../files/items.ts';
import type { PlannedRun } from '../services/engine.ts';
import { itemsIn, type RunRequest } from '../sources.ts';
import { rememberOrigin } from './origins.ts';

export type Planned = PlannedRun & { request: RunRequest };

/** Results for which storage had no room, by id. They last as long as this page. */
export const unstoredResults = new Map<string, Result>();

export const feedOf = (items: Item[]) => proxy(fileFeed(items));

export async function planRequest(request: RunRequest, job: Job): Promise<Planned> {
  const feed = feedOf(itemsIn(request));
  return { request, ...(await engine.call((service, link) => service.plan(request, feed, link), job)) };
}

/** Gives the result's id. If cancelled, it rejects only once the engine has saved its state. */
export async function runRequest(request: RunRequest, job: Job): Promise<string> {
  const feed = feedOf(itemsIn(request));
  const { id, modelHash, unstored } = await engine.call(
    (service, link) => service.run(request, feed, link),
    job,
  );
  if (unstored) unstoredResults.set(id, unstored);
  else unstoredResults.delete(id);
  await rememberOrigin(id, { ...request, modelHash });
  return id;
}
