import { doubleFft, type DoubleFftExports } from '../tensor/wasm/generated/double-fft.ts';
import { growMemory } from '../tensor/wasm/memory.ts';

const RADICES = [4, 5, 2] as const;
const POINT_BYTES = 16;
const FIFTHS = [1, 2].flatMap((k) => [Math.cos((2 * Math.PI * k) / 5), Math.sin((2 * Math.PI * k) / 5)]);
const ROOTS_ADDRESS = 8 * FIFTHS.length;

/** The first `count` of the `order`-th roots of unity, clockwise, as pairs. */
export function roots(order: number, count: number): Float64Array {
  return Float64Array.from({ length: 2 * count }, (_, at) =>
    (at % 2 ? Math.sin : Math.cos)((-2 * Math.PI * (at >> 1)) / order),
  );
}

/** All transforms share one memory. It holds the fifths, the last one's roots, and two copies of its points. */
class Workspace {
  readonly kernels: DoubleFftExports;
  values = new Float64Array();
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private roots?: Float64Array;

  constructor() {
    const module = new WebAssembly.Module(Uint8Array.from(atob(doubleFft), (one) => one.charCodeAt(0)));
    const { exports } = new WebAssembly.Instance(module, { env: { memory: this.memory } });
    this.kernels = exports as unknown as DoubleFftExports;
  }

  use(roots: Float64Array): this {
    if (roots === this.roots) return this;
    growMemory(this.memory, ROOTS_ADDRESS + 3 * roots.byteLength);
    this.values = new Float64Array(this.memory.buffer);
    this.values.set(FIFTHS);
    this.values.set(roots, FIFTHS.length);
    this.roots = roots;
    return this;
  }
}

let workspace: Workspace | undefined;

/** The transform of complex points, held as pairs, whose number has only the prime factors 2 and 5. */
export class Fft {
  private readonly result: Float64Array;
  private readonly roots: Float64Array;
  private readonly passes: { name: keyof DoubleFftExports; count: number; stride: number }[] = [];

  constructor(points: number) {
    this.result = new Float64Array(2 * points);
    this.roots = roots(points, points);
    for (let count = points; count > 1;) {
      const radix = RADICES.find((one) => count % one === 0);
      if (!radix) throw new Error(`There is no FFT of size ${2 * points}.`);
      this.passes.push({
        name: `radix${radix}`,
        count: count / radix,
        stride: (POINT_BYTES * points) / count,
      });
      count /= radix;
    }
  }

  /** What it gives is valid until the next call. */
  transform(pairs: Float64Array): Float64Array {
    const { result } = this;
    const { kernels, values } = (workspace ??= new Workspace()).use(this.roots);
    let from = ROOTS_ADDRESS + result.byteLength;
    let to = from + result.byteLength;
    values.set(pairs, from / 8);
    for (const { name, count, stride } of this.passes) {
      kernels[name](from, to, ROOTS_ADDRESS, count, stride, 0);
      const done = to;
      to = from;
      from = done;
    }
    result.set(values.subarray(from / 8, from / 8 + result.length));
    return result;
  }
}

/** The power spectrum of real frames of one even size whose prime factors are 2 and 5, such as 400 and 512. */
export class PowerSpectrum {
  /** Filled by the caller before each {@link compute}. */
  readonly frame: Float64Array;
  private readonly power: Float64Array;
  private readonly halfRoots: Float64Array;
  private readonly fft: Fft;

  constructor(size: number) {
    this.frame = new Float64Array(size);
    this.power = new Float64Array(size / 2 + 1);
    this.halfRoots = roots(size, size / 2);
    this.fft = new Fft(size / 2);
  }

  /** `size / 2 + 1` bins, valid until the next call. */
  compute(): Float64Array {
    // Even and odd samples are the real and imaginary parts of one transform of half the size.
    const z = this.fft.transform(this.frame);
    const { power, halfRoots } = this;
    const size = z.length;
    power[0] = (z[0] + z[1]) ** 2;
    power[size / 2] = (z[0] - z[1]) ** 2;
    for (let k = 2, mirror = size - 2; k <= mirror; k += 2, mirror -= 2) {
      const evenRe = z[k] + z[mirror], evenIm = z[k + 1] - z[mirror + 1]; // prettier-ignore
      const oddRe = z[k + 1] + z[mirror + 1], oddIm = z[mirror] - z[k]; // prettier-ignore
      const re = oddRe * halfRoots[k] - oddIm * halfRoots[k + 1];
      const im = oddRe * halfRoots[k + 1] + oddIm * halfRoots[k];
      power[k >> 1] = ((evenRe + re) ** 2 + (evenIm + im) ** 2) / 4;
      power[mirror >> 1] = ((evenRe - re) ** 2 + (evenIm - im) ** 2) / 4;
    }
    return power;
  }
}
