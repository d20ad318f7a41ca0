import { batchesOf, defined, range, sum } from '../../base/collections.ts';
import type { InputFile } from '../../base/files.ts';

/** Each shard gets about this many stretches of the corpus, so that none has only its long or its compressed files. */
const STRETCHES_PER_SHARD = 8;

const weightOf = ({ size }: InputFile) => Math.max(1, size);

/**
 * Divides files among shards by their sizes, without reading any. Neighbours stay together, since the rows of a Parquet
 * file and the parts of a recording are read together. A file that several runs use keeps its first shard.
 */
export class Dealer {
  private readonly shards = new Map<string, number>();
  private readonly loads: number[];

  constructor(count: number) {
    this.loads = range(count).map(() => 0);
  }

  /** Gives each file's shard, from 1. */
  deal(files: readonly InputFile[]): number[] {
    const { shards, loads } = this;
    const fresh = files.filter(({ path }) => !shards.has(path));
    const stretches = batchesOf(
      fresh,
      weightOf,
      sum(fresh.map(weightOf)) / loads.length / STRETCHES_PER_SHARD,
    )
      .map((stretch) => ({ stretch, weight: sum(stretch.map(weightOf)) }))
      .sort((a, b) => b.weight - a.weight);
    for (const { stretch, weight } of stretches) {
      const lightest = loads.indexOf(Math.min(...loads));
      loads[lightest] += weight;
      for (const { path } of stretch) shards.set(path, lightest + 1);
    }
    return files.map(({ path }) => defined(shards.get(path)));
  }
}
