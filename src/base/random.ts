/** A seeded generator (sfc32). The same seed parts give the same stream on every platform. */
export class Random {
  // Signed from the start, so that the engine keeps them as integers.
  private a = 0x9e3779b9 | 0;
  private b = 0x243f6a88;
  private c = 0xb7e15162 | 0;
  private counter = 1;

  constructor(...seed: (number | string)[]) {
    for (const character of seed.join('\n')) {
      this.b ^= character.codePointAt(0) ?? 0;
      this.next();
    }
    for (let round = 0; round < 12; round++) this.next();
  }

  /** Uniform in [0, 1). */
  next(): number {
    const sum = (this.a + this.b + this.counter++) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  }

  /** A whole number in [0, limit). */
  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  /** How often each place comes up in as many draws as there are places. */
  countDraws(counts: Int32Array): void {
    const places = counts.length;
    counts.fill(0);
    for (let draw = 0; draw < places; draw++) counts[(this.next() * places) | 0]++;
  }

  /** Values uniform in (-bound, bound). */
  uniform(count: number, bound: number): Float32Array<ArrayBuffer> {
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = (2 * this.next() - 1) * bound;
    return values;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
