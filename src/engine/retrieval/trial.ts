/** One way to retrieve, tried on dev and test: plain cosines, or a map trained at one rate. */
import { chunks, mean, range } from '../../base/collections.ts';
import type { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { initialMap, RankingMap, type RankingShape } from '../../heads/ranking.ts';
import { rankKeys, type Ranked } from '../../metrics/retrieval.ts';
import type { Schedule } from '../../tasks/schedule.ts';
import { linear, normaliseRows } from '../../tensor/autograd/ops.ts';
import { Tape } from '../../tensor/autograd/tape.ts';
import { Scope, type Core } from '../../tensor/core/core.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import type { CurvePoint } from '../result.ts';
import type { Item, Pool, Questions } from './questions.ts';
import type { Gather } from './vectors.ts';

/** Of queries times keys. */
const SCORES_AT_ONCE = 2 ** 20;

export interface Sides {
  core: Core;
  shape: RankingShape;
  queries: Gather;
  keys: Gather;
}

export interface Trial {
  /** The mean reciprocal rank in percent, which tells trials apart where P@1 would tie. */
  dev: number;
  /** For each pool and query. */
  test: Ranked[][];
  bestStep: number;
  curve: CurvePoint[];
}

/** In percent. Each language counts the same. */
export function meanCredit(ranked: readonly Ranked[][], creditOf: (rank: number) => number): number {
  return 100 * mean(ranked.map((pool) => mean(pool.map(({ rank }) => creditOf(rank)))));
}

export const reciprocal = (rank: number) => 1 / rank;

async function rankAll(
  sides: Sides,
  pools: readonly Pool[],
  stage: Stage,
  map?: RankingMap,
): Promise<Ranked[][]> {
  const { core, shape } = sides;
  const excerptsOf = (items: Item[]) => items.map(({ excerpt }) => excerpt);
  const unit = (x: Tensor) => normaliseRows(new Tape(), x);
  const scope = new Scope(core);
  const ranked: Ranked[][] = [];
  let held: { keys: Item[]; tensor: Tensor } | undefined;
  try {
    for (const { queries, keys } of pools) {
      if (held?.keys !== keys) {
        scope.dispose();
        const x = core.within(scope, () =>
          core.from(sides.keys(excerptsOf(keys)), shape.fixedKeys ?? shape.inputs),
        );
        held = { keys, tensor: core.within(scope, () => unit(map?.ofKeys(x) ?? x)) };
      }
      const [offered, own] = [held.tensor, [] as Ranked[]];
      for (const some of chunks(queries, Math.ceil(SCORES_AT_ONCE / Math.max(keys.length, shape.inputs)))) {
        const scores = core.tidy(() => {
          const x = core.from(sides.queries(excerptsOf(some)), shape.inputs);
          return linear(new Tape(), unit(map?.ofQueries(x) ?? x), offered).read();
        });
        some.forEach(({ answer }, row) => {
          const cosines = scores.subarray(row * keys.length, (row + 1) * keys.length);
          own.push(rankKeys(cosines, (key) => keys[key].answer === answer));
        });
        await stage.skip(0);
      }
      ranked.push(own);
    }
  } finally {
    scope.dispose();
  }
  return ranked;
}

export async function withoutMap(sides: Sides, { dev, test }: Questions, stage: Stage): Promise<Trial> {
  const score = meanCredit(await rankAll(sides, dev, stage), reciprocal);
  return { dev: score, test: await rankAll(sides, test, stage), bestStep: 0, curve: [] };
}

/** The stage advances by `steps`, however early training stops. */
export async function withMap(
  sides: Sides,
  questions: Questions,
  { steps, batchSize, evaluateEvery, patience = Infinity }: Schedule,
  { rate, seed }: { rate: number; seed: number },
  stage: Stage,
): Promise<Trial> {
  const { core, shape } = sides;
  const scope = new Scope(core);
  const map = core.within(
    scope,
    () => new RankingMap(core, shape, initialMap(shape, new Random('map', seed)), rate),
  );
  const random = new Random('pairs', seed);
  const sentences = [...questions.train];
  /** Of different sentences, so that no other key of the batch is right too. */
  const drawPairs = () =>
    range(Math.min(batchSize, sentences.length)).map((at) => {
      const other = at + random.below(sentences.length - at);
      [sentences[at], sentences[other]] = [sentences[other], sentences[at]];
      return sentences[at](random);
    });
  try {
    const curve: CurvePoint[] = [];
    let best = { step: 0, dev: -1, evaluations: 0, values: map.adam.values.read() };
    let losses: number[] = [];
    let step = 0;
    while (step < steps && curve.length - best.evaluations < patience) {
      const pairs = drawPairs();
      const [queries, keys] = [
        sides.queries(pairs.map(([query]) => query)),
        sides.keys(pairs.map(([, key]) => key)),
      ];
      losses.push(map.step(queries, keys, random));
      await stage.advance();
      if (++step % evaluateEvery !== 0 && step < steps) continue;
      const dev = meanCredit(await rankAll(sides, questions.dev, stage, map), reciprocal);
      curve.push({ step, loss: Number.isFinite(mean(losses)) ? mean(losses) : null, dev });
      losses = [];
      if (dev > best.dev) best = { step, dev, evaluations: curve.length, values: map.adam.values.read() };
    }
    await stage.skip(steps - step);
    map.adam.values.write(best.values);
    return {
      dev: best.dev,
      test: await rankAll(sides, questions.test, stage, map),
      bestStep: best.step,
      curve,
    };
  } finally {
    scope.dispose();
  }
}
