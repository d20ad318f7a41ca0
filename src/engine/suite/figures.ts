/** A standing's scores as means over seeds: by task, by group of languages and by language. */
import { defined, groupBy, mean } from '../../base/collections.ts';
import { VCC_TARGETS } from '../../datasets/layouts/vcc2020.ts';
import { spreadOf } from '../../metrics/spread.ts';
import { findTask } from '../../tasks/registry.ts';
import type { Task } from '../../tasks/task.ts';
import type { Measure } from '../result.ts';
import { hasTestScores, isComparable, type ProbeSummary } from '../summary.ts';
import type { Standing } from './standings.ts';
import { variantOf } from './variants.ts';

/** The deviation is over seeds, where there are several. */
export interface Figure {
  value: number;
  deviation?: number;
}

export interface TaskFigures extends Measure {
  task: string;
  family: Task['family'];
  variant: string;
  /** Of the result that stands for the others. */
  id: string;
  metric: string;
  seeds: number[];
  comparable: boolean;
  /** Absent where the test clips have no labels. */
  score?: Figure;
  groups: (Figure & { name: string })[];
  languages: (Figure & { name: string })[];
}

const figureOf = (values: number[]): Figure => ({
  value: mean(values),
  deviation: spreadOf(values)?.deviation,
});

/** In the metric, where the result has it by language. */
function languagesOf({ breakdowns = [] }: ProbeSummary, metric: string) {
  const rows =
    breakdowns.find(({ by, measures }) => /^(source )?language$/i.test(by) && metric in measures)?.rows ?? [];
  return rows.flatMap(({ name, group, scores: { [metric]: value } }) =>
    typeof value === 'number' ? [{ name, group, value }] : [],
  );
}

/** Each language counts the same. */
function groupsOf(languages: ReturnType<typeof languagesOf>) {
  return [...groupBy(languages, ({ group }) => group)].flatMap(([name, members]) =>
    name === undefined ? [] : [{ name, value: mean(members.map(({ value }) => value)) }],
  );
}

function overSeeds(runs: { name: string; value: number }[][]) {
  return [...groupBy(runs.flat(), ({ name }) => name)].map(([name, own]) => ({
    name,
    ...figureOf(own.map(({ value }) => value)),
  }));
}

/** SUPERB-SG's figure for voice conversion, once VCC2020's four targets have been run in one way. */
function overTargets(results: ProbeSummary[], figures: TaskFigures[]): TaskFigures[] {
  const places = VCC_TARGETS.map((target) =>
    results.findIndex(
      ({ task, recipe }) =>
        task.id === 'vc' && (recipe.options?.target ?? VCC_TARGETS[0]).toUpperCase() === target,
    ),
  );
  if (places.includes(-1)) return [];
  const ways = places
    .map((at) => results[at])
    .map(({ data, recipe: { preset, steps, width, lr, shares } }) =>
      JSON.stringify([data.description, preset, steps, width, lr, shares]),
    );
  if (new Set(ways).size > 1) return [];
  const value = mean(places.map((at) => defined(figures[at].score).value));
  return [{ ...figures[places[0]], variant: 'mean of four targets', score: { value } }];
}

/** One for each of its results, in the first metric, and then any means of several. */
export function taskFigures({ results, seeds }: Standing): TaskFigures[] {
  const figures = results.map((result): TaskFigures => {
    const [[metric, { name, unit, lowerIsBetter }]] = Object.entries(result.metrics);
    const runs = hasTestScores(result) ? seeds[result.id] : [];
    const languages = runs.map((run) => languagesOf(run, metric));
    return {
      task: result.task.id,
      family: findTask(result.task.id).family,
      variant: variantOf(result),
      id: result.id,
      metric: metric.replace(/^dev_/, ''),
      name,
      unit,
      lowerIsBetter,
      seeds: runs.map(({ recipe }) => recipe.seed),
      comparable: runs.length > 0 && runs.every(isComparable),
      score: runs.length > 0 ? figureOf(runs.map(({ metrics }) => metrics[metric].value)) : undefined,
      groups: overSeeds(languages.map(groupsOf)),
      languages: overSeeds(languages),
    };
  });
  return [...figures, ...overTargets(results, figures)];
}
