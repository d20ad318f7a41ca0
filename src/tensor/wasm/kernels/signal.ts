// What the signal metrics and the pitch tracker do with frames of sound. A size is at most 2048.
// A bank holds, for each band in turn, its first bin, its number of weights, and those.
import { loadFrames, MAGNITUDE, POWER, REAL_PART, spectrum, vectorAt } from './fft';
import { at, dot, keep, log, madd, share, total } from './simd';
import { scratch } from './thread';

/** Output `n` is the input from `n * down / up` on, times the row of `weights` that the remainder names. */
export function polyphase(
  task: i32,
  tasks: i32,
  output: usize,
  count: i32,
  input: usize,
  weights: usize,
  taps: i32,
  up: i32,
  down: i32,
): void {
  const first = share(count, task, tasks),
    whole = down / up,
    part = down % up;
  let from = <i32>((<i64>first * down) / up),
    phase = <i32>((<i64>first * down) % up);
  for (let n = first, end = share(count, task + 1, tasks); n < end; n++) {
    store<f32>(at(output, n), dot(at(input, from), at(weights, phase * taps), taps));
    from += whole;
    phase += part;
    if (phase >= up) {
      phase -= up;
      from++;
    }
  }
}

/** Where a task's frames begin: on a multiple of four. */
// @inline
function firstFrame(frames: i32, task: i32, tasks: i32): i32 {
  return 4 * share((frames + 3) / 4, task, tasks);
}

function applyBank(to: usize, bins: usize, bank: usize, bands: i32): void {
  for (let band = 0; band < bands; band++) {
    const from = vectorAt(bins, <i32>load<f32>(bank)),
      count = <i32>load<f32>(bank, 4);
    let sum = f32x4.splat(0);
    for (let i = 0; i < count; i++)
      sum = madd(v128.load(vectorAt(from, i)), v128.load32_splat(at(bank, i), 8), sum);
    v128.store(vectorAt(to, band), sum);
    bank = at(bank, 2 + count);
  }
}

/** A row of `width` values for each of the first `rows` lanes. */
function storeRows(to: usize, vectors: usize, width: i32, rows: i32): void {
  for (let lane = 0; lane < min(4, rows); lane++) {
    for (let i = 0; i < width; i++)
      store<f32>(at(to, lane * width + i), load<f32>(at(vectors, 4 * i + lane)));
  }
}

/** A row for each frame: the energy in each band. */
export function bandEnergies(
  task: i32,
  tasks: i32,
  energies: usize,
  wave: usize,
  frames: i32,
  hop: i32,
  plan: usize,
  size: i32,
  span: i32,
  bank: usize,
  bands: i32,
): void {
  const bins = vectorAt(scratch, size);
  for (let t = firstFrame(frames, task, tasks), end = firstFrame(frames, task + 1, tasks); t < end; t += 4) {
    loadFrames(scratch, wave, t, frames, hop, f32x4.splat(0), plan, size, span);
    spectrum(bins, scratch, plan, size, POWER);
    applyBank(scratch, bins, bank, bands);
    storeRows(at(energies, t * bands), scratch, bands, frames - t);
  }
}

/** A row for each frame, less its value in `means`: its products with itself at the first `lags` lags. */
export function autocorrelations(
  task: i32,
  tasks: i32,
  rows: usize,
  wave: usize,
  frames: i32,
  hop: i32,
  plan: usize,
  size: i32,
  span: i32,
  means: usize,
  lags: i32,
): void {
  const power = vectorAt(scratch, size);
  for (let t = firstFrame(frames, task, tasks), end = firstFrame(frames, task + 1, tasks); t < end; t += 4) {
    loadFrames(scratch, wave, t, frames, hop, keep(v128.load(at(means, t)), frames - t), plan, size, span);
    spectrum(power, scratch, plan, size, POWER);
    // A power spectrum is even, so transforming it again inverts it, but for a factor.
    for (let k = 1; k < size / 2; k++) v128.store(vectorAt(power, size - k), v128.load(vectorAt(power, k)));
    spectrum(scratch, power, plan, size, REAL_PART);
    storeRows(at(rows, t * lags), scratch, lags, frames - t);
  }
}

/**
 * Over the first `rows` lanes: the mean of |a - b| + |log10(a²) - log10(b²)|, with a floor under the logarithms. Their sum
 * is one logarithm of a product of ratios, whose exponent is counted apart so that it cannot overflow.
 */
function distance(a: usize, b: usize, count: i32, rows: i32): f32 {
  const floor = f32x4.splat(1e-5),
    one = f32x4.splat(1),
    fraction = i32x4.splat(0x7fffff);
  let linear = f32x4.splat(0),
    product = one,
    exponent = i32x4.splat(-127 * count);
  for (let i = 0; i < count; i++) {
    const x = v128.load(vectorAt(a, i)),
      y = v128.load(vectorAt(b, i)),
      high = f32x4.pmax(x, y),
      low = f32x4.pmin(x, y);
    linear = f32x4.add(linear, f32x4.abs(f32x4.sub(x, y)));
    product = f32x4.mul(product, f32x4.div(f32x4.pmax(high, floor), f32x4.pmax(low, floor)));
    exponent = i32x4.add(exponent, i32x4.shr_u(product, 23));
    product = v128.or(v128.and(product, fraction), one);
  }
  const logs = madd(f32x4.convert_i32x4_s(exponent), f32x4.splat(0.69314718), log(product));
  return total(keep(madd(logs, f32x4.splat(0.868588964), linear), rows)) / <f32>count;
}

/** A pair for each four frames: the sum of their distances between magnitudes, on the bins and on the bands. */
export function spectralDistances(
  task: i32,
  tasks: i32,
  sums: usize,
  first: usize,
  second: usize,
  frames: i32,
  hop: i32,
  plan: usize,
  size: i32,
  bank: usize,
  bands: i32,
): void {
  const count = size / 2 + 1,
    a = vectorAt(scratch, size),
    b = vectorAt(a, count),
    secondBands = vectorAt(scratch, bands);
  for (let t = firstFrame(frames, task, tasks), end = firstFrame(frames, task + 1, tasks); t < end; t += 4) {
    loadFrames(scratch, first, t, frames, hop, f32x4.splat(0), plan, size, size);
    spectrum(a, scratch, plan, size, MAGNITUDE);
    loadFrames(scratch, second, t, frames, hop, f32x4.splat(0), plan, size, size);
    spectrum(b, scratch, plan, size, MAGNITUDE);
    store<f32>(at(sums, t / 2), distance(a, b, count, frames - t));
    applyBank(scratch, a, bank, bands);
    applyBank(secondBands, b, bank, bands);
    store<f32>(at(sums, t / 2), distance(scratch, secondBands, bands, frames - t), 4);
  }
}
