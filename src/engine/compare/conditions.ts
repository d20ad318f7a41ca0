/** All that must be the same before two scores may be ranked together. */
import { linked, sum } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import type { Recipe } from '../recipe.ts';
import { isProbe, labelOf, type Summary } from '../summary.ts';
import { tuningSettings } from '../tuning/describe.ts';
import { earlySource } from '../upgrade.ts';

/** By their names for people. One that is absent has its default. */
export type Conditions = Map<string, string>;

const WIDTH = 'Head width';
const TEST_SET = 'Test set';
const TRAINING_DATA = 'Training data';

/** Any other field of a recipe is a condition. These name what is compared, are in a hash, change no first metric, or are put in words apart. */
const NOT_CONDITIONS = new Set<string>([
  'formatVersion',
  'upstream',
  'normalize',
  'layerOutputs',
  'task',
  'label',
  'data',
  'lexicon',
  'noise',
  'skipBadClips',
  'seed',
  'width',
  'runtime',
  'trainOn',
  'budgetGb',
  'probeLayers',
  'languageModel',
  'tuning',
] satisfies (keyof Recipe)[]);

const NAMES = new Map([
  ['preset', 'Preset'],
  ['lr', 'Learning rates'],
  ['steps', 'Steps'],
  ['shares', 'Training shares'],
  ['options', 'Options'],
  ['textEncoder', 'Text encoder'],
]);

export const widthOf = (summary: Summary) => (isProbe(summary) ? summary.headWidth : undefined);

const spelt = (value: unknown): string =>
  Array.isArray(value) ? [...new Set(value.map(spelt))].sort().join(', ') : String(value);

/** But for the head's width. */
export function protocolOf(summary: Summary): Conditions {
  const conditions: Conditions = new Map([
    ['Task', summary.task.id],
    ['Label', labelOf(summary) ?? 'none'],
    ['Metric', Object.keys(summary.metrics)[0]],
  ]);
  if (!isProbe(summary)) return conditions.set('Scoring', summary.signature);
  if (summary.recipe.tuning) conditions.set('Tuning', tuningSettings(summary.recipe.tuning));
  for (const [field, value] of Object.entries(summary.recipe).sort()) {
    if (value === undefined || NOT_CONDITIONS.has(field)) continue;
    const isRecord = typeof value === 'object' && !Array.isArray(value);
    conditions.set(NAMES.get(field) ?? field, isRecord ? JSON.stringify(value) : spelt(value));
  }
  return conditions;
}

/** Gives one name to all of these runs that are on one dataset, whatever their seeds. Their splits may still differ. */
export function corpusAmong(summaries: readonly Summary[]): (summary: Summary) => string {
  const probes = summaries.filter(isProbe);
  const sources = new Set(probes.map(({ data }) => data.drawnFrom));
  const links = probes.flatMap(({ data, hashes }): [string, string][] => {
    if (!data.drawnFrom) return [[hashes.data, `${hashes.testSet} ${sum(Object.values(data.clips))}`]];
    const names = [data.drawnFrom, ...(sources.has(earlySource(data)) ? [earlySource(data)] : [])];
    return names.map((name) => [hashes.data, name]);
  });
  const corpusOf = linked(links);
  return (summary) => corpusOf(splitOf(summary));
}

/** A hash of all the data, and of how it is split. */
export function splitOf(summary: Summary): string {
  return isProbe(summary) ? summary.hashes.data : summary.hashes.testSet;
}

export function conditionsOf(summary: Summary): Conditions {
  const conditions = protocolOf(summary);
  const hashed = (hash: string) => `hash ${hash.slice(0, 8)}`;
  if (!isProbe(summary)) return conditions.set(TEST_SET, hashed(summary.hashes.testSet));
  const { data, hashes } = summary;
  return conditions
    .set(WIDTH, String(widthOf(summary) ?? 'none'))
    .set(TEST_SET, `${plural(data.clips.test, 'clip')}, ${hashed(hashes.testSet)}`)
    .set(TRAINING_DATA, `${plural(data.clips.train, 'clip')}, ${hashed(hashes.data)}`);
}

/** The names of the conditions in which they differ. Another test set says all there is to say of the data. */
export function differing(a: Conditions, b: Conditions): string[] {
  const names = [...new Set([...a.keys(), ...b.keys()])].filter((name) => a.get(name) !== b.get(name));
  return names.filter((name) => name !== TRAINING_DATA || !names.includes(TEST_SET));
}

export function valueOf(conditions: Conditions, name: string): string {
  return conditions.get(name) ?? 'default';
}
