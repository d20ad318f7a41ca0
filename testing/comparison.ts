import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import type { Recipe } from '../src/engine/recipe.ts';
import type { Result } from '../src/engine/result.ts';
import type { SystemResult } from '../src/engine/system-result.ts';
import { tallyScore, type Tallies } from '../src/metrics/tally.ts';
import { madeUpResult } from './result.ts';

/** Markup in every format that a name can end up in. */
export const AWKWARD = '=1+1 <img src=x onerror=alert(1)> \\input{x} 50%_a|b & [c](d) "q"';

const hexOf = (text: string) => {
  const random = new Random(text);
  return range(32)
    .map(() => random.below(16).toString(16))
    .join('');
};

export interface Made extends Partial<Recipe> {
  /** Which clips are wrong, or how many from the first on. */
  wrong: number | ((clip: number) => boolean);
  clips?: number;
  classes?: string[];
  speakers?: number;
  /** Whether the seed draws the split. */
  drawn?: boolean;
  gmacs?: number;
}

/** A made-up classification result whose predictions give its score. */
export function classified(name: string, made: Made, changes: Partial<Result> = {}): Result {
  const {
    wrong,
    clips = 40,
    classes = ['a', 'b', 'c', 'd'],
    speakers,
    drawn,
    gmacs = 1.5,
    ...choices
  } = made;
  const base = madeUpResult([]);
  const recipe = { ...base.recipe, upstream: name, ...choices };
  const isWrong = typeof wrong === 'number' ? (clip: number) => clip < wrong : wrong;
  const predictions = range(clips).map((clip) => ({
    id: `${clip}.wav`,
    expected: [classes[clip % classes.length]],
    predicted: [classes[(clip + Number(isWrong(clip))) % classes.length]],
    speaker: speakers ? `s${Math.floor((clip * speakers) / clips)}` : undefined,
  }));
  const value = (100 * range(clips).filter((clip) => !isWrong(clip)).length) / clips;
  const data = hexOf(`${recipe.data} ${clips} ${drawn && recipe.seed}`);
  const hash = hexOf(recipe.upstream);
  return {
    ...base,
    id: hexOf(JSON.stringify([recipe, data])),
    recipe,
    hashes: { upstream: hash, data, testSet: data },
    upstream: { ...base.upstream, name, hash, gmacs },
    data: {
      ...base.data,
      name: recipe.data,
      clips: { ...base.data.clips, test: clips },
      drawnFrom: drawn ? hexOf(recipe.data) : null,
    },
    metrics: {
      accuracy: { ...base.metrics.accuracy, value, interval: [value - 3, Math.min(100, value + 3)] },
    },
    bySpeaker: speakers !== undefined,
    headWidth: recipe.width ?? base.headWidth,
    chance: 100 / classes.length,
    slots: [{ name: 'label', classes }],
    predictions,
    ...changes,
  };
}

/** A system's result of a kind that nothing knows. Each row is what was expected and what was given. */
export function answered(name: string, metric: string, rows: string[][], tallies: Tallies): SystemResult {
  const measure = { name: metric, unit: '%', lowerIsBetter: metric.endsWith('er') };
  return {
    formatVersion: 1,
    id: hexOf(name + metric),
    createdAt: '2020-02-03T04:05:06Z',
    task: { id: 'later', name: 'A later task', protocol: '' },
    system: { name, description: '' },
    data: { name: 'rows', description: '' },
    hashes: { system: hexOf(name), testSet: 'rows' },
    signature: 'plain',
    metrics: { [metric]: { ...measure, value: tallyScore(tallies) } },
    intervalMethod: '',
    bySpeaker: false,
    predictions: rows.map(([expected, given], row) => ({
      id: `r${row}`,
      expected: [expected],
      predicted: [given],
    })),
    tallies,
    details: { kind: 'later' } as unknown as SystemResult['details'],
    deviations: [],
    notes: [],
  };
}
