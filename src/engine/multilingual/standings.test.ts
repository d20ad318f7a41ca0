import { render } from 'svelte/server';
import { expect, test } from 'vitest';
import MlSuperbStandings from '../../report/standings/MlSuperbStandings.svelte';
import { mlSuperbStandings, RUNS } from './standings.ts';

/** Error rates are `cer`, but for the three English runs, and accuracies are `accuracy`. */
function standing(key: string, cer: number, accuracy: number, runs = RUNS): any {
  const result = (id: string, values: Record<string, number>, run?: string) => ({
    id: `${id} ${run}`,
    task: { id },
    recipe: { options: { size: '1h', run } },
    metrics: Object.fromEntries(Object.entries(values).map(([metric, value]) => [metric, { value }])),
    hashes: { testSet: id },
    deviations: [],
  });
  const results = [
    ...runs.map((run) => result('ml-mono', { cer: run.startsWith('eng') ? cer - 9 : cer }, run)),
    result('ml-asr', { cer, cer_few_shot: cer }),
    result('ml-lid', { accuracy }),
    result('ml-joint', { cer, cer_few_shot: cer, accuracy }),
  ];
  return { key, name: key, results, seeds: Object.fromEntries(results.map((one) => [one.id, [one]])) };
}

test('SUPERB_s lies between FBANK and the best of each metric, and needs every run', () => {
  const all = [
    standing('fbank', 60, 10),
    standing('a', 40, 50),
    standing('b', 50, 90),
    standing('c', 55, 20, ['rus']),
  ];
  const {
    version1: [table, ...others],
  } = mlSuperbStandings(all);
  expect([table.size, others, table.uneven]).toEqual(['1h', [], false]);
  const scores = table.entries.map(({ name, overall }) => [name, overall.score?.toFixed(1)]);
  // For a: (1 + 1 + 1/2 + 5/6) / 4. For b: (1/2 + 1/2 + 1 + 2/3) / 4.
  expect(scores).toEqual([
    ['a', '833.3'],
    ['b', '666.7'],
    ['fbank', '0.0'],
    ['c', undefined],
  ]);
  expect(table.anchors[0]).toEqual({ task: 'ml-mono', metric: 'cer', fbank: 59, best: 39, bestName: 'a' });
  const { body } = render(MlSuperbStandings, { props: { standings: all } });
  for (const text of ['833.3', '1 of 13 runs', 'Anchors of SUPERB_s']) expect(body).toContain(text);
});

test('without FBANK there are no anchors, and so no SUPERB_s', () => {
  const [{ anchors, entries }] = mlSuperbStandings([standing('a', 40, 50)]).version1;
  expect([anchors, entries[0].overall.score]).toEqual([[], undefined]);
});

test('a score is the mean over its seeds', () => {
  const [first, second] = [standing('a', 40, 50), standing('a', 44, 60)];
  for (const result of second.results) first.seeds[result.id].push(result);
  const [{ scores }] = mlSuperbStandings([first]).version1[0].entries;
  expect([scores['ml-mono']!.cer, scores['ml-lid']!.accuracy]).toEqual([41, 55]);
});
