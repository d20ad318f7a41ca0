/** Scores over many languages. Each is a ratio of sums over clips, so that one bootstrap and one paired test serve all. */
import { groupBy, mean, sum } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { Random } from '../../base/random.ts';
import { align } from '../../metrics/edits.ts';
import { spreadOf } from '../../metrics/spread.ts';
import { tallyInterval, tallyScore, type Tallies } from '../../metrics/tally.ts';
import { CER, WER } from '../frames/text-scores.ts';
import type { Breakdown, Measure, Metric } from '../result.ts';

/** One scored clip. */
export interface Heard {
  reference: string;
  hypothesis: string;
  language: string;
  /** The language that the head named. */
  named?: string;
  /** Set where the clip is scored apart from the others. */
  apart?: 'few_shot' | 'dialect';
  dataset?: string;
  /** Set where speakers are resampled. */
  speaker?: string;
}

export interface Count extends Measure {
  id: string;
  of(clip: Heard): { part: number; whole: number };
}

const ofText = ({ count, ...measure }: typeof CER): Count => ({
  ...measure,
  of: ({ reference, hypothesis }) => count(reference, hypothesis),
});

export const CHARACTERS = ofText(CER);
export const WORDS = ofText(WER);

/** sclite's costs may take an edit more than the fewest. */
export const SCLITE_CHARACTERS: Count = {
  ...CHARACTERS,
  of: ({ reference, hypothesis }) => ({
    part: align([...reference], [...hypothesis], 'weighted').filter(({ kind }) => kind !== 'hit').length,
    whole: [...reference].length,
  }),
};

/** Each clip counts the same, whatever its length. */
export const CHARACTERS_PER_CLIP: Count = {
  ...CHARACTERS,
  of(clip) {
    const { part, whole } = CHARACTERS.of(clip);
    return { part: part / whole, whole: 1 };
  },
};

export const LANGUAGE: Count = {
  id: 'accuracy',
  name: 'Language accuracy',
  unit: '%',
  lowerIsBetter: false,
  of: ({ language, named }) => ({ part: Number(named === language), whole: 1 }),
};

export interface Scoring {
  /** The headline comes first. */
  counts: Count[];
  /** Whether each language is scored alone, and then counts the same. Otherwise the clips are pooled. */
  byLanguage?: true;
  /** Whether the spread of the languages' scores, and the worst of them, are scores too. */
  spread?: true;
  groupOf?(language: string): string | undefined;
}

const APART = { few_shot: 'few-shot languages', dialect: 'dialects' };
const WORST = 15;

const measureOf = ({ name, unit, lowerIsBetter }: Measure): Measure => ({ name, unit, lowerIsBetter });

/** A clip with what it adds to each of the counts. */
interface Counted extends Heard {
  counted: { part: number; whole: number }[];
}

function pooled(clips: Counted[], index: number): number {
  const total = (side: 'part' | 'whole') => sum(clips.map(({ counted }) => counted[index][side]));
  return (100 * total('part')) / total('whole');
}

/** Clips that are not among `members` weigh nothing. */
function talliesOf(all: Counted[], members: Counted[], index: number, byLanguage = false): Tallies {
  const weights = new Map<Counted, number>();
  for (const same of groupBy(members, ({ language }) => language).values()) {
    const weight = byLanguage ? 1 / sum(same.map(({ counted }) => counted[index].whole)) : 1;
    for (const clip of same) weights.set(clip, weight);
  }
  const rows = all.map((clip) => {
    const [{ part, whole }, weight] = [clip.counted[index], weights.get(clip) ?? 0];
    return [weight * part, weight * whole];
  });
  return { formula: 'ratio', rows };
}

/** The challenge's scorer divides by 15 however few languages there are, so with fewer that score is not given. */
function spreadMetrics(count: Count, values: number[]): [string, Metric][] {
  const deviation = spreadOf(values)?.deviation;
  if (deviation === undefined) return [];
  const worstFirst = values.toSorted((a, b) => b - a);
  const metric = (id: string, name: string, value: number): [string, Metric] => [
    `${count.id}_${id}`,
    { ...measureOf(count), name, value },
  ];
  return [
    metric('deviation', 'Standard deviation over languages', deviation),
    ...(values.length < WORST
      ? []
      : [metric('worst_15', 'The 15 worst languages', mean(worstFirst.slice(0, WORST)))]),
    metric('worst', 'The worst language', worstFirst[0]),
  ];
}

