import { expect, test } from 'vitest';
import type { Queued } from './client.ts';
import { optionsFor, sbatchOption } from './options.ts';
import { reconcile, type Step } from './reconcile.ts';
import { spans } from './words.ts';

/** Jobs are written as `name[.task]:state`. Gives what is submitted and what is cancelled. */
function outcome(missing: Partial<Record<string, number[]>>, queue: string) {
  const steps = (
    [
      ['extract', 'extract-m-1', 'extract-m-', []],
      ['train', 'train-a', 'train-a', ['extract-m-1']],
      ['train', 'train-b', 'train-b', ['extract-m-1']],
      ['compare', 'compare-1', 'compare-', ['train-a', 'train-b']],
    ] as const
  ).map(([kind, name, rivals, after]): Step => ({
    kind,
    name,
    rivals,
    after: [...after],
    missing: missing[name] ?? [1],
  }));
  const jobs = (queue.match(/\S+/g) ?? []).map((text) => {
    const [id, state] = text.split(':');
    const [name, task = 1] = id.split('.');
    return { id, name, task: Number(task), state, reason: '' } as Queued;
  });
  const { actions, cancelled } = reconcile(steps, jobs);
  const submitted = actions.flatMap(({ step, fresh, behind }) =>
    fresh.length > 0 ? [`${step.name}.${spans(fresh)}`, ...behind.map(({ id }) => id)].join('<') : [],
  );
  return [submitted.join(' '), cancelled.map(({ id }) => id).join(' ')];
}

const WAITING = 'train-a:pending train-b:pending compare-1:pending';
const REST = 'train-a.1 train-b.1 compare-1.1';

// prettier-ignore
test.each([
  ['a first submission', { 'extract-m-1': [1, 2, 3] }, '', `extract-m-1.1-3 ${REST}`, ''],
  ['all is in hand', { 'extract-m-1': [2, 3] }, `extract-m-1.2:running extract-m-1.3:pending ${WAITING}`, '', ''],
  ['tasks were lost', { 'extract-m-1': [1, 2, 3, 4] }, `extract-m-1.2:running ${WAITING}`, `extract-m-1.1,3-4 ${REST}`, 'train-a train-b compare-1'],
  ['a run is stuck', { 'extract-m-1': [] }, 'train-a:stuck train-b:pending compare-1:pending', 'train-a.1 compare-1.1', 'train-a compare-1'],
  ['a run failed', { 'extract-m-1': [], 'train-b': [] }, 'compare-1:running', 'train-a.1 compare-1.1', 'compare-1'],
  ['features went while it trains', { 'train-b': [] }, 'train-a:running compare-1:pending', '', ''],
  ['features went afterwards', { 'train-a': [], 'train-b': [], 'compare-1': [] }, '', '', ''],
  ['the grid was edited', {}, 'extract-m-0.1:running extract-n-0.1:running train-a:running train-c:pending compare-0:pending', 'extract-m-1.1<extract-m-0.1 train-b.1 compare-1.1', 'compare-0'],
])('%s', (_, missing, queue, submitted, cancelled) => {
  expect(outcome(missing, queue)).toEqual([submitted, cancelled]);
});

test('options reach the steps that they are for, and a dependency joins the user’s', () => {
  const flags = { gpus: '1', sbatch: ['--dependency=afterok:5'], sbatchTrain: ['--time=9'], time: '1' };
  expect(optionsFor('train', flags, 'afterok:7').join(' ')).toMatch(
    /--time=1 --gpus=1 .*--time=9 --dependency=afterok:5,afterok:7$/,
  );
  expect(optionsFor('compare', flags).join(' ')).toMatch(/--time=1 --dependency=afterok:5$/);
  for (const text of ['-A', '--qos long', 'script.sh', '--array=1-2', '--output=x'])
    expect(() => sbatchOption(text)).toThrow();
});
