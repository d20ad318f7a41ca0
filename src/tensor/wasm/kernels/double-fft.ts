// The passes of `audio/fft.ts`, in double precision. This is a module of its own, with its own memory, so that audio
// needs no core. A vector is one complex value, and no multiply-add is fused, so every engine gives the same bits.
//
// One Stockham pass goes from `x` into `y`. It splits each of the interleaved transforms 2, 4 or 5 ways, into parts of
// `count` points. `stride` is in bytes, and `w` holds the roots of unity of the whole transform.

const POINT: usize = 16;

// @inline
function cosineAt(root: usize): v128 {
  return v128.load64_splat(root);
}

/** With the signs that {@link turned} needs. */
// @inline
function sineAt(root: usize): v128 {
  return f64x2.mul(v128.load64_splat(root, 8), f64x2(-1, 1));
}

/** z · (cos + i·sin) */
// @inline
function turned(z: v128, cos: v128, sin: v128): v128 {
  return f64x2.add(f64x2.mul(z, cos), f64x2.mul(f64x2.shuffle(z, z, 1, 0), sin));
}

/** -i · (a - b) */
// @inline
function cross(a: v128, b: v128): v128 {
  return f64x2.sub(f64x2.shuffle(a, b, 1, 2), f64x2.shuffle(b, a, 1, 2));
}

export function radix2(x: usize, y: usize, w: usize, count: usize, stride: usize): void {
  const part = count * stride;
  for (let root: usize = 0; root < part; root += stride) {
    const cos = cosineAt(w + root), sin = sineAt(w + root); // prettier-ignore
    for (
      let from = x + root, to = y + 2 * root, end = from + stride;
      from < end;
      from += POINT, to += POINT
    ) {
      const a = v128.load(from), b = v128.load(from + part); // prettier-ignore
      v128.store(to, f64x2.add(a, b));
      v128.store(to + stride, turned(f64x2.sub(a, b), cos, sin));
    }
  }
}

export function radix4(x: usize, y: usize, w: usize, count: usize, stride: usize): void {
  const part = count * stride;
  for (let root: usize = 0; root < part; root += stride) {
    const cos1 = cosineAt(w + root), cos2 = cosineAt(w + 2 * root), cos3 = cosineAt(w + 3 * root); // prettier-ignore
    const sin1 = sineAt(w + root), sin2 = sineAt(w + 2 * root), sin3 = sineAt(w + 3 * root); // prettier-ignore
    for (
      let from = x + root, to = y + 4 * root, end = from + stride;
      from < end;
      from += POINT, to += POINT
    ) {
      const a = v128.load(from), b = v128.load(from + part); // prettier-ignore
      const c = v128.load(from + 2 * part), d = v128.load(from + 3 * part); // prettier-ignore
      const even = f64x2.add(a, c), odd = f64x2.add(b, d); // prettier-ignore
      const gap = f64x2.sub(a, c), crossed = cross(b, d); // prettier-ignore
      v128.store(to, f64x2.add(even, odd));
      v128.store(to + stride, turned(f64x2.add(gap, crossed), cos1, sin1));
      v128.store(to + 2 * stride, turned(f64x2.sub(even, odd), cos2, sin2));
      v128.store(to + 3 * stride, turned(f64x2.sub(gap, crossed), cos3, sin3));
    }
  }
}

/** `fifths` holds the cosine and the sine of one fifth of a turn, and then those of two. */
export function radix5(x: usize, y: usize, w: usize, count: usize, stride: usize, fifths: usize): void {
  const part = count * stride;
  const cos1 = v128.load64_splat(fifths), sin1 = v128.load64_splat(fifths, 8); // prettier-ignore
  const cos2 = v128.load64_splat(fifths, 16), sin2 = v128.load64_splat(fifths, 24); // prettier-ignore
  for (let root: usize = 0; root < part; root += stride) {
    for (
      let from = x + root, to = y + 5 * root, end = from + stride;
      from < end;
      from += POINT, to += POINT
    ) {
      const a = v128.load(from), b = v128.load(from + part), c = v128.load(from + 2 * part); // prettier-ignore
      const d = v128.load(from + 3 * part), e = v128.load(from + 4 * part); // prettier-ignore
      const outer = f64x2.add(b, e), inner = f64x2.add(c, d); // prettier-ignore
      const outerCross = cross(b, e), innerCross = cross(c, d); // prettier-ignore
      const first = f64x2.add(f64x2.add(a, f64x2.mul(cos1, outer)), f64x2.mul(cos2, inner));
      const second = f64x2.add(f64x2.add(a, f64x2.mul(cos2, outer)), f64x2.mul(cos1, inner));
      const firstCross = f64x2.add(f64x2.mul(sin1, outerCross), f64x2.mul(sin2, innerCross));
      const secondCross = f64x2.sub(f64x2.mul(sin2, outerCross), f64x2.mul(sin1, innerCross));
      v128.store(to, f64x2.add(f64x2.add(a, outer), inner));
      storeTurned(to + stride, f64x2.add(first, firstCross), w + root);
      storeTurned(to + 2 * stride, f64x2.add(second, secondCross), w + 2 * root);
      storeTurned(to + 3 * stride, f64x2.sub(second, secondCross), w + 3 * root);
      storeTurned(to + 4 * stride, f64x2.sub(first, firstCross), w + 4 * root);
    }
  }
}

// @inline
function storeTurned(to: usize, z: v128, root: usize): void {
  v128.store(to, turned(z, cosineAt(root), sineAt(root)));
}
