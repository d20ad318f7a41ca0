/** Many tasks' results taken together: Phase 1's averages, and Phase 2's relative scores. */
import { groupBy, mean } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import type { Store } from '../../store/store.ts';
import { listedTask } from '../../tasks/dynamic/catalogue.ts';
import { baselineOf, isNaRate, publishedRows, type Leaderboard } from '../../tasks/dynamic/leaderboard.ts';
import { metricNamed, TASK_METRICS } from '../../tasks/dynamic/metrics.ts';
import { relativeScore, scaleByNaRate } from '../../tasks/dynamic/relative.ts';
import { listSummaries, loadAnyResult } from '../results.ts';
import {
  countOutcomes,
  DYNAMIC_SUPERB,
  isInstructionResult,
  plantedRight,
  type InstructionDetails,
  type InstructionResult,
} from './details.ts';

const OTHER_TASKS = 'Other tasks';
export const ALL_TASKS = 'All tasks';

/** A result without its rows. */
export function standingOf(result: InstructionResult) {
  const { id, system, data, hashes, metrics, chance, notes, details } = result;
  const { metric, seen, version, sampleOf, judge, rows }: InstructionDetails = details;
  return {
    id,
    task: data.name,
    system: { name: system.name, hash: hashes.system },
    metric,
    metrics,
    chance,
    seen,
    version,
    sampleOf,
    rows: rows.length,
    outcomes: countOutcomes(rows),
    judge: judge && { name: judge.name, right: plantedRight(judge.planted), planted: judge.planted.length },
    notes,
  };
}
export type TaskStanding = ReturnType<typeof standingOf>;

/** Newest first. */
export async function storedStandings(store: Store): Promise<TaskStanding[]> {
  const standings: TaskStanding[] = [];
  for (const { id, task } of (await listSummaries(store)).summaries) {
    const result = task.id === DYNAMIC_SUPERB && (await loadAnyResult(store, id));
    if (result && isInstructionResult(result)) standings.push(standingOf(result));
  }
  return standings;
}

/** For each system, one result of each task, by name: a whole run before a sample, and otherwise the first given. */
export function bySystem(standings: readonly TaskStanding[]): TaskStanding[][] {
  return Array.from(groupBy(standings, ({ system }) => system.hash).values(), (own) =>
    Array.from(
      groupBy(own, ({ task }) => task).values(),
      (runs) => runs.find((run) => !run.sampleOf) ?? runs[0],
    ).sort((a, b) => compareText(a.task, b.task)),
  );
}

export interface Mean {
  /** Null over no task. */
  value: number | null;
  tasks: number;
}

function meanOf(values: readonly (number | null | undefined)[]): Mean {
  const known = values.filter((value) => typeof value === 'number');
  return { value: known.length > 0 ? mean(known) : null, tasks: known.length };
}

const meanMetric = (tasks: readonly TaskStanding[], id: string) =>
  meanOf(tasks.map(({ metrics }) => metrics[id]?.value));

/** Of exact-match accuracy. Each task counts once, whatever its size. */
export function phaseOneAverages(standings: readonly TaskStanding[]) {
  const tasks = standings.filter(({ metric }) => metric === 'accuracy');
  const seenAndNot = (some: TaskStanding[], id: string) => ({
    seenTasks: meanMetric(
      some.filter(({ seen }) => seen),
      id,
    ),
    unseenTasks: meanMetric(
      some.filter(({ seen }) => !seen),
      id,
    ),
  });
  const groups = [
    ...groupBy(tasks, ({ task }) => {
      const listed = listedTask(task);
      return listed?.phase === 1 ? listed.group : OTHER_TASKS;
    }),
  ].sort(([a], [b]) => Number(a === OTHER_TASKS) - Number(b === OTHER_TASKS) || compareText(a, b));
  if (groups.length > 1) groups.push([ALL_TASKS, tasks]);
  return {
    dimensions: groups.map(([dimension, own]) => ({
      dimension,
      accuracy: meanMetric(own, 'accuracy'),
      ...seenAndNot(own, 'accuracy'),
      untrimmed: meanMetric(own, 'accuracy_untrimmed'),
      random: meanOf(own.map(({ chance }) => chance)),
      outOfOption: meanMetric(own, 'out_of_option'),
    })),
    instructions: (['seen', 'unseen'] as const)
      .filter((kind) => meanMetric(tasks, `${kind}_instructions`).tasks > 0)
      .map((kind) => ({ kind, ...seenAndNot(tasks, `${kind}_instructions`) })),
  };
}

/** The table's scores in a result's own metric, scaled by their N/A rates as ours is. */
export function publishedFor({ task, metric }: TaskStanding, board: Leaderboard | undefined) {
  const rows = publishedRows(board, task);
  const own = rows.filter((row) => metricNamed(row.metric) === metric);
  if (own.length === 0) return undefined;
  const { type, lowerIsBetter } = TASK_METRICS[metric];
  const naRates = type === 'regression' ? rows.find((row) => isNaRate(row.metric))?.scores : undefined;
  return {
    domains: [
      ...new Set(
        own.map(
          ({ taxonomy }) =>
            taxonomy
              .split(/\s*\/\s*/)
              .slice(0, 2)
              .join(' / ') || OTHER_TASKS,
        ),
      ),
    ],
    scores: own[0].scores.map((score, at) =>
      score === null ? null : scaleByNaRate(score, naRates?.[at] ?? 0, lowerIsBetter),
    ),
  };
}

/** The mean improvement over Whisper-LLaMA in each domain: ours, and each published model's on the same tasks. */
export function relativeScores(standings: readonly TaskStanding[], board: Leaderboard | undefined) {
  const baselineAt = board ? baselineOf(board) : -1;
  const leftOut: { task: string; reason: string }[] = [];
  if (!board || baselineAt < 0) return { domains: [], leftOut };
  const entries = standings.flatMap((standing) => {
    const { task, metric, metrics, judge } = standing;
    const leave = (reason: string) => (leftOut.push({ task, reason }), []);
    const published = publishedFor(standing, board);
    const [{ value, lowerIsBetter }] = Object.values(metrics);
    if (!published) return leave('not in the table with this metric');
    if (metric === 'accuracy' && !judge) return leave('not judged');
    if (Math.abs(value) === Number.MAX_VALUE) return leave('no score');
    const relative = (score: number | null) =>
      relativeScore(score, published.scores[baselineAt], lowerIsBetter);
    if (relative(value) === null) return leave('the baseline scores 0 or has no score');
    return published.domains.map((domain) => ({
      domain,
      own: relative(value),
      others: published.scores.map(relative),
    }));
  });
  const domains = Array.from(
    groupBy(entries, ({ domain }) => domain),
    ([domain, own]) => ({
      domain,
      relative: meanOf(own.map((entry) => entry.own)),
      published: board.models.map((_, at) => meanOf(own.map(({ others }) => others[at]))),
    }),
  );
  return { domains: domains.sort((a, b) => compareText(a.domain, b.domain)), leftOut };
}
