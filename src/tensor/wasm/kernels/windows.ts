// A convolution's windows, as the rows of a matrix. `x` is one clip of [frames, bins] places that are `xStep` apart,
// with `channels` values in use at each. `windows` is [outFrames, outBins, taps, binTaps, channels], and the first
// window begins `before` frames of zeros ahead of the clip.
import { at, scaleRow, share, storeUpTo } from './simd';

export function unfold(
  task: i32,
  tasks: i32,
  windows: usize,
  x: usize,
  xStep: i32,
  channels: i32,
  frames: i32,
  bins: i32,
  outFrames: i32,
  outBins: i32,
  taps: i32,
  binTaps: i32,
  stride: i32,
  binStride: i32,
  before: i32,
): void {
  const rows = outFrames * outBins;
  // What lies together in `x` is copied together, since there may be only one channel.
  const binsAtOnce = xStep == channels ? binTaps : 1;
  for (let row = share(rows, task, tasks), end = share(rows, task + 1, tasks); row < end; row++) {
    const first = (row / outBins) * stride - before,
      bin = (row % outBins) * binStride;
    let to = at(windows, row * taps * binTaps * channels);
    const isWhole = xStep == channels && binTaps == bins && first >= 0 && first + taps <= frames;
    const framesAtOnce = isWhole ? taps : 1,
      count = framesAtOnce * binsAtOnce * channels;
    for (let frame = first; frame < first + taps; frame += framesAtOnce) {
      for (let j = 0; j < binTaps; j += binsAtOnce, to = at(to, count)) {
        if (frame < 0 || frame >= frames) memory.fill(to, 0, (<usize>count) << 2);
        else scaleRow(to, at(x, (frame * bins + bin + j) * xStep), count, 1);
      }
    }
  }
}

/** Overlap-add, the transpose of `unfold`: each place of `x` becomes the sum of its places in the windows. */
export function fold(
  task: i32,
  tasks: i32,
  windows: usize,
  x: usize,
  xStep: i32,
  channels: i32,
  frames: i32,
  bins: i32,
  outFrames: i32,
  outBins: i32,
  taps: i32,
  binTaps: i32,
  stride: i32,
  binStride: i32,
  before: i32,
): void {
  for (let frame = share(frames, task, tasks), end = share(frames, task + 1, tasks); frame < end; frame++) {
    const lastOut = min(outFrames - 1, (frame + before) / stride);
    for (let bin = 0; bin < bins; bin++) {
      const to = at(x, (frame * bins + bin) * xStep),
        lastBin = min(outBins - 1, bin / binStride);
      for (let c = 0; c < channels; c += 4) storeUpTo(at(to, c), f32x4.splat(0), channels - c);
      for (let o = lastOut, i = frame + before - o * stride; o >= 0 && i < taps; o--, i += stride) {
        for (let p = lastBin, j = bin - p * binStride; p >= 0 && j < binTaps; p--, j += binStride) {
          const from = at(windows, (((o * outBins + p) * taps + i) * binTaps + j) * channels);
          for (let c = 0; c < channels; c += 4)
            storeUpTo(at(to, c), f32x4.add(v128.load(at(to, c)), v128.load(at(from, c))), channels - c);
        }
      }
    }
  }
}
