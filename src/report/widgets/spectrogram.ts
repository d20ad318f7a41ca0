import { magnitudes, stft } from '../../audio/stft.ts';
import { toBase64 } from '../../engine/stored-sound.ts';

const [MOST_COLUMNS, ROWS] = [320, 128];
const [SIZE, LEAST_HOP] = [512, 32];
/** Against a sine at full scale. The range is fixed, so that two pictures can be compared. */
const [FAINTEST_DB, LOUDEST_DB] = [-95, -25];
const [HEADER_BYTES, SHADES] = [54, 256];

/** The address of a grey picture, in which louder is lighter. It is a BMP file, whose rows run upwards. */
export function spectrogramUrl(samples: Float32Array): string {
  const spectra = stft(samples, {
    size: SIZE,
    hop: Math.max(LEAST_HOP, Math.ceil(samples.length / (MOST_COLUMNS - 1))),
  });
  const { frames, bins } = spectra;
  const values = magnitudes(spectra);
  const [stride, start] = [4 * Math.ceil(frames / 4), HEADER_BYTES + 4 * SHADES];
  const bytes = new Uint8ClampedArray(start + stride * ROWS);
  bytes.set(new TextEncoder().encode('BM'));
  // The file's size and where its pixels begin; the header's size, the picture's, and one plane of 8 bits.
  bytes.set(
    new Uint8Array(Uint32Array.of(bytes.length, 0, start, 40, frames, ROWS, 1 | (8 << 16)).buffer),
    2,
  );
  for (let shade = 0; shade < SHADES; shade++) bytes.set([shade, shade, shade], HEADER_BYTES + 4 * shade);
  for (let row = 0; row < ROWS; row++) {
    for (let frame = 0; frame < frames; frame++) {
      const at = frame * bins + 2 * row;
      const decibels = 20 * Math.log10(Math.max(values[at], values[at + 1]) / (SIZE / 4));
      bytes[start + row * stride + frame] = (SHADES * (decibels - FAINTEST_DB)) / (LOUDEST_DB - FAINTEST_DB);
    }
  }
  return `data:image/bmp;base64,${toBase64(new Uint8Array(bytes.buffer))}`;
}
