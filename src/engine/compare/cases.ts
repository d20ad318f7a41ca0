/** Any result as a list of what was scored: clips, trials, recordings or queries. Errors and paired tests read this. */
import { defined, groupBy } from '../../base/collections.ts';
import type { Turn } from '../../datasets/manifest.ts';
import { derTallies, diarizationErrors } from '../../metrics/der.ts';
import { FORMULAS, plainTallies, type Formula } from '../../metrics/tally.ts';
import { CER, PER, SLOT_F1, WER } from '../frames/text-scores.ts';
import type { Details, Measure, Prediction } from '../result.ts';
import { hasTestScores, headline } from '../summary.ts';
import { isSystemResult, type AnyResult } from '../system-result.ts';
import { trialCases } from './trials.ts';

export interface Case extends Omit<Prediction, 'fold'> {
  /** How bad it is, in a measure that another result of this test set shares. Unless graded, 0 is right. */
  cost: number;
  /** Orders cases of equal cost. */
  severity?: number;
  /** In `Cases.measure`. */
  score?: number;
  /** Where they are not the one that `id` names. */
  clips?: string[];
  turns?: { seconds: number; reference: Turn[]; hypothesis: Turn[] };
  hits?: { id: string; relevant: boolean }[];
}

export interface Counts {
  formula: Formula;
  /** One for each case. */
  rows: number[][];
}

export interface CaseKind {
  noun: [one: string, many: string];
  /** Whether cases are only better or worse, and never right or wrong. */
  graded: boolean;
  /** Whether what is expected is one of a few classes. */
  hasClasses: boolean;
  /** Set where the expected and the predicted are texts to align. */
  tokens?: 'words' | 'characters';
  /** Of a case's own score, where it has one. */
  measure?: Pick<Measure, 'name' | 'unit'>;
}

export interface Cases extends CaseKind {
  cases: Case[];
  /** What the first metric is made of. Absent where the result does not hold that. */
  counts?: Counts;
}

const ALIGNED_METRICS = /^(dev_)?([a-z]*[wcpm]er|bleu|chrf)/;

const isRight = ({ expected, predicted }: Omit<Prediction, 'id'>) =>
  expected.length === predicted.length && expected.every((one, slot) => one === predicted[slot]);

export function isBinary({ formula, rows }: Counts): boolean {
  return (
    formula === FORMULAS.ratio && rows.every(([part, whole]) => whole === 1 && (part === 0 || part === 1))
  );
}

/** Each fold counts the same, whatever its size. */
function accuracyCounts(predictions: Prediction[]): Counts {
  const folds = groupBy(predictions, ({ fold }) => fold);
  const rows = predictions.map((prediction) => {
    const weight = folds.size > 1 ? 1 / defined(folds.get(prediction.fold)).length : 1;
    return [isRight(prediction) ? weight : 0, weight];
  });
  return { formula: FORMULAS.ratio, rows };
}

function countsOf(result: AnyResult): Counts | undefined {
  const { tallies, predictions, details, metrics } = result;
  if (!hasTestScores(result)) return undefined;
  if (tallies) return plainTallies(tallies);
  const [metric] = Object.keys(metrics);
  if (details.kind === 'diarization') {
    return plainTallies(
      derTallies(
        details.recordings.map(({ reference, hypothesis }) => diarizationErrors(reference, hypothesis)),
      ),
    );
  }
  if (details.kind === 'classes' && metric === 'accuracy') return accuracyCounts(predictions);
  if (details.kind === 'numbers' && metric === 'rmse') {
    const rows = predictions.map(({ expected, predicted }) => [
      (Number(expected[0]) - Number(predicted[0])) ** 2,
      1,
    ]);
    return { formula: ([squares, count]) => Math.sqrt(squares / count), rows };
  }
  const measure = [PER, WER, CER, SLOT_F1].find(({ id }) => id === metric);
  if (details.kind !== 'transcripts' || !measure) return undefined;
  const rows = predictions.map(({ expected, predicted }) => {
    const { part, whole } = measure.count(expected[0], predicted[0]);
    return [part, whole];
  });
  return { formula: FORMULAS.ratio, rows };
}

/** Without counts, a case is right if it gives what was expected. */
function costed(result: AnyResult, plain: Omit<Case, 'cost'>[]): Omit<Cases, 'noun' | 'hasClasses'> {
  const counts = countsOf(result);
  if (!counts) {
    const graded = !hasTestScores(result);
    return { graded, cases: plain.map((one) => ({ ...one, cost: Number(!graded && !isRight(one)) })) };
  }
  const { name, unit, lowerIsBetter } = headline(result);
  const { formula } = counts;
  const countsDecisions = formula === FORMULAS.halfTotal || formula === FORMULAS.macroF1;
  const graded = formula !== FORMULAS.ratio && !countsDecisions;
  const costOf = (row: number[], score: number) => {
    if (graded) return lowerIsBetter ? score : -score;
    if (formula === FORMULAS.halfTotal) return row[0] + row[2];
    // An error rate's own count also exists where the reference is empty.
    return lowerIsBetter ? row[0] : Math.max(0, Number((100 - score).toFixed(6)));
  };
  const scored = result.details.kind !== 'classes' && !countsDecisions && !isBinary(counts);
  const cases = plain.map((one, at) => {
    const score = formula(counts.rows[at]);
    const added = { cost: costOf(counts.rows[at], score) || 0, score: scored ? score : undefined };
    // In Node 20, adding fields after a spread takes ten times as long.
    return Object.assign({}, one, added);
  });
  const measure = { name: result.details.kind === 'numbers' ? 'Error' : name, unit };
  return { graded, cases, counts, measure };
}

