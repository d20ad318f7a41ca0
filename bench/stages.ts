/** Follows the app through its progress bars, and says what each stage cost. */
import type { Page } from '@playwright/test';
import { groupBy, sum } from '../src/base/collections.ts';
import { browserProcesses, megabytes } from './measure.ts';

interface Span {
  start: number;
  duration: number;
}

declare global {
  interface Window {
    stageBegan(name: string): void;
    longTasks: Span[];
  }
}

const LOOK_EVERY_MS = 2000;

export function watchLongTasks(): void {
  window.longTasks = [];
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries())
      window.longTasks.push({ start: performance.timeOrigin + startTime, duration });
  }).observe({ type: 'longtask' });
}

function watchProgressBars(): void {
  let shown: string | null | undefined;
  new MutationObserver(() => {
    const name = document.querySelector('[role=progressbar]')?.ariaLabel;
    if (name && name !== shown) window.stageBegan(name);
    shown = name;
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['aria-label'] });
}

export async function watchStages(page: Page) {
  const peaks = { renderer: 0, browser: 0 };
  async function look() {
    const processes = await browserProcesses(page);
    for (const { type, peakBytes } of processes)
      if (type === 'renderer' || type === 'browser') peaks[type] = Math.max(peaks[type], peakBytes);
    return processes;
  }
  // Chromium sets the kernel's record of its peaks back now and then.
  const looking = setInterval(() => look().catch(() => clearInterval(looking)), LOOK_EVERY_MS).unref();

  async function mark(name: string) {
    const at = Date.now();
    const processes = await look();
    const cpuOf = (isPage: boolean) =>
      sum(processes.filter(({ type }) => (type === 'renderer') === isPage).map(({ cpuTime }) => cpuTime));
    return {
      name,
      at,
      pageCpu: cpuOf(true),
      otherCpu: cpuOf(false),
      pagePeak: peaks.renderer,
      browserPeak: peaks.browser,
    };
  }
  const marks: ReturnType<typeof mark>[] = [];
  const begin = (name: string) => void marks.push(mark(name));
  await page.exposeFunction('stageBegan', begin);
  await page.evaluate(watchLongTasks);
  await page.evaluate(watchProgressBars);

  return {
    /** For a stage that has no progress bar. */
    begin,
    /** A row for each stage so far. Peaks are those reached by its end. */
    async print(title: string): Promise<void> {
      clearInterval(looking);
      const all = await Promise.all([...marks.splice(0), mark('')]);
      const longTasks = await page.evaluate(() => window.longTasks);
      const spans = all.slice(1).map((to, index) => ({ from: all[index], to }));
      const rowOf = (name: string, own: typeof spans) => {
        const spent = (field: 'at' | 'pageCpu' | 'otherCpu') =>
          sum(own.map(({ from, to }) => to[field] - from[field]));
        const tasks = longTasks.filter(({ start }) =>
          own.some(({ from, to }) => start >= from.at && start < to.at),
        );
        const { pagePeak, browserPeak } = own[own.length - 1].to;
        return [
          name,
          ...[spent('at') / 1000, spent('pageCpu'), spent('otherCpu')].map((seconds) => seconds.toFixed(1)),
          tasks.length > 0 ? Math.round(Math.max(...tasks.map(({ duration }) => duration))) : '<50',
          ...[pagePeak, browserPeak].map(megabytes),
        ];
      };
      const rows = [
        [title, 'wall s', 'page CPU s', 'other CPU s', 'longest ms', 'page MB', 'browser MB'],
        ...[...groupBy(spans, ({ from }) => from.name)].map(([name, own]) => rowOf(`  ${name}`, own)),
        rowOf('  All', spans),
      ];
      const lines = rows.map(([name, ...cells]) =>
        [String(name).padEnd(36), ...cells.map((cell) => String(cell).padStart(12))].join(''),
      );
      console.log(lines.join('\n'));
    },
  };
}
