/** Checkpoints in the order of their training, as far as their names tell. */
import { groupBy } from '../../base/collections.ts';
import { naturalOrder } from '../../base/files.ts';
import { isOwn, type Entry } from './entries.ts';

const COUNT = String.raw`(\d+(?:\.\d+(?=[km]))?)([km](?![a-z]))?`;
const UPDATES = '(?:steps?|iter(?:ation)?s?|updates?)';
const MARKS = '(?:checkpoint|ckpt|epoch|ep)';

/** The likeliest first. In fairseq's `checkpoint_12_40000`, the epoch comes before the step. */
const PATTERNS = [
  `(?<![a-z])${UPDATES}[-_= ]?${COUNT}`,
  `(?<![\\d.])${COUNT}[-_ ]?${UPDATES}(?![a-z])`,
  `(?<![a-z])${MARKS}[-_= ]?(?:\\d+_(?=\\d+(?![.]?\\d)))?${COUNT}`,
  `(?:^|[-_ /\\\\])${COUNT}(?:\\.[a-z]\\w*|[/\\\\])?$`,
].map((pattern) => new RegExp(pattern, 'gi'));
const FIRST_MARK = new RegExp(`(?<![a-z])(?:${UPDATES}|${MARKS})[-_= ]?\\d.*`, 'is');
const SCALES: Partial<Record<string, number>> = { k: 1e3, m: 1e6 };

/** `run` is what comes before the numbers, which checkpoints of one training share. */
export function stepIn(name: string): { step: number; run: string } | undefined {
  const match = PATTERNS.map((pattern) => [...name.matchAll(pattern)].at(-1)).find(Boolean);
  if (!match) return undefined;
  const [, digits, scale = ''] = match;
  const run = name.slice(0, match.index).replace(FIRST_MARK, '');
  return {
    step: Math.round(Number(digits) * (SCALES[scale.toLowerCase()] ?? 1)),
    run: run.replace(/[-_ ./\\]+$/, ''),
  };
}

export interface CheckpointSeries {
  /** Otherwise each `x` is a place in the natural order of the names. */
  bySteps: boolean;
  lines: { name: string; points: { x: number; entry: Entry }[] }[];
  /** Those with no step in their names, where others have one. */
  leftOut: Entry[];
}

/** The path also names the training, unless its step is another than the name's. */
function stepOf({ name, path = name }: Entry) {
  const [named, located] = [name, path].map(stepIn);
  return !named || located?.step === named.step ? located : named;
}

export function checkpointSeries(all: readonly Entry[]): CheckpointSeries {
  const entries = all.filter(isOwn).sort((a, b) => naturalOrder(a.name, b.name));
  const read = entries.map((entry) => ({ entry, found: stepOf(entry) }));
  const stepped = read.flatMap(({ entry, found }) => (found ? [{ entry, ...found }] : []));
  if (new Set(stepped.map(({ step }) => step)).size < 2) {
    const points = entries.map((entry, x) => ({ x, entry }));
    return { bySteps: false, lines: [{ name: 'Checkpoints', points }], leftOut: [] };
  }
  const lines = [...groupBy(stepped, ({ run }) => run)].map(([run, own]) => ({
    name: run || 'Checkpoints',
    points: own.map(({ step, entry }) => ({ x: step, entry })).sort((a, b) => a.x - b.x),
  }));
  return { bySteps: true, lines, leftOut: read.flatMap(({ entry, found }) => (found ? [] : entry)) };
}
