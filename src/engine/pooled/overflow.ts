import type { Excerpt } from '../features/excerpt.ts';
import type { Platform, Scratch } from '../platform.ts';

/**
 * Rows of pooled features that had to leave memory. Training asks for each of them in every pass, and a scratch file
 * gives it back a hundred times as fast as a browser's store. What finds no room here is read from the store again.
 */
export class Overflow {
  private readonly offsets = new Map<Excerpt, number>();
  private readonly row: Float32Array;
  private scratch?: Scratch;
  private wasOpened = false;
  private isFull = false;

  constructor(
    private readonly platform: Pick<Platform, 'openScratch'>,
    columns: number,
  ) {
    this.row = new Float32Array(columns);
  }

  /** The values last until the next call. */
  get(excerpt: Excerpt): Float32Array | undefined {
    const offset = this.offsets.get(excerpt);
    if (offset === undefined || !this.scratch) return undefined;
    return attempt(this.scratch.read, this.row, offset) ? this.row : undefined;
  }

  /** The file is made for the first row, so most runs never have one. */
  async keep(excerpt: Excerpt, valuesOf: () => Float32Array): Promise<void> {
    if (this.isFull || excerpt.once || this.offsets.has(excerpt)) return;
    if (!this.wasOpened) this.scratch = await this.platform.openScratch?.().catch(() => undefined);
    this.wasOpened = true;
    const { scratch, offsets, row } = this;
    const offset = offsets.size * row.byteLength;
    // The other half of the room is for the state of training, and for whatever else runs.
    const fits = scratch && offset + row.byteLength <= scratch.freeBytes / 2;
    if (fits && attempt(scratch.write, valuesOf(), offset)) offsets.set(excerpt, offset);
    else this.isFull = true;
  }

  async close(): Promise<void> {
    await this.scratch?.close().catch(() => undefined);
  }
}

/** Whether all the values were moved. A failing disk only costs time. */
function attempt(move: Scratch['read' | 'write'], values: Float32Array, offset: number): boolean {
  try {
    return move(values, offset) === values.byteLength;
  } catch {
    return false;
  }
}
