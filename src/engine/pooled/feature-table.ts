import { chunks, defined } from '../../base/collections.ts';
import type { Stage } from '../../base/job.ts';
import type { Core } from '../../tensor/core/core.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import type { ModelCard } from '../../upstreams/upstream.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Platform } from '../platform.ts';
import { Overflow } from './overflow.ts';

/** The most rows that training or evaluation holds at once. */
export const ROWS_AT_ONCE = 3200;
const READ_AT_ONCE = 256;

/** Where mean features come from: a run's cache, or what a finished run left. */
export interface MeanSource {
  upstream: { card: ModelCard };
  read(excerpts: readonly Excerpt[], stage: Stage): Promise<Float32Array[]>;
}

/**
 * Pooled features in the core's memory, a row for each excerpt. The first to come stay, since in shuffled passes a row
 * that was just used is the least likely to be next. The rest take turns in the last rows. What is trained does not
 * depend on the table's size.
 */
export class FeatureTable {
  readonly tensor: Tensor;
  private readonly rowOf = new Map<Excerpt, number>();
  private readonly overflow: Overflow;
  private readonly lastingRows: number;
  private nextLasting = 0;
  /** Who has each of the rows after the lasting ones. */
  private readonly holders: Excerpt[] = [];
  private nextTurn = 0;

  constructor(
    core: Core,
    private readonly cache: MeanSource,
    capacity: number,
    platform: Pick<Platform, 'openScratch'>,
    private readonly atOnce = Math.min(capacity, ROWS_AT_ONCE),
  ) {
    const { layers, width } = cache.upstream.card;
    this.tensor = core.empty(capacity, layers.length * width);
    this.overflow = new Overflow(platform, this.tensor.columns);
    this.lastingRows = capacity - atOnce;
  }

  /** The rows of at most `atOnce` different excerpts, until the next call. */
  async hold(excerpts: readonly Excerpt[], stage: Stage): Promise<Int32Array> {
    const wanted = new Set(excerpts);
    const unread: Excerpt[] = [];
    for (const excerpt of wanted) {
      if (this.rowOf.has(excerpt)) continue;
      const values = this.overflow.get(excerpt);
      if (values) await this.place(excerpt, values, wanted);
      else unread.push(excerpt);
    }
    for (const group of chunks(unread, READ_AT_ONCE)) {
      const values = await this.cache.read(group, stage);
      for (const [index, excerpt] of group.entries()) await this.place(excerpt, values[index], wanted);
      await stage.skip(0);
    }
    return Int32Array.from(excerpts, (excerpt) => defined(this.rowOf.get(excerpt)));
  }

  close(): Promise<void> {
    return this.overflow.close();
  }

  private async place(excerpt: Excerpt, values: Float32Array, wanted: Set<Excerpt>): Promise<void> {
    const lasts = !excerpt.once && this.nextLasting < this.lastingRows;
    const row = lasts ? this.nextLasting++ : await this.takeTurn(excerpt, wanted);
    this.rowOf.set(excerpt, row);
    this.tensor.write(values, row * this.tensor.columns);
  }

  private async takeTurn(excerpt: Excerpt, wanted: Set<Excerpt>): Promise<number> {
    const { tensor, holders, atOnce } = this;
    while (wanted.has(holders[this.nextTurn % atOnce])) this.nextTurn++;
    const turn = this.nextTurn++ % atOnce;
    const [row, leaver] = [this.lastingRows + turn, holders.at(turn)];
    if (leaver) {
      await this.overflow.keep(leaver, () => tensor.view(row * tensor.columns, 1, tensor.columns).read());
      this.rowOf.delete(leaver);
    }
    holders[turn] = excerpt;
    return row;
  }
}
