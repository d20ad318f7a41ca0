import { damaged, unsupported } from './faults.ts';
import type { Decoding, Mixer } from './sound.ts';
import type { ByteSource } from './source.ts';

const BYTES_AT_ONCE = 2 ** 20;

export interface PcmFormat {
  encoding: 'signed' | 'unsigned' | 'float' | 'a-law' | 'mu-law';
  /** Odd depths fill the high bits of these bytes, so they need no handling of their own. */
  sampleBytes: number;
  littleEndian: boolean;
  channels: number;
  rate: number;
}

/** ITU-T G.711: a sign, a three-bit exponent and a four-bit mantissa, with some bits inverted. */
const MU_LAW = Float32Array.from({ length: 256 }, (_, byte) => {
  const magnitude = ((((~byte & 15) << 3) + 132) << ((~byte >> 4) & 7)) - 132;
  return (byte & 128 ? magnitude : -magnitude) / 2 ** 15;
});
const A_LAW = Float32Array.from({ length: 256 }, (_, byte) => {
  const exponent = ((byte ^ 0x55) >> 4) & 7;
  const mantissa = (((byte ^ 0x55) & 15) << 4) + 8;
  const magnitude = exponent ? (mantissa + 256) << (exponent - 1) : mantissa;
  return (byte & 128 ? magnitude : -magnitude) / 2 ** 15;
});

const READERS: Partial<Record<string, (view: DataView, at: number, little: boolean) => number>> = {
  '8-bit unsigned': (view, at) => (view.getUint8(at) - 128) / 2 ** 7,
  '8-bit signed': (view, at) => view.getInt8(at) / 2 ** 7,
  '16-bit signed': (view, at, little) => view.getInt16(at, little) / 2 ** 15,
  '24-bit signed': (view, at, little) =>
    (view.getInt16(little ? at + 1 : at, little) * 256 + view.getUint8(little ? at : at + 2)) / 2 ** 23,
  '32-bit signed': (view, at, little) => view.getInt32(at, little) / 2 ** 31,
  '32-bit float': (view, at, little) => view.getFloat32(at, little),
  '64-bit float': (view, at, little) => view.getFloat64(at, little),
  '8-bit a-law': (view, at) => A_LAW[view.getUint8(at)],
  '8-bit mu-law': (view, at) => MU_LAW[view.getUint8(at)],
};

/** For one channel, little-endian: nearly every speech corpus, and all the audio that is made here. */
const PLAIN_READERS: Partial<Record<string, (bytes: ArrayBuffer) => Float32Array<ArrayBuffer>>> = {
  '16-bit signed': (bytes) => {
    const integers = new Int16Array(bytes);
    const samples = new Float32Array(integers.length);
    for (let i = 0; i < samples.length; i++) samples[i] = integers[i] / 2 ** 15;
    return samples;
  },
  '32-bit float': (bytes) => {
    const samples = new Float32Array(bytes);
    // As in a sum of channels, -0 becomes 0.
    for (let i = 0; i < samples.length; i++) samples[i] += 0;
    return samples;
  },
};

/** The bytes of a file that hold its samples. */
export interface PcmData {
  at: number;
  size: number;
}

/** Interleaved samples, scaled so that full scale is 1. */
export async function* decodePcm(
  source: ByteSource,
  { at, size }: PcmData,
  { encoding, sampleBytes, littleEndian, channels, rate }: PcmFormat,
  mixer: Mixer,
  firstChannel = false,
): Decoding {
  if (channels < 1) throw damaged('its header gives no channels');
  const name = `${8 * sampleBytes}-bit ${encoding}`;
  const read = READERS[name];
  if (!read) throw unsupported(`${name} audio`);
  const frameBytes = sampleBytes * channels;
  const length = Math.floor(size / frameBytes);
  mixer.checkLimits(length, rate);

  const plain = channels === 1 && littleEndian ? PLAIN_READERS[name] : undefined;
  const mix = (bytes: Uint8Array) => {
    // The copy is aligned, as a typed array needs. A Buffer's `slice` would make none.
    if (plain)
      return plain(new Uint8Array(bytes.subarray(0, bytes.length - (bytes.length % frameBytes))).buffer);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const samples = new Float32Array(Math.floor(bytes.length / frameBytes));
    const used = firstChannel ? 1 : channels;
    for (let i = 0; i < samples.length; i++) {
      let total = 0;
      for (let c = 0; c < used; c++) total += read(view, i * frameBytes + c * sampleBytes, littleEndian);
      samples[i] = total / used;
    }
    return samples;
  };
  for (let done = 0; done < length;) {
    const count = Math.min(length - done, Math.ceil(BYTES_AT_ONCE / frameBytes));
    mixer.addMixed(mix(await source.read(at + done * frameBytes, count * frameBytes)), rate);
    yield (done += count) / length;
  }
}