function breakdownsOf({ counts, groupOf }: Scoring, clips: Counted[]): Breakdown[] {
  const measures = Object.fromEntries(counts.map((count) => [count.id, measureOf(count)]));
  const scoresOf = (scoreOf: (index: number) => number) =>
    Object.fromEntries(counts.map(({ id }, index) => [id, scoreOf(index)]));
  const cost = ({ scores }: Breakdown['rows'][number]) =>
    (counts[0].lowerIsBetter ? 1 : -1) * (scores[counts[0].id] ?? 0);
  const rowsOf = (some: Counted[], nameOf: (clip: Counted) => string | undefined, tagged = false) =>
    [...groupBy(some, nameOf)]
      .flatMap(([name, same]) => {
        const group = same[0].apart === 'few_shot' ? 'few-shot' : groupOf?.(same[0].language);
        const scores = scoresOf((index) => pooled(same, index));
        return name ? [{ name, clips: same.length, group: tagged ? group : undefined, scores }] : [];
      })
      .sort((a, b) => cost(b) - cost(a) || compareText(a.name, b.name));

  const varieties = groupBy(clips, ({ apart }) => apart === 'dialect');
  const [languages, dialects] = [false, true].map((isDialect) =>
    rowsOf(varieties.get(isDialect) ?? [], ({ language }) => language, !isDialect),
  );
  const groups = [...groupBy(groupOf ? languages : [], ({ group }) => group ?? 'Others')].map(
    ([name, rows]) => ({
      name,
      clips: sum(rows.map((row) => row.clips)),
      scores: scoresOf((index) => mean(rows.map(({ scores }) => scores[counts[index].id]))),
    }),
  );
  const about = 'The worst comes first.';
  return [
    { by: 'Group', about: 'The mean over each group’s languages.', rows: groups, least: 2 },
    { by: 'Language', about, rows: languages, least: 2 },
    { by: 'Language of the dialect set', about, rows: dialects, least: 1 },
    { by: 'Dataset', about, rows: rowsOf(clips, ({ dataset }) => dataset), least: 2 },
  ].flatMap(({ least, ...breakdown }) => (breakdown.rows.length >= least ? { ...breakdown, measures } : []));
}

export function scoreLanguages(scoring: Scoring, heard: Heard[], seed: number) {
  const { counts, byLanguage, spread } = scoring;
  const clips = heard.map((clip) => ({ ...clip, counted: counts.map((count) => count.of(clip)) }));
  const speakers = clips.map(({ speaker }) => speaker);
  const sets = groupBy(clips, ({ apart }) => apart);
  const scored = ([undefined, 'few_shot', 'dialect'] as const).flatMap((apart) => {
    const members = sets.get(apart);
    return (members ? counts : []).map((count, index) => {
      const tallies = talliesOf(clips, members ?? [], index, byLanguage);
      const metric: Metric = {
        ...measureOf(count),
        name: apart ? `${count.name}, ${APART[apart]}` : count.name,
        value: tallyScore(tallies),
        interval: tallyInterval(tallies, new Random('bootstrap', seed), speakers),
      };
      return { id: apart ? `${count.id}_${apart}` : count.id, metric, tallies };
    });
  });
  const languages = [...groupBy(sets.get(undefined) ?? [], ({ language }) => language).values()];
  const ofSpread = spread
    ? spreadMetrics(
        counts[0],
        languages.map((same) => pooled(same, 0)),
      )
    : [];
  return {
    metrics: Object.fromEntries([...scored.map(({ id, metric }) => [id, metric] as const), ...ofSpread]),
    tallies: scored[0].tallies,
    breakdowns: breakdownsOf(scoring, clips),
  };
}
