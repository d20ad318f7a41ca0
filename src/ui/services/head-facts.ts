/** What the page needs to know of a result in order to try its head: little, whatever the size of the test set. */
import { Random } from '../../base/random.ts';
import { voiceThreshold } from '../../engine/heads/reading.ts';
import { foldsOf, headFileName } from '../../engine/heads/stored.ts';
import type { Metric, Result } from '../../engine/result.ts';
import { headline } from '../../engine/summary.ts';
import { extent } from '../../report/widgets/chart.ts';
import { takesEnrolment } from '../../tasks/mixing.ts';
import { enrolmentId } from '../../tasks/target-speaker.ts';

const MOST_TESTS = 50;
const BINS = 40;

/** A test clip, or the two of a trial. */
export interface TestCase {
  ids: string[];
  /** In words. Empty where it is not known, or not short. */
  expected: string;
  fold?: number;
}

/** The test trials' scores, as shares of each kind in equal bins from `low` to `high`. */
export interface TrialScale {
  threshold: number;
  low: number;
  high: number;
  same: number[];
  different: number[];
}

export interface HeadFacts {
  modelName: string;
  modelHash: string;
  dataName: string;
  taskName: string;
  metric: Metric;
  /** Empty where the task has none. */
  folds: number[];
  /** The files to ask for, when the head is not in this browser. */
  missingFiles: string[];
  usedLanguageModel: boolean;
  takesEnrolment: boolean;
  isTuned: boolean;
  tests: TestCase[];
  scale?: TrialScale;
}

function testsOf({ task, details, predictions }: Result): TestCase[] {
  if (details.kind === 'verification')
    return details.trials.map(({ first, second, same }) => ({
      ids: [first, second],
      expected: same ? 'the same speaker' : 'another speaker',
    }));
  if (details.kind === 'diarization')
    return details.recordings.map(({ id }) => ({ ids: [id], expected: '' }));
  const idsOf = (id: string) => (takesEnrolment(task.id) ? [enrolmentId(id), id] : [id]);
  return predictions.map(({ id, expected, fold }) => ({
    ids: idsOf(id),
    expected: expected.join(', '),
    fold,
  }));
}

function scaleOf(result: Result): TrialScale | undefined {
  const [{ details }, threshold] = [result, voiceThreshold(result)];
  if (details.kind !== 'verification' || threshold === undefined) return undefined;
  const [low, high] = extent(details.trials.map(({ score }) => score));
  const [same, different] = [true, false].map((kind) => {
    const own = details.trials.filter((trial) => trial.same === kind);
    const shares = new Array<number>(BINS).fill(0);
    for (const { score } of own)
      shares[Math.min(BINS - 1, Math.floor((BINS * (score - low)) / (high - low)) || 0)] += 1 / own.length;
    return shares;
  });
  return { threshold, low, high, same, different };
}

export function headFacts(result: Result, hasHead: boolean): HeadFacts {
  return {
    modelName: result.upstream.name,
    modelHash: result.hashes.upstream,
    dataName: result.data.name,
    taskName: result.task.name,
    metric: headline(result),
    folds: result.folds ? foldsOf(result) : [],
    missingFiles: hasHead ? [] : foldsOf(result).map(headFileName),
    usedLanguageModel: result.recipe.languageModel !== undefined,
    takesEnrolment: takesEnrolment(result.task.id),
    isTuned: result.tuning !== undefined,
    tests: new Random('tests').shuffled(testsOf(result)).slice(0, MOST_TESTS),
    scale: scaleOf(result),
  };
}
