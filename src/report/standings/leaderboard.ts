/** The user's results beside published ones. */
import { mean } from '../../base/collections.ts';
import type { Standing } from '../../engine/suite/standings.ts';
import { isComparable } from '../../engine/summary.ts';
import { slt2022Score, superbScore } from '../../tasks/overall.ts';
import { PUBLISHED } from '../../tasks/published.ts';
import { isErrorRate, publishedTable } from '../../tasks/published-tables.ts';
import { shortTaskName, TASKS } from '../../tasks/registry.ts';
import { xtremeAverage } from '../../tasks/xtreme-s.ts';

const SHORT_NAMES: Partial<Record<string, string>> = {
  accuracy: 'Acc',
  precision_at_1: 'P@1',
  wer_lm: 'WER with LM',
  si_sdri: 'SI-SDRi (dB)',
  map: 'mAP',
  slot_type_f1: 'F1',
  slot_value_cer: 'CER',
};

/** Of a metric. */
export const shortName = (id: string) => SHORT_NAMES[id] ?? id.toUpperCase();

export interface Column {
  task: string;
  metric: string;
  lowerIsBetter: boolean;
}

/** The metrics that a task's figures are published in, if it has any. */
export function publishedColumns(task: string): Column[] {
  const metrics = Object.keys(publishedTable(task)?.rows[0].scores ?? {});
  return metrics.map((metric) => ({ task, metric, lowerIsBetter: isErrorRate(metric) }));
}

/** SUPERB's metrics that count towards the overall score. */
export const SUPERB_COLUMNS = TASKS.filter(({ family }) => family === 'SUPERB').flatMap(({ id }) =>
  publishedColumns(id).filter(({ metric }) => metric !== 'wer_lm'),
);

export interface Entry extends Standing {
  published?: true;
}

const PUBLISHED_ENTRIES: Entry[] = PUBLISHED.map(({ model, parameters, macs, scores }) => ({
  key: `published ${model}`,
  name: model,
  parameters,
  gmacs: macs === undefined ? null : macs / 1e9,
  results: [],
  seeds: {},
  scores,
  superb: superbScore(scores),
  slt2022: slt2022Score(scores),
  xtreme: xtremeAverage({}),
  comparable: true,
  published: true,
}));

/** Only an upstream with all ten tasks, each comparable, has a place among the published ones. */
export function rank(own: readonly Standing[]): { unranked: Entry[]; ranked: Entry[] } {
  const ranks = ({ comparable, superb }: Standing) => comparable && superb.score !== undefined;
  const ranked = [...own.filter(ranks), ...PUBLISHED_ENTRIES].sort(
    (a, b) => Number(b.superb.score) - Number(a.superb.score),
  );
  return { unranked: own.filter((standing) => !ranks(standing)), ranked };
}

/**
 * One number for each upstream, to set against its cost: the SLT 2022 score if all have it, and otherwise the mean
 * points over the tasks that all have, which is `superb_s` when those are all ten.
 */
export function commonScores(own: readonly Standing[]) {
  const scored = own.filter(({ superb }) => Object.keys(superb.points).length > 0);
  const overall =
    scored.length > 0 && scored.every(({ slt2022 }) => slt2022.score !== undefined) ? 'slt2022' : 'superb';
  const tasks = Object.keys(scored.at(0)?.[overall].points ?? {}).filter((task) =>
    scored.every((one) => task in one[overall].points),
  );
  if (tasks.length === 0) return undefined;
  const comparable = scored.every(({ results }) =>
    results.filter(({ task }) => tasks.includes(task.id)).every(isComparable),
  );
  const entries = [...scored, ...(comparable ? PUBLISHED_ENTRIES : [])]
    .map((entry: Entry) => ({
      ...entry,
      score: mean(tasks.map((task) => entry[overall].points[task])),
    }))
    .filter(({ score }) => Number.isFinite(score));
  const whole = scored.every((one) => one[overall].score !== undefined);
  const name = !whole
    ? `Mean points on ${tasks.map(shortTaskName).join(', ')}`
    : overall === 'superb'
      ? 'SUPERB score'
      : 'SLT 2022 score';
  return { name, comparable, entries };
}
