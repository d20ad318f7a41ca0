import { expect, it } from 'vitest';
import { TimeLeft } from './time-left.ts';

const planned = { features: 100, training: 40, total: 140 };
const report = (more: object) => ({ stage: 'Any words', done: 1, total: 4, unit: 'clips' as const, ...more });

it('counts the plan down, follows a slower stage, and never adds what is over', () => {
  const [time, head] = [new TimeLeft(planned, true), {}];
  expect([
    time.after(report({ secondsLeft: 5 }), 10),
    time.after(report({ secondsLeft: 200 }), 20),
    time.after(report({}), 220),
    time.after(report({ head }), 221),
    time.after(report({ head, secondsLeft: 12 }), 225),
    time.after(report({ secondsLeft: 2 }), 226),
    time.after(report({ head, done: 4 }), 237),
    time.after(report({ secondsLeft: 2 }), 238),
  ]).toEqual([130, 240, 40, 30, 12, 12, 0, 2]);
});

it('counts the matching of a task with no head once', () => {
  expect(new TimeLeft(planned, false).after(report({ secondsLeft: 20 }), 125)).toBe(20);
});
