/** Classes in many languages: macro F1, and scores for each language and group. */
import { defined, groupBy, mean } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { fleursGroupOf } from '../../datasets/multilingual/languages.ts';
import { atLeastWilson } from '../../metrics/accuracy.ts';
import { classF1s, macroF1, macroF1Interval, type Labelled } from '../../metrics/f1.ts';
import { scoreLanguages, type Count } from '../multilingual/scores.ts';
import type { Breakdown } from '../result.ts';
import { ACCURACY, classesQuestion } from './classes.ts';
import type { Answer, Question } from './question.ts';
import { checkSpeakers } from './speaker-overlap.ts';

const MACRO_F1 = { ...ACCURACY, name: 'Macro F1' };
const RIGHT: Count = {
  ...ACCURACY,
  id: 'accuracy',
  of: ({ reference, hypothesis }) => ({ part: Number(reference === hypothesis), whole: 1 }),
};

/** A group's F1 is the mean of its languages'. */
function withF1(breakdowns: Breakdown[], name: string, f1Of: (language: string) => number): Breakdown[] {
  const languages = breakdowns.find(({ by }) => by === 'Language')?.rows ?? [];
  const groups = groupBy(languages, ({ group }) => group ?? 'Others');
  return breakdowns.map((breakdown) => ({
    ...breakdown,
    measures: { ...breakdown.measures, macro_f1: { ...MACRO_F1, name } },
    rows: breakdown.rows.map((row) => {
      const members = breakdown.rows === languages ? [row] : defined(groups.get(row.name));
      return { ...row, scores: { ...row.scores, macro_f1: mean(members.map((one) => f1Of(one.name))) } };
    }),
  }));
}

/** Where the class is not the language, that is in the column `language`. */
export function languagesQuestion(column: string, train: Clip[], classIsLanguage: boolean): Question {
  const question = classesQuestion([column], train);
  const labelled = ({ expected, predicted, speaker }: Answer): Required<Labelled> & { group?: string } => ({
    expected: question.decode(expected)[0],
    answer: question.decode(predicted)[0],
    group: speaker,
  });
  return {
    ...question,
    metrics(answers, seed) {
      const rows = answers.map(labelled);
      const { value } = macroF1(rows);
      const interval = atLeastWilson(
        macroF1Interval(rows, new Random('bootstrap', seed)),
        value,
        rows.length,
      );
      return { ...question.metrics(answers, seed), macro_f1: { ...MACRO_F1, value, interval } };
    },
    conclude(scores, answers, trained, seed) {
      const rows = answers.map((answer) => {
        const language = answer.clip.labels.get(classIsLanguage ? column : 'language') ?? 'Not given';
        return { ...labelled(answer), language, clip: answer.clip };
      });
      const { metrics, breakdowns } = scoreLanguages(
        { counts: [RIGHT], byLanguage: true, groupOf: fleursGroupOf },
        rows.map(({ expected, answer, language, group }) => ({
          reference: expected,
          hypothesis: answer,
          language,
          speaker: group,
        })),
        seed,
      );
      const byLanguage = groupBy(rows, ({ language }) => language);
      const ofClass = classF1s(rows);
      const f1Of = (language: string) =>
        classIsLanguage ? defined(ofClass.get(language)) : macroF1(defined(byLanguage.get(language))).value;
      const speakers = classIsLanguage ? checkSpeakers(column, trained, rows) : undefined;
      const { value, interval } = metrics.accuracy;
      const overLanguages = {
        ...ACCURACY,
        name: 'Mean accuracy over languages',
        value,
        interval: atLeastWilson(defined(interval), value, rows.length),
      };
      return {
        ...scores,
        metrics: {
          ...scores.metrics,
          ...(byLanguage.size > 1 && { accuracy_over_languages: overLanguages }),
        },
        breakdowns: [
          ...(speakers?.breakdowns ?? []),
          ...withF1(breakdowns, classIsLanguage ? 'F1' : MACRO_F1.name, f1Of),
        ],
        notes: [...(speakers?.notes ?? []), ...scores.notes],
      };
    },
  };
}
