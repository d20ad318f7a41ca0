/** From what dev chose to the scores of a result. */
import { groupBy, mean, sum } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { Random } from '../../base/random.ts';
import { fleursGroupOf } from '../../datasets/multilingual/languages.ts';
import type { Ranked } from '../../metrics/retrieval.ts';
import { tallyInterval, type Tallies } from '../../metrics/tally.ts';
import { clipCounts } from '../design.ts';
import type { Scores } from '../method.ts';
import type { Breakdown, Metric } from '../result.ts';
import { edgeNotes, resampling } from '../training/notes.ts';
import type { Choice, RetrievalPart } from './choose.ts';
import { sentenceOf, type Item, type Keys, type Pool } from './questions.ts';
import { meanCredit, reciprocal } from './trial.ts';

const isFirst = (rank: number) => Number(rank === 1);
const percent = (name: string) => ({ name, unit: '%', lowerIsBetter: false });

const MEASURES = { precision_at_1: percent('Precision at 1'), mrr: percent('Mean reciprocal rank') };
const CREDITS = [
  ['precision_at_1', isFirst],
  ['mrr', reciprocal],
] as const;

/** Weighted so that each language counts the same. */
function talliesOf(ranked: Ranked[][], creditOf: (rank: number) => number): Tallies {
  const rows = ranked.flatMap((pool) =>
    pool.map(({ rank }) => [creditOf(rank) / pool.length, 1 / pool.length]),
  );
  return { formula: 'ratio', rows };
}

/** A sentence that is hard in one language tends to be so in the others, so sentences are resampled. */
function metricsOf(pools: Pool[], ranked: Ranked[][], seed: number): Record<string, Metric> {
  const sentences = pools.flatMap(({ queries }) => queries.map(({ excerpt }) => sentenceOf(excerpt.clip)));
  const metrics = CREDITS.map(([id, creditOf]) => {
    const interval = tallyInterval(talliesOf(ranked, creditOf), new Random('bootstrap', seed), sentences);
    return [id, { ...MEASURES[id], value: meanCredit(ranked, creditOf), interval }];
  });
  return Object.fromEntries(metrics);
}

function chanceOf({ queries, keys }: Pool): number {
  const right = groupBy(keys, ({ answer }) => answer);
  return (100 * mean(queries.map(({ answer }) => right.get(answer)?.length ?? 0))) / keys.length;
}

function breakdownsOf(pools: Pool[], ranked: Ranked[][]): Breakdown[] {
  const rowOf = (name: string, places: number[]) => ({
    name,
    clips: sum(places.map((at) => ranked[at].length)),
    scores: Object.fromEntries(
      CREDITS.map(([id, creditOf]) => [
        id,
        meanCredit(
          places.map((at) => ranked[at]),
          creditOf,
        ),
      ]),
    ),
  });
  const groups = [...groupBy(pools.keys(), (at) => fleursGroupOf(pools[at].language))].flatMap(
    ([name, places]) => (name ? [rowOf(name, places)] : []),
  );
  const languages = pools.map(({ language }, at) => ({
    ...rowOf(language, [at]),
    group: fleursGroupOf(language),
  }));
  const about = 'The groups are FLEURS’s. Each language counts the same.';
  return [
    ...(groups.length > 1 ? [{ by: 'Group', about, measures: MEASURES, rows: groups }] : []),
    { by: 'Language', about: 'The language of the query.', measures: MEASURES, rows: languages },
  ];
}

/** `parts` rise by share. */
export function scoresOf(parts: { part: RetrievalPart; choice: Choice }[], keys: Keys, seed: number): Scores {
  const byShare = parts.map(({ part, choice }) => ({
    share: part.share,
    trainClips: clipCounts(part).train,
    metrics: metricsOf(part.questions.test, choice.chosen.test, seed),
  }));
  const { part, choice } = parts[parts.length - 1];
  const { layer, centring, layers, plain, chosen } = choice;
  const { test: pools, unasked } = part.questions;
  const sweep = choice.sweep.map((trial) => {
    const { lr, bestStep, dev, curve } = trial;
    return { lr, chosen: trial === chosen, bestStep, dev, test: meanCredit(trial.test, isFirst), curve };
  });
  const shown = ({ excerpt, answer }: Item) =>
    keys.of === 'text' ? answer : (excerpt.clip.labels.get('transcription') ?? answer);
  const predictions = pools.flatMap((pool, at) => {
    const keysOf = groupBy(pool.keys, ({ answer }) => answer);
    return pool.queries.map((query, row) => {
      const { rank, first } = chosen.test[at][row];
      const expected = shown(keysOf.get(query.answer)?.[0] ?? query);
      const predicted = rank === 1 ? expected : shown(pool.keys[first]);
      return {
        id: query.excerpt.id,
        expected: [expected],
        predicted: [predicted],
        speaker: query.excerpt.clip.speaker,
      };
    });
  });
  const sentences = new Set(
    pools.flatMap(({ queries }) => queries.map(({ excerpt }) => sentenceOf(excerpt.clip))),
  );
  return {
    metrics: byShare[byShare.length - 1].metrics,
    ...resampling(undefined, plural(sentences.size, 'sentence'), '. Each language counts the same'),
    chance: mean(pools.map(chanceOf)),
    layerWeights: [],
    layerScores: layers.map(({ test }) => meanCredit(test, isFirst)),
    devMeasure: MEASURES.mrr,
    sweep,
    shareCurve: byShare.map(({ metrics, ...point }) => ({ ...point, score: metrics.precision_at_1 })),
    predictions,
    tallies: talliesOf(chosen.test, isFirst),
    details: {
      kind: 'retrieval',
      keys: { ...keys, mean: mean(pools.map((pool) => pool.keys.length)) },
      layer,
      centring,
      learnedMap: chosen !== plain,
      devLayerScores: layers.map(({ dev }) => dev),
      withoutMap: plain && meanCredit(plain.test, isFirst),
      languages: pools.flatMap(({ language, queries }) => queries.map(() => language)),
      ranks: chosen.test.flat().map(({ rank }) => rank),
    },
    breakdowns: breakdownsOf(pools, chosen.test),
    notes: [
      ...edgeNotes([sweep]),
      ...(unasked > 0
        ? [`Not scored, for want of a right key or a wrong one: ${plural(unasked, 'test clip')}.`]
        : []),
    ],
  };
}
