import type { Page, Worker } from '@playwright/test';

/** Threads, which have addresses of their own, never answer. */
const isOwn = (worker: Worker) => worker.url().startsWith('blob:');

/** Chromium may go on listing a worker that was ended, which then never answers. */
const ended = new WeakSet<Worker>();

/** Runs in a worker. Work lets others in through an empty message after each report, and that is held back. */
function install({ stage, share }: { stage: string; share: number }) {
  const scope = globalThis as any;
  const [send, sendToThread] = [MessagePort.prototype.postMessage, scope.Worker.prototype.postMessage];
  const [waiting, held] = [[] as MessagePort[], Promise.withResolvers<undefined>()];
  let [now, isDue] = [performance.now(), false];
  // A clock that races makes every step report and every few steps save, the same way on any machine.
  performance.now = () => (now += 1000);
  MessagePort.prototype.postMessage = function (this: MessagePort, ...all: [any]) {
    const [message] = all;
    isDue ||= message?.stage?.startsWith(stage) && message.done >= share * message.total;
    if (!isDue || message !== null) return send.apply(this, all);
    waiting.push(this);
    held.resolve(undefined);
  };
  scope.Worker.prototype.postMessage = function (...all: unknown[]) {
    sendToThread.apply((scope.thread = this), all);
  };
  scope.held = held.promise;
  scope.release = () => {
    MessagePort.prototype.postMessage = send;
    for (const port of waiting) port.postMessage(null);
  };
}

/** Calls `start`, and stops its run once a stage has done some share of its work. So no test races a run. */
export async function hold(page: Page, stage: string, share: number, start: () => Promise<void>) {
  const workers = page.workers().filter((worker) => isOwn(worker) && !ended.has(worker));
  await Promise.allSettled(workers.map((worker) => worker.evaluate(install, { stage, share })));
  await start();
  const reached = (worker: Worker) => worker.evaluate(() => (globalThis as any).held).then(() => worker);
  const engine = await Promise.any(workers.map(reached));
  const untilReplaced = (end: Promise<unknown>) => {
    ended.add(engine);
    return Promise.all([page.waitForEvent('worker', isOwn), end]);
  };
  return {
    /** As a browser ends it, with no error. */
    close: () => untilReplaced(engine.evaluate(() => void setTimeout(close))),
    /** On one core there is none, and the worker itself ends. */
    killThread: () =>
      untilReplaced(
        engine.evaluate(() => {
          const { thread } = globalThis as any;
          setTimeout(() => (thread ? thread.terminate() : close()));
        }),
      ),
    throwError: (message: string) =>
      untilReplaced(engine.evaluate((text) => void setTimeout(() => reportError(new Error(text))), message)),
    release: () => engine.evaluate(() => (globalThis as any).release()),
  };
}
