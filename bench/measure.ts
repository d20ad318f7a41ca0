import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Page } from '@playwright/test';
import { defined, range } from '../src/base/collections.ts';
import type { Contestants } from './page/main.ts';
import { PAGE_PORT } from './settings.ts';

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Each side's median seconds. They take turns, so that a slow spell of the machine falls on all of them. */
export async function race(rounds: number, ...sides: (() => Promise<number>)[]): Promise<number[]> {
  const seconds = sides.map((): number[] => []);
  for (const round of range(rounds + 1)) {
    for (const [index, side] of sides.entries()) {
      // Threads that wait for work keep spinning for a moment.
      await sleep(150);
      const taken = await side();
      if (round > 0) seconds[index].push(taken);
    }
  }
  return seconds.map(median);
}

export function printRatio(
  what: string,
  seconds: number,
  peer: string,
  peerSeconds: number,
  target?: number,
): void {
  const times = `${seconds.toPrecision(3)} s against ${peerSeconds.toPrecision(3)} s`;
  console.log(
    `${what}: ${(peerSeconds / seconds).toFixed(2)}× ${peer} (${times}${target ? `; target ${target}×` : ''})`,
  );
}

/** One side of a race: a worker in a page of its own. `folder` is handed to it as a user's files would be. */
export async function contestant<Name extends keyof Contestants>(
  context: BrowserContext,
  name: Name,
  folder?: string,
) {
  const page = await context.newPage();
  await page.goto(`http://localhost:${PAGE_PORT}/#${name}`);
  if (folder) await page.locator('input').setInputFiles(folder);
  type Methods = Contestants[Name];
  return {
    page,
    call: <Method extends keyof Methods>(method: Method, ...values: unknown[]) =>
      page.evaluate(([name, ...rest]) => window.call(String(name), rest), [method, ...values]) as Promise<
        Methods[Method] extends (...all: never[]) => infer Answer ? Awaited<Answer> : never
      >,
  };
}

export const megabytes = (bytes: number) => Math.round(bytes / 1e6);

interface Memory {
  bytes: number;
  peakBytes: number;
}

/** The browser's processes, with their CPU seconds so far and their resident memory, now and at its peak. Linux only. */
export async function browserProcesses(page: Page): Promise<(Memory & { type: string; cpuTime: number })[]> {
  const session = await defined(page.context().browser()).newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo.map(({ id, type, cpuTime }) => {
    const status = readFileSync(`/proc/${id}/status`, 'utf8');
    const field = (name: string) => 1024 * Number(new RegExp(`${name}:\\s+(\\d+)`).exec(status)?.[1]);
    return { type, cpuTime, bytes: field('VmRSS'), peakBytes: field('VmHWM') };
  });
}

/** Of the browser's largest page process, with its workers. */
export async function pageMemory(page: Page): Promise<Memory> {
  return (await browserProcesses(page))
    .filter(({ type }) => type === 'renderer')
    .reduce((largest, other) => (other.peakBytes > largest.peakBytes ? other : largest));
}
