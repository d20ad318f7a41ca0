/** Systems side by side: on one test set, and over a track. */
import { groupBy, mean } from '../../base/collections.ts';
import { relativePerformance, relativeToPool } from '../../tasks/sure/rps.ts';
import type { Benchmark, Track } from '../../tasks/sure/tracks.ts';
import type { Metric } from '../result.ts';
import { headline } from '../summary.ts';
import { publishedFor } from './benchmark.ts';
import type { ScoringResult } from './details.ts';
import type { Basis } from './settings.ts';

export interface Place {
  result: ScoringResult;
  metric: Metric;
  /** From 1. Equal scores share one. */
  rank: number;
  rps: number;
}

/** The systems on one test set, best first. */
export interface Board {
  places: Place[];
  /** Present if the RPS is against a published best, and not against the best here. */
  published?: Benchmark;
}

function ranksOf(scores: readonly number[], lowerIsBetter: boolean): number[] {
  return scores.map(
    (own) => 1 + scores.filter((other) => (lowerIsBetter ? other < own : other > own)).length,
  );
}

export function boardsOf(results: readonly ScoringResult[], basis: Basis): Board[] {
  const groups = groupBy(
    results,
    ({ data, signature, details }) => `${data.name} ${signature} ${details.settings.benchmark}`,
  );
  return Array.from(groups.values(), (group) => {
    const metrics = group.map(headline);
    const scores = metrics.map(({ value }) => value);
    const { lowerIsBetter } = metrics[0];
    const published = basis === 'published' ? publishedFor(group[0].details.settings) : undefined;
    const relative = published
      ? scores.map((score) => relativePerformance(score, published.best, lowerIsBetter))
      : relativeToPool(scores, lowerIsBetter);
    const ranks = ranksOf(scores, lowerIsBetter);
    const places = group.map((result, at) => ({
      result,
      metric: metrics[at],
      rank: ranks[at],
      // A ratio of decibels means nothing.
      rps: metrics[at].unit === 'dB' ? NaN : relative[at],
    }));
    return { places: places.sort((a, b) => a.rank - b.rank), published };
  });
}

export interface NormalizerEffect {
  normalizer: string;
  /** In the board's order. */
  scores: number[];
  /** Against the normaliser in use, on the same rows. */
  shifts: number[];
  ranks: number[];
  reorders: boolean;
}

/** Empty unless every system was scored under each normaliser. */
export function normalizerEffects({ places }: Board): NormalizerEffect[] {
  const tried = places
    .map(({ result }) => result.details.normalizers?.scores)
    .filter((one) => one !== undefined);
  if (tried.length < places.length) return [];
  const under = (normalizer: string) => tried.map((scores) => scores[normalizer]);
  const { lowerIsBetter } = places[0].metric;
  const used = under(places[0].result.details.settings.normalizer ?? 'none');
  const usual = ranksOf(used, lowerIsBetter);
  return Object.keys(tried[0]).map((normalizer) => {
    const scores = under(normalizer);
    const ranks = ranksOf(scores, lowerIsBetter);
    const shifts = scores.map((score, at) => score - used[at]);
    return { normalizer, scores, shifts, ranks, reorders: ranks.some((rank, at) => rank !== usual[at]) };
  });
}

export interface TrackStanding {
  system: string;
  /** By the benchmark's id. */
  places: Map<string, Place>;
  /** The mean RPS of each scenario, where all of its test sets were scored. */
  scenarios: Map<string, number | undefined>;
  /** The mean RPS of the whole track, if nothing is missing. */
  overall?: number;
  missing: Benchmark[];
}

export function trackStandings(
  { benchmarks }: Track,
  results: readonly ScoringResult[],
  basis: Basis,
): TrackStanding[] {
  const all = boardsOf(results, basis).flatMap(({ places }) => places);
  return Array.from(
    groupBy(all, ({ result }) => result.system.name),
    ([system, own]) => {
      const places = new Map(own.map((place) => [place.result.details.settings.benchmark ?? '', place]));
      const meanOf = (some: readonly Benchmark[]) => {
        const scores = some.flatMap(({ id }) => places.get(id)?.rps ?? []);
        return scores.length === some.length ? mean(scores) : undefined;
      };
      const scenarios = [...groupBy(benchmarks, ({ scenario }) => scenario)];
      return {
        system,
        places,
        scenarios: new Map(scenarios.map(([name, some]) => [name, meanOf(some)])),
        overall: meanOf(benchmarks),
        missing: benchmarks.filter(({ id }) => !places.has(id)),
      };
    },
  );
}
