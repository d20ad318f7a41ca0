/** A row of a table: one model, with its runs under each seed. */
import { groupBy, mean } from '../../base/collections.ts';
import { naturalOrder } from '../../base/files.ts';
import type { Interval } from '../../metrics/interval.ts';
import { spreadOf, type Spread } from '../../metrics/spread.ts';
import { publishedTable } from '../../tasks/published-tables.ts';
import type { Source } from '../../tasks/published.ts';
import type { Measure } from '../result.ts';
import { headline, isProbe, modelNameOf, upstreamKey, type Summary } from '../summary.ts';

export interface Run {
  id: string;
  seed?: number;
  value: number;
  /** Whether it is on a split that every model of its table has, and so counts towards the rank. */
  counts: boolean;
}

export interface Entry {
  key: string;
  /** No other row of its table has it. */
  name: string;
  /** As the user named the checkpoint. */
  path?: string;
  source: 'measured' | 'imported' | 'example' | 'published';
  publishedIn?: Source;
  /** From 1. Equal scores share it. */
  rank?: number;
  /** The mean of the runs that count. */
  score: number;
  /** By metric id, in the same way. */
  scores: Partial<Record<string, number>>;
  /** 95%, where one run gives the score. */
  interval?: Interval;
  /** Over all its seeds, where it has several. */
  spread?: Spread;
  parameters?: number;
  gmacs?: number;
  /** Those that count come first, by seed. Empty for a published figure. */
  runs: Run[];
}

export const keyOf = (summary: Summary) =>
  isProbe(summary) ? upstreamKey(summary.upstream) : `${summary.hashes.system} ${summary.system.name}`;
export const seedOf = (summary: Summary) => (isProbe(summary) ? summary.recipe.seed : undefined);

function entryOf(own: Summary[], counted: ReadonlySet<Summary>, metrics: string[]): Entry {
  const [first] = own;
  const scored = own.filter((summary) => counted.has(summary));
  const scores = metrics.map((id) => [id, mean(scored.map((one) => one.metrics[id]?.value ?? NaN))] as const);
  const { interval } = headline(scored[0]);
  const runs = own
    .map((one) => ({ id: one.id, seed: seedOf(one), value: headline(one).value, counts: counted.has(one) }))
    .sort((a, b) => Number(b.counts) - Number(a.counts) || Number(a.seed) - Number(b.seed));
  return {
    key: keyOf(first),
    ...(isProbe(first)
      ? {
          name: modelNameOf(first),
          path: first.recipe.upstream,
          parameters: first.upstream.parameters,
          gmacs: first.upstream.gmacs ?? undefined,
        }
      : { name: first.system.name }),
    source: own.some(({ importedFrom }) => importedFrom)
      ? 'imported'
      : own.some(({ isExample }) => isExample)
        ? 'example'
        : 'measured',
    score: scores[0][1],
    scores: Object.fromEntries(scores.filter(([, value]) => Number.isFinite(value))),
    interval: scored.length === 1 && interval?.every(Number.isFinite) ? interval : undefined,
    spread: spreadOf(runs.map(({ value }) => value)),
    runs,
  };
}

/** One for each model's runs. Many checkpoints are called `model.safetensors`: those take their paths, or their hashes. */
export function entriesOf(models: Summary[][], counted: ReadonlySet<Summary>, metrics: string[]): Entry[] {
  const entries = models.map((own) => entryOf(own, counted, metrics));
  return [...groupBy(entries, ({ name }) => name).values()].flatMap((same) => {
    if (same.length === 1) return same;
    const pathsTell = new Set(same.map(({ path }) => path)).size === same.length;
    return same.map((entry) => ({
      ...entry,
      name: (pathsTell && entry.path) || `${entry.name} (${entry.key.slice(0, 8)})`,
    }));
  });
}

export function publishedEntries(task: string, metric: string): Entry[] {
  const { rows = [], source } = publishedTable(task) ?? {};
  return rows.flatMap(({ model, parameters, macs, scores }) => {
    const score = scores[metric];
    if (typeof score !== 'number') return [];
    const gmacs = macs && macs / 1e9;
    return {
      key: `published ${model}`,
      name: model,
      source: 'published',
      publishedIn: source,
      score,
      scores,
      parameters,
      gmacs,
      runs: [],
    };
  });
}

/** Negative if the first is better. Means that differ only by rounding are equal. */
export function byScore(a: number, b: number, { lowerIsBetter }: Measure): number {
  return Math.abs(a - b) <= 1e-12 * Math.abs(a) ? 0 : lowerIsBetter ? a - b : b - a;
}

export function ranked(entries: readonly Entry[], measure: Measure): Entry[] {
  const sorted = entries.toSorted(
    (a, b) => byScore(a.score, b.score, measure) || naturalOrder(a.name, b.name),
  );
  let rank = 1;
  return sorted.map((entry, at) => {
    if (at > 0 && byScore(sorted[at - 1].score, entry.score, measure) !== 0) rank = at + 1;
    return { ...entry, rank };
  });
}

/** Where the published figures among a table's entries are from, if there are any. */
export const citedIn = (entries: readonly Entry[]) => entries.find((entry) => entry.publishedIn)?.publishedIn;

export const isOwn = ({ source }: Entry) => source !== 'published';

/** A run of each that can be paired: those with one seed, where there are such. */
export function runsToPair(a: Entry, b: Entry): [Run, Run] {
  const seeds = new Map(b.runs.map((run) => [run.seed, run]));
  const first = a.runs.find(({ seed, counts }) => counts && seeds.has(seed)) ?? a.runs[0];
  return [first, seeds.get(first.seed) ?? b.runs[0]];
}
