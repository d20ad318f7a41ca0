/** Normalisation within one clip. Inputs are left as they are. */

import type { Frames } from '../tensor/frames.ts';

/** Removes each column's mean, and divides by `spreadOf` its sum of squared deviations. */
function normaliseColumns(input: Frames, spreadOf: (squares: number) => number): Frames {
  const { data: x, frames, width } = input;
  const means = new Float64Array(width);
  const squares = new Float64Array(width);
  for (let row = 0; row < x.length; row += width) {
    for (let i = 0; i < width; i++) means[i] += x[row + i];
  }
  for (let i = 0; i < width; i++) means[i] /= frames;
  for (let row = 0; row < x.length; row += width) {
    for (let i = 0; i < width; i++) squares[i] += (x[row + i] - means[i]) ** 2;
  }
  const gains = squares.map((total) => 1 / spreadOf(total));
  const data = new Float32Array(x.length);
  for (let row = 0; row < x.length; row += width) {
    for (let i = 0; i < width; i++) data[row + i] = (x[row + i] - means[i]) * gains[i];
  }
  return { data, frames, width };
}

/**
 * Zero mean and unit sample variance in each dimension. The epsilon is added to the `deviation` (s3prl: 1e-10)
 * or to the `variance` (w2v-BERT: 1e-7). A single frame becomes zeros.
 */
export function cmvn(features: Frames, epsilonOn: 'deviation' | 'variance' = 'deviation'): Frames {
  const degrees = Math.max(1, features.frames - 1);
  return normaliseColumns(features, (squares) =>
    epsilonOn === 'deviation' ? Math.sqrt(squares / degrees) + 1e-10 : Math.sqrt(squares / degrees + 1e-7),
  );
}

/** A waveform with zero mean and unit variance. transformers' epsilon is 1e-7, and fairseq's 1e-5. */
export function standardise(wave: Frames, epsilon: number): Frames {
  return normaliseColumns(wave, (squares) => Math.sqrt(squares / wave.frames + epsilon));
}

/** A plain loop is several times as fast as `map`. */
export function amplified(wave: Float32Array, gain: number): Float32Array<ArrayBuffer> {
  const louder = new Float32Array(wave.length);
  for (let i = 0; i < wave.length; i++) louder[i] = wave[i] * gain;
  return louder;
}

/** A waveform whose root mean square is `decibels` relative to full scale. */
export function scaleToLevel(wave: Frames, decibels: number): Frames {
  const { data } = wave;
  let squares = 0;
  for (let i = 0; i < data.length; i++) squares += data[i] ** 2;
  const gain = 10 ** (decibels / 20) / (Math.sqrt(squares / data.length) + 1e-10);
  return { ...wave, data: amplified(data, gain) };
}
