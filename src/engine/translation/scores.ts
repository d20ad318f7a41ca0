/** BLEU and chrF of translations: of all together, or as the mean over their source languages. */
import { defined, groupBy, mean, sum } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { primaryCode } from '../../datasets/multilingual/languages.ts';
import type { Tokeniser } from '../../metrics/bleu-tokenisers.ts';
import { bleuCounts } from '../../metrics/bleu.ts';
import { chrfCounts } from '../../metrics/chrf.ts';
import { tallyScore, type Tallies } from '../../metrics/tally.ts';
import { COVOST_GROUPS } from '../../tasks/translation.ts';
import type { Breakdown, Measure } from '../result.ts';

export const MEASURES = {
  bleu: { name: 'BLEU', unit: '', lowerIsBetter: false },
  chrf: { name: 'chrF', unit: '', lowerIsBetter: false },
} satisfies Record<string, Measure>;
export type MeasureId = keyof typeof MEASURES;

export interface Translated {
  reference: string;
  hypothesis: string;
  language?: string;
}

export interface Scoring {
  tokeniser: Tokeniser;
  byLanguage: boolean;
}

export function talliesOf(
  formula: MeasureId,
  clips: Translated[],
  { tokeniser, byLanguage }: Scoring,
): Tallies {
  const count = formula === 'bleu' ? bleuCounts : chrfCounts;
  const options = { tokeniser, lowercase: false };
  const rows = clips.map(({ reference, hypothesis }) => count([reference], hypothesis, options));
  // Sorted, so that two results of one test set number them alike.
  const languages = [...new Set(clips.map(({ language }) => language))].sort();
  if (!byLanguage || languages.length < 2) return { formula, rows };
  return { formula, rows, strata: clips.map(({ language }) => languages.indexOf(language)) };
}

const groupOf = (language: string) =>
  Object.entries(COVOST_GROUPS).find(([, codes]) =>
    codes.map(primaryCode).includes(primaryCode(language)),
  )?.[0];

/** With `grouped`, also by XTREME-S's groups. */
export function breakdownsOf(
  clips: Translated[],
  tallies: Record<MeasureId, Tallies>,
  grouped: boolean,
): Breakdown[] {
  const scoresOf = (scoreOf: (id: MeasureId) => number) => ({ bleu: scoreOf('bleu'), chrf: scoreOf('chrf') });
  const languages = [...groupBy(clips.keys(), (at) => clips[at].language ?? 'Not given')]
    .map(([name, places]) => ({
      name,
      clips: places.length,
      group: grouped ? groupOf(name) : undefined,
      scores: scoresOf((id) => tallyScore({ formula: id, rows: places.map((at) => tallies[id].rows[at]) })),
    }))
    .sort((a, b) => a.scores.bleu - b.scores.bleu || compareText(a.name, b.name));
  const members = groupBy(languages, ({ group }) => group ?? 'Others');
  const groups = [...Object.keys(COVOST_GROUPS), 'Others']
    .filter((name) => members.has(name))
    .map((name) => {
      const own = defined(members.get(name));
      const scores = scoresOf((id) => mean(own.map((row) => row.scores[id])));
      return { name, clips: sum(own.map((row) => row.clips)), scores };
    });
  const about =
    'The mean over each group’s languages. The groups, by CoVoST 2’s hours of speech, are unconfirmed.';
  return [
    { by: 'Group', about, rows: groups },
    { by: 'Source language', about: 'The worst comes first.', rows: languages },
  ].flatMap((breakdown) => (breakdown.rows.length > 1 ? { ...breakdown, measures: MEASURES } : []));
}
