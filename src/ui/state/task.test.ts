import { expect, it } from 'vitest';
import { InputError } from '../../base/errors.ts';
import type { Job } from '../../base/job.ts';
import { Task } from './task.svelte.ts';

function begin(task: Task<string>) {
  let job!: Job;
  let settle!: { resolve: (value: string) => void; reject: (error: unknown) => void };
  const ended = task.start(
    (given) => new Promise((resolve, reject) => ((job = given), (settle = { resolve, reject }))),
  );
  return { job, ended, ...settle };
}

it('never lets an older answer, failure or progress replace a newer answer', async () => {
  const task = new Task<string>();
  const [first, second, third] = [begin(task), begin(task), begin(task)];
  third.resolve('new');
  expect(await third.ended).toBe('new');
  first.resolve('old');
  second.job.onProgress!({ stage: 'Late', done: 1, total: 2, unit: 'files' });
  second.reject(new InputError('old'));
  expect(await Promise.all([first.ended, second.ended])).toEqual([undefined, undefined]);
  expect(task.state).toEqual({ name: 'done', value: 'new' });
  expect([first, second, third].map(({ job }) => job.signal!.aborted)).toEqual([true, true, false]);
});

it('shows cancelled work until it has stopped', async () => {
  const task = new Task<string>();
  const work = begin(task);
  task.cancel();
  expect(task.state).toMatchObject({ name: 'working', cancelling: true });
  work.reject(work.job.signal!.reason);
  await work.ended;
  expect(task.failure?.kind).toBe('cancelled');
});

it('lets work follow in turn, whether or not the work before fails, until it is cancelled', async () => {
  const task = new Task<string>();
  const begun: string[] = [];
  const follow = (name: string) => task.follow(async () => (begun.push(name), name));
  const first = begin(task);
  const followers = [follow('a'), follow('b')];
  expect([first.job.signal!.aborted, begun]).toEqual([false, []]);
  first.reject(new InputError('bad'));
  expect(await Promise.all(followers)).toEqual(['a', 'b']);

  const second = begin(task);
  const waiting = follow('c');
  task.reset();
  expect(await follow('d')).toBe('d');
  second.resolve('late');
  expect([await waiting, task.value, begun]).toEqual([undefined, 'd', ['a', 'b', 'd']]);
});
