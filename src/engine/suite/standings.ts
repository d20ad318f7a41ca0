/** Results side by side: one for each upstream and variant of a task, with the overall scores that they add up to. */
import { groupBy } from '../../base/collections.ts';
import { compareText, naturalOrder } from '../../base/files.ts';
import { slt2022Score, superbScore, type OverallScore, type Scores } from '../../tasks/overall.ts';
import { TASKS } from '../../tasks/registry.ts';
import { xtremeAverage, type XtremeAverage } from '../../tasks/xtreme-s.ts';
import { hasTestScores, isComparable, upstreamKey, type ProbeSummary } from '../summary.ts';
import { tuningInFull } from '../tuning/describe.ts';
import { seedsOf, variantOf } from './variants.ts';

export interface Standing<Result extends ProbeSummary = ProbeSummary> {
  /** The same for all results of one upstream that is frozen, or is fine-tuned in one way, and for no others. */
  key: string;
  name: string;
  /** How the upstream was trained, in words. Absent if it was frozen. */
  tuning?: string;
  parameters: number;
  gmacs: number | null;
  /** One for each task and variant that was run, by {@link CHOICE_RULE}. A task's first counts in `scores`. */
  results: Result[];
  /** For each of `results`, by its id: it and the same run under other seeds. */
  seeds: Record<string, Result[]>;
  /** On test alone: a task whose test clips have no labels is absent. */
  scores: Scores;
  superb: OverallScore;
  slt2022: OverallScore;
  xtreme: XtremeAverage;
  /** Whether it has scores on SUPERB's tasks, and all of those may be compared with published figures. */
  comparable: boolean;
}

export const CHOICE_RULE =
  'Of several results for one upstream and task, one that is comparable with published figures is taken first, then one with test labels, then official before quick, then the newest. Scores play no part in the choice. A result with other options has its own column, and a fine-tuned upstream its own row.';

const PREFERENCES = [isComparable, hasTestScores, ({ recipe }: ProbeSummary) => recipe.preset === 'official'];

function byPreference(a: ProbeSummary, b: ProbeSummary): number {
  const telling = PREFERENCES.find((holds) => holds(a) !== holds(b));
  if (telling) return telling(a) ? -1 : 1;
  return compareText(b.createdAt, a.createdAt) || compareText(a.id, b.id);
}

/** Of one upstream's results, by {@link CHOICE_RULE}, in the order of the tasks. A task's default variant leads. */
function resultPerVariant<Result extends ProbeSummary>(results: readonly Result[]): Result[] {
  const byTask = groupBy(results.toSorted(byPreference), ({ task }) => task.id);
  return TASKS.flatMap(({ id }) =>
    [...groupBy(byTask.get(id) ?? [], variantOf)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, [preferred]]) => preferred),
  );
}

export function resultPerTask<Result extends ProbeSummary>(results: readonly Result[]): Result[] {
  return [...groupBy(resultPerVariant(results), ({ task }) => task.id).values()].map(([first]) => first);
}

/** The key of the standing that a result belongs to. */
function standingKey({ upstream, recipe }: Pick<ProbeSummary, 'upstream' | 'recipe'>): string {
  return [upstreamKey(upstream), recipe.tuning ? tuningInFull(recipe.tuning) : []].flat().join(' ');
}

function standingOf<Result extends ProbeSummary>(key: string, all: Result[]): Standing<Result> {
  const results = resultPerVariant(all);
  const seeds = Object.fromEntries(results.map((result) => [result.id, seedsOf(result, all)]));
  const scored = resultPerTask(results).filter(hasTestScores);
  const scores: Scores = Object.fromEntries(
    scored.map(({ task, metrics }) => [
      task.id,
      Object.fromEntries(Object.entries(metrics).map(([id, { value }]) => [id, value])),
    ]),
  );
  const superb = superbScore(scores);
  const counted = scored.filter(({ task }) => task.id in superb.points);
  const [{ upstream, recipe }] = all;
  const { name, parameters, gmacs } = upstream;
  const tuning = recipe.tuning && tuningInFull(recipe.tuning);
  return {
    key,
    name: tuning === undefined ? name : `${name}, fine-tuned (${tuning})`,
    tuning,
    parameters,
    gmacs,
    results,
    seeds,
    scores,
    superb,
    slt2022: slt2022Score(scores),
    xtreme: xtremeAverage(
      Object.fromEntries(
        scored.map(({ id, task }) => [
          task.id,
          seeds[id].map(({ recipe, metrics }) => ({ seed: recipe.seed, metrics })),
        ]),
      ),
    ),
    comparable: counted.length > 0 && counted.every(isComparable),
  };
}

/** The highest `superb_s` first, and then those that have none, by name. */
export function standings<Result extends ProbeSummary>(results: readonly Result[]): Standing<Result>[] {
  const groups = groupBy(results.toSorted(byPreference), standingKey);
  const rank = ({ superb }: Standing) => superb.score ?? -Number.MAX_VALUE;
  return [...groups]
    .map(([key, own]) => standingOf(key, own))
    .sort((a, b) => rank(b) - rank(a) || naturalOrder(a.name, b.name));
}
