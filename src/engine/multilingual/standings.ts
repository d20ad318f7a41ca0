/** ML-SUPERB's tables: version 1.0's for each training set, with `SUPERB_s`, and version 2.0's. */
import { groupBy, mean } from '../../base/collections.ts';
import { languageOfRun, MONOLINGUAL_RUNS } from '../../tasks/ml-superb/corpus.ts';
import { encoderOf } from '../../tasks/ml-superb/training.ts';
import { anchoredScore, type OverallScore, type Scores } from '../../tasks/overall.ts';
import type { Standing } from '../suite/standings.ts';
import { hasTestScores, isComparable, type ProbeSummary } from '../summary.ts';

/** What `SUPERB_s` is made of. */
export const ML_SUPERB_METRICS = [
  { task: 'ml-mono', metric: 'cer' },
  { task: 'ml-asr', metric: 'cer' },
  { task: 'ml-asr', metric: 'cer_few_shot' },
  { task: 'ml-lid', metric: 'accuracy' },
  { task: 'ml-joint', metric: 'accuracy' },
  { task: 'ml-joint', metric: 'cer' },
  { task: 'ml-joint', metric: 'cer_few_shot' },
];
export const RUNS = Object.keys(MONOLINGUAL_RUNS);

/** One upstream with one encoder. */
export interface MlEntry {
  name: string;
  isBaseline: boolean;
  /** Each score is the mean over its seeds. */
  results: ProbeSummary[];
  comparable: boolean;
}

export interface Version1Entry extends MlEntry {
  /** The monolingual CERs, by run. */
  runs: Map<string, number>;
  /** That of `ml-mono` is the mean over languages, and needs all the runs. */
  scores: Scores;
  overall: OverallScore;
}

export interface Anchor {
  task: string;
  metric: string;
  fbank: number;
  best: number;
  bestName: string;
}

export interface Version1Table {
  size: string;
  /** The highest `SUPERB_s` first. */
  entries: Version1Entry[];
  /** For the metrics in which something beats FBANK. */
  anchors: Anchor[];
  /** Whether some task's results come from different test sets. */
  uneven: boolean;
}

const slotOf = ({ task, recipe }: ProbeSummary) => `${task.id} ${recipe.options?.run ?? ''}`;

function overSeeds(result: ProbeSummary, runs: ProbeSummary[]): ProbeSummary {
  const metrics = Object.entries(result.metrics).map(([id, metric]) => {
    const values = runs.flatMap((run) => (id in run.metrics ? run.metrics[id].value : []));
    return [id, { ...metric, value: mean(values), interval: undefined }] as const;
  });
  return { ...result, metrics: Object.fromEntries(metrics) };
}

/** Of several results for one task and run, the first is taken, as the standings prefer it. */
function entriesOf(standings: readonly Standing[], takes: (result: ProbeSummary) => boolean): MlEntry[] {
  return standings.flatMap(({ key, name, results: all, seeds }) => {
    const scored = all.filter((result) => hasTestScores(result) && takes(result));
    return [...groupBy(scored, ({ recipe }) => encoderOf(recipe.options))].map(([encoder, own]) => {
      const results = [...groupBy(own, slotOf).values()].map(([first]) => overSeeds(first, seeds[first.id]));
      const isPlain = encoder === 'transformer';
      return {
        name: isPlain ? name : `${name}, ${encoder}`,
        isBaseline: isPlain && key === 'fbank',
        results,
        comparable: results.every(isComparable),
      };
    });
  });
}

function scoresOf({ results }: MlEntry): Pick<Version1Entry, 'runs' | 'scores'> {
  const [runs, scores] = [new Map<string, number>(), {} as Scores];
  for (const { task, recipe, metrics } of results) {
    if (task.id === 'ml-mono') runs.set(recipe.options?.run ?? '', metrics.cer.value);
    else scores[task.id] = Object.fromEntries(Object.entries(metrics).map(([id, { value }]) => [id, value]));
  }
  const languages = [...groupBy(RUNS, languageOfRun).values()];
  const cer = mean(languages.map((own) => mean(own.map((run) => runs.get(run) ?? NaN))));
  return { runs, scores: Number.isNaN(cer) ? scores : { ...scores, 'ml-mono': { cer } } };
}

function anchorsOf(entries: Omit<Version1Entry, 'overall'>[]): Anchor[] {
  return ML_SUPERB_METRICS.flatMap(({ task, metric }) => {
    const fbank = entries.find(({ isBaseline }) => isBaseline)?.scores[task]?.[metric];
    if (fbank === undefined) return [];
    const gain = (value: number) => (metric === 'accuracy' ? value - fbank : fbank - value);
    return entries
      .map(({ name, scores }) => ({
        task,
        metric,
        fbank,
        best: scores[task]?.[metric] ?? fbank,
        bestName: name,
      }))
      .filter(({ best }) => gain(best) > 0)
      .sort((a, b) => gain(b.best) - gain(a.best))
      .slice(0, 1);
  });
}

function version1Table(standings: readonly Standing[], size: string): Version1Table {
  const counts = ({ task, recipe: { options } }: ProbeSummary) =>
    ML_SUPERB_METRICS.some((one) => one.task === task.id) && options?.size === size && !options.language;
  const scored = entriesOf(standings, counts).map((entry) => ({ ...entry, ...scoresOf(entry) }));
  const anchors = anchorsOf(scored);
  const ends: Record<string, Record<string, [number, number]>> = {};
  for (const { task, metric } of ML_SUPERB_METRICS) {
    const { fbank = NaN, best = NaN } =
      anchors.find((one) => one.task === task && one.metric === metric) ?? {};
    (ends[task] ??= {})[metric] = [fbank, best];
  }
  const rank = ({ overall }: Version1Entry) => overall.score ?? -Number.MAX_VALUE;
  const alike = groupBy(
    scored.flatMap(({ results }) => results),
    slotOf,
  );
  return {
    size,
    entries: scored
      .map((entry) => ({ ...entry, overall: anchoredScore(ends, entry.scores) }))
      .sort((a, b) => rank(b) - rank(a)),
    anchors,
    uneven: [...alike.values()].some((same) =>
      same.some(({ hashes }) => hashes.testSet !== same[0].hashes.testSet),
    ),
  };
}

/** Each of version 2.0's entries has one result. The lowest CER comes first. */
export function mlSuperbStandings(standings: readonly Standing[]): {
  version1: Version1Table[];
  version2: MlEntry[];
} {
  const headline = ({ results: [{ metrics }] }: MlEntry) => Object.values(metrics)[0].value;
  return {
    version1: ['10min', '1h']
      .map((size) => version1Table(standings, size))
      .filter(({ entries }) => entries.length > 0),
    version2: entriesOf(standings, ({ task }) => task.id === 'ml-superb-2').sort(
      (a, b) => headline(a) - headline(b),
    ),
  };
}