function queryCases(result: AnyResult, { queries }: Extract<Details, { kind: 'search' }>): Cases {
  const cases = queries.map(({ id, targets, hits }): Case => {
    const top = hits.slice(0, targets);
    const found = top.filter(({ relevant }) => relevant).length;
    const predicted = targets > 0 ? `${found} relevant in the top ${top.length}` : 'no document holds it';
    return { id, expected: [], predicted: [predicted], cost: top.length - found, hits };
  });
  return {
    noun: ['query', 'queries'],
    graded: false,
    hasClasses: false,
    cases,
    counts: countsOf(result),
  };
}

/** Detection trials whose predictions are scores. Two systems disagree on a decision, and not on a score. */
function asDecisions(listed: Cases, threshold: number): Cases {
  const cases = listed.cases.map((one): Case => {
    const score = Number(one.predicted[0] || NaN);
    const decision = `${one.cost > 0 ? 'not ' : ''}${one.expected[0]}`;
    const distance = Math.abs(score - threshold) || 0;
    return { ...one, predicted: [decision], score, severity: one.cost > 0 ? distance : -distance };
  });
  return { ...listed, cases, measure: { name: 'Score', unit: '' } };
}

export function casesOf(result: AnyResult): Cases {
  const { details, predictions, metrics } = result;
  if (details.kind === 'verification') return trialCases(details.trials);
  if (details.kind === 'search') return queryCases(result, details);
  if (details.kind === 'activity') {
    const cases = details.trials.map(({ error, ...turns }, at) => ({
      ...predictions[at],
      cost: error,
      score: error,
      turns,
    }));
    return {
      noun: ['trial', 'trials'],
      graded: true,
      hasClasses: false,
      measure: { name: 'Frames wrong', unit: '%' },
      cases,
    };
  }
  if (details.kind === 'diarization') {
    const plain = details.recordings.map(({ id, seconds, reference, hypothesis }) => ({
      id,
      expected: [],
      predicted: [],
      turns: { seconds, reference, hypothesis },
    }));
    return { noun: ['recording', 'recordings'], hasClasses: false, ...costed(result, plain) };
  }
  const [metric] = Object.keys(metrics);
  const isText = details.kind === 'transcripts' || ALIGNED_METRICS.test(metric);
  const noun = details.kind === 'scoring' ? details.noun : isSystemResult(result) ? 'row' : 'clip';
  const answers = new Set(predictions.map(({ expected }) => expected[0])).size;
  const fewAnswers =
    !isText && details.kind !== 'numbers' && answers > 1 && answers <= predictions.length / 2;
  const listed: Cases = {
    noun: [noun, `${noun}s`],
    hasClasses: hasTestScores(result) && (details.kind === 'classes' || fewAnswers),
    tokens: isText ? (/^(cer|chrf)/.test(metric) ? 'characters' : 'words') : undefined,
    ...costed(result, predictions),
  };
  if (details.kind === 'spoof' && hasTestScores(result)) return asDecisions(listed, details.threshold);
  return details.kind === 'scoring' && details.threshold !== undefined
    ? asDecisions(listed, details.threshold)
    : listed;
}

/** For each of `first`, its place in `second`. Undefined unless both hold the same cases. */
export function matchCases(first: readonly Case[], second: readonly Case[]): number[] | undefined {
  if (first.length !== second.length) return undefined;
  if (first.every(({ id }, at) => id === second[at].id)) return [...first.keys()];
  // A list of trials may hold one twice.
  const places = groupBy([...second.keys()].reverse(), (at) => second[at].id);
  const matches = first.map(({ id }) => places.get(id)?.pop());
  return matches.every((match) => match !== undefined) ? matches : undefined;
}

/** The first metric as the counts give it, if that is not what the result states. */
export function contradiction({ metrics }: AnyResult, { formula, rows }: Counts): number | undefined {
  const sums = rows.reduce((totals, row) => row.map((count, at) => count + (totals[at] ?? 0)), []);
  const [counted, stated] = [formula(sums), Object.values(metrics)[0].value];
  return Math.abs(counted - stated) <= 1e-4 * Math.abs(stated) + 1e-6 ? undefined : counted;
}
