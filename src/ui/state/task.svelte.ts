import { untrack } from 'svelte';
import type { Job, Progress } from '../../base/job.ts';
import { failureOf, type Failure } from '../bridge/failure.ts';

export type TaskState<T> =
  | { name: 'idle' }
  | { name: 'working'; progress?: Progress; cancelling?: boolean }
  | { name: 'done'; value: T }
  | { name: 'failed'; failure: Failure };

/** Asynchronous work as a value to show. Starting again cancels the work before, whose answer is then dropped. */
export class Task<T> {
  state: TaskState<T> = $state.raw({ name: 'idle' });
  private controller?: AbortController;
  /** The end of the last work that was begun, or that waits. */
  private last: Promise<unknown> = Promise.resolve();
  private stops = 0;

  get value(): T | undefined {
    return this.state.name === 'done' ? this.state.value : undefined;
  }

  get failure(): Failure | undefined {
    return this.state.name === 'failed' ? this.state.failure : undefined;
  }

  get working(): boolean {
    return this.state.name === 'working';
  }

  /** Never rejects. Gives undefined if the work failed or was overtaken. */
  start(work: (job: Job) => Promise<T>): Promise<T | undefined> {
    this.state = { name: 'working' };
    return (this.last = this.refresh(work));
  }

  /** As {@link start}, but after the work that is under way, so that a second drop does not undo the first. */
  follow(work: (job: Job) => Promise<T>): Promise<T | undefined> {
    if (!this.working) return this.start(work);
    const { stops } = this;
    const turn = () => {
      if (this.stops !== stops) return undefined;
      this.state = { name: 'working' };
      return this.refresh(work);
    };
    return (this.last = this.last.then<T | undefined>(turn));
  }

  /** As {@link start}, but what is shown stays until there is progress or an answer. */
  async refresh(work: (job: Job) => Promise<T>): Promise<T | undefined> {
    this.controller?.abort();
    const controller = (this.controller = new AbortController());
    const { signal } = controller;
    const show = (state: TaskState<T>) => {
      if (this.controller === controller) this.state = state;
    };
    try {
      const onProgress = (progress: Progress) =>
        show({ name: 'working', progress, cancelling: signal.aborted });
      const value = await work({ signal, onProgress });
      show({ name: 'done', value });
      return this.controller === controller ? value : undefined;
    } catch (error) {
      show({ name: 'failed', failure: failureOf(error) });
      return undefined;
    }
  }

  /** Asks the work to stop, and goes on showing it until it has. */
  cancel(): void {
    this.stop();
    if (this.state.name === 'working') this.state = { ...this.state, cancelling: true };
  }

  reset(): void {
    this.stop();
    this.controller = undefined;
    this.state = { name: 'idle' };
  }

  /** Work that waits to follow is given up too. */
  private stop(): void {
    this.controller?.abort();
    if (untrack(() => this.working)) this.stops++;
  }
}
