/** A recipe as jobs: an array for each upstream, a job for each run, and one for a grid's comparison. */
import { basename } from 'node:path';
import { groupBy, range } from '../../base/collections.ts';
import { sha256 } from '../../base/hash.ts';
import type { Plan } from '../../engine/plan.ts';
import { cellName } from '../../engine/recipes/file.ts';
import { firstPart, type Store } from '../../store/store.ts';
import { readFinished } from '../finished.ts';
import { comparisonHashes, readReceipt, type Order } from './orders.ts';
import type { Step } from './reconcile.ts';

/** What a shard takes by default: two hours of audio through a Base model, or this much through a front end. */
const SHARD_MACS = 5e13;
const SHARD_AUDIO_SECONDS = 100 * 3600;
const MOST_DEFAULT_SHARDS = 64;

export interface PlacedRun {
  run: Order['runs'][number];
  /** The upstream's name, as part of a file's. */
  model: string;
  plan: Plan;
}

export interface Work extends Omit<Step, 'missing'> {
  title: string;
  order: Order;
}

type Common = Pick<Order, 'version' | 'recipePath' | 'cache' | 'out'>;

const briefHash = async (value: unknown) => (await sha256(JSON.stringify(value))).slice(0, 8);

function shardsFor(runs: PlacedRun[]): number {
  const each = runs.map(({ plan }) =>
    Math.max(1, plan.featureMacs / SHARD_MACS, plan.audioSeconds / SHARD_AUDIO_SECONDS),
  );
  return Math.min(MOST_DEFAULT_SHARDS, Math.ceil(Math.max(...each)));
}

export async function workOf(
  all: PlacedRun[],
  common: Common,
  { isGrid, shards }: { isGrid: boolean; shards?: number },
): Promise<Work[]> {
  const make = (step: Omit<Work, 'order'>, runs: PlacedRun[], tasks = 1): Work => ({
    ...step,
    order: { ...common, kind: step.kind, name: step.name, tasks, runs: runs.map(({ run }) => run) },
  });
  const [arrays, trainings]: Work[][] = [[], []];
  for (const [hash, runs] of groupBy(all, ({ run }) => run.upstreamHash)) {
    const [{ model }] = runs;
    const tasks = shards ?? shardsFor(runs);
    const decisive = runs.map(({ run }) => [run.key, run.runtime, run.recipe.budgetGb]);
    const rivals = `extract-${model}-${hash.slice(0, 6)}-`;
    const name = rivals + (await briefHash([decisive, tasks, common.cache]));
    arrays.push(make({ kind: 'extract', name, rivals, title: model, after: [] }, runs, tasks));

    for (const [folder, [first]] of groupBy(runs, ({ run }) => run.folder)) {
      const isNamed = folder === common.out;
      const own = `train-${isNamed ? `${model}_${first.run.key.slice(0, 12)}` : basename(folder)}`;
      const title = isGrid ? cellName(first.run) : `${first.run.recipe.task} with ${model}`;
      trainings.push(
        make({ kind: 'train', name: own, rivals: isNamed ? 'train-' : own, title, after: [name] }, [first]),
      );
    }
  }
  if (!isGrid) return [...arrays, ...trainings];
  const name = `compare-${await briefHash(all.map(({ run }) => [run.key, run.choices]))}`;
  const after = trainings.map((training) => training.name);
  return [
    ...arrays,
    ...trainings,
    make({ kind: 'compare', name, rivals: 'compare-', title: 'the grid', after }, all),
  ];
}

/** A receipt counts only while all that it lists is still there. */
export async function withMissing(all: Work[], store: Store): Promise<(Work & Step)[]> {
  const listed = new Map<string, Set<string>>();
  async function areStored(keys: string[]): Promise<boolean> {
    for (const hash of new Set(keys.map(firstPart)))
      if (!listed.has(hash)) listed.set(hash, new Set(await store.keys('features', `${hash}/`)));
    return keys.every((key) => listed.get(firstPart(key))?.has(key));
  }

  const steps: (Work & Step)[] = [];
  async function isDone({ kind, order }: Work, task: number): Promise<boolean> {
    const [{ folder, key }] = order.runs;
    if (kind === 'train') return (await readFinished(folder, key, store)) !== undefined;
    const receipt = await readReceipt(order, task);
    if (!receipt) return false;
    if (kind === 'extract') return areStored(receipt);
    const allTrained = steps.every((step) => step.kind !== 'train' || step.missing.length === 0);
    return allTrained && receipt.join() === (await comparisonHashes(order)).join();
  }
  for (const work of all) {
    const missing = [];
    for (const at of range(work.order.tasks)) if (!(await isDone(work, at + 1))) missing.push(at + 1);
    steps.push({ ...work, missing });
  }
  return steps;
}
