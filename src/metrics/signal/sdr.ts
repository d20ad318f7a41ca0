/** Ratios of signal to distortion, in decibels. Both waves have one length. NaN where either is silent. */
import { Fft } from '../../audio/fft.ts';

/** An exact copy would give infinity, and so would the mean of any set that holds one. */
export const MOST_DB = 100;
const FILTER_TAPS = 512;
const POINTS = 4096;

const fft = new Fft(POINTS);

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Of the part of some energy that the reference explains, to the rest. */
function decibels(explained: number, energy: number): number {
  return Math.max(-MOST_DB, Math.min(MOST_DB, 10 * Math.log10(explained / Math.max(0, energy - explained))));
}

/** Scale-invariant, with no mean removed: what pb_bss and so SUPERB-SG compute. */
export function siSdr(reference: Float32Array, estimate: Float32Array): number {
  return decibels(dot(reference, estimate) ** 2 / dot(reference, reference), dot(estimate, estimate));
}

/** For each delay of the reference, a pair: its product with the estimate, and with itself. */
function correlations(reference: Float32Array, estimate: Float32Array): Float64Array {
  const [pairs, block, sums] = [0, 1, 2].map(() => new Float64Array(2 * POINTS));
  const step = POINTS - FILTER_TAPS;
  for (let start = 0; start < reference.length; start += step) {
    const left = reference.length - start;
    pairs.fill(0);
    for (let i = 0; i < Math.min(step, left); i++) pairs[2 * i] = reference[start + i];
    block.set(fft.transform(pairs));
    pairs.fill(0);
    for (let i = 0; i < Math.min(POINTS, left); i++) {
      pairs[2 * i] = reference[start + i];
      pairs[2 * i + 1] = estimate[start + i];
    }
    const both = fft.transform(pairs);
    // The two parts are exchanged, so that the last transform is an inverse.
    for (let k = 0; k < sums.length; k += 2) {
      sums[k + 1] += block[k] * both[k] + block[k + 1] * both[k + 1];
      sums[k] += block[k] * both[k + 1] - block[k + 1] * both[k];
    }
  }
  return fft
    .transform(sums)
    .subarray(0, 2 * FILTER_TAPS)
    .map((value) => value / POINTS);
}

/**
 * BSS Eval's for one source, as mir_eval's `bss_eval_sources`: any filter of 512 taps is forgiven. Levinson's
 * recursion makes the delayed references orthogonal, so each adds its own share of the estimate's energy.
 */
export function sdr(reference: Float32Array, estimate: Float32Array): number {
  const products = correlations(reference, estimate);
  let [predictor, next] = [new Float64Array(FILTER_TAPS), new Float64Array(FILTER_TAPS)];
  predictor[0] = 1;
  let error = products[1];
  let explained = products[0] ** 2 / error;
  for (let order = 1; order < FILTER_TAPS; order++) {
    let overlap = 0;
    for (let i = 0; i < order; i++) overlap += predictor[i] * products[2 * (order - i) + 1];
    const reflection = -overlap / error;
    error *= 1 - reflection ** 2;
    // What is left of a pure tone, say, is rounding.
    if (!(error > 1e-14 * products[1])) break;
    let shared = 0;
    for (let i = 0; i <= order; i++) {
      next[i] = predictor[i] + reflection * predictor[order - i];
      shared += next[i] * products[2 * (order - i)];
    }
    [predictor, next] = [next, predictor];
    explained += shared ** 2 / error;
  }
  const energy = dot(estimate, estimate);
  return energy > 0 ? decibels(explained, energy) : NaN;
}
