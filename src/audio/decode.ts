import { fileError, InputError, isBadInput } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { describeImpostor } from '../base/signatures.ts';
import { afterId3, textAt } from './decoders/bytes.ts';
import { truncated, unsupported } from './decoders/faults.ts';
import { decodeFlac } from './decoders/flac.ts';
import { decodeMp3, isMp3 } from './decoders/mp3.ts';
import { decodeMp4 } from './decoders/mp4.ts';
import { decodeOgg } from './decoders/ogg.ts';
import { Mixer, type Decoding } from './decoders/sound.ts';
import { ByteSource, tooLargeToHold } from './decoders/source.ts';
import { decodeSphere } from './decoders/sphere.ts';
import { decodeWav } from './decoders/wav.ts';
import { decodeWebm } from './decoders/webm.ts';
import { resample, Resampler } from './resample.ts';

export { SAMPLE_RATE } from './formats.ts';

const SIGNATURE_BYTES = 12;
/** Enough to tell MP3 frames, or what a file that is not audio is. */
const HEAD_BYTES = 65_536;

type Decoder = (source: ByteSource, mixer: Mixer, firstChannel: boolean) => Decoding;

const DECODERS: [signature: RegExp, decode: Decoder][] = [
  [/^(RIFF|RIFX|RF64|BW64).{4}WAVE/s, decodeWav],
  [/^fLaC/, decodeFlac],
  [/^OggS/, decodeOgg],
  [/^NIST_1A/, decodeSphere],
  [/^.{4}ftyp/s, decodeMp4],
  [/^\cZE\xdf\xa3/, decodeWebm],
];

const OTHER_FORMATS: [signature: RegExp, name: string][] = [
  [/^FORM.{4}AIF/s, 'AIFF'],
  [/^caff/, 'CAF'],
  [/^\.snd/, 'Sun AU'],
  [/^#!AMR/, 'AMR'],
  [/^riff/, 'Wave64'],
  [/^wvpk/, 'WavPack'],
  [/^ajkg/, 'Shorten'],
  [/^0&\xb2u/, 'Windows Media'],
  [/^\xff[\xf0\xf1\xf8\xf9]/, 'AAC without an MP4 container'],
];

async function decoderFor(whole: ByteSource): Promise<[Decoder, ByteSource]> {
  if (whole.size === 0) throw new InputError('the file is empty.');
  const tagged = textAt(await whole.read(0, 3), 0, 3) === 'ID3' ? await whole.all() : undefined;
  const source = tagged ? new ByteSource(tagged.subarray(afterId3(tagged, 0))) : whole;
  if (source.size === 0) throw truncated('it has a tag and no audio');
  const bytes = await source.read(0, HEAD_BYTES);
  const head = textAt(bytes, 0, SIGNATURE_BYTES);
  const decoder = DECODERS.find(([signature]) => signature.test(head));
  if (decoder) return [decoder[1], source];
  const other = OTHER_FORMATS.find(([signature]) => signature.test(head));
  if (other) throw unsupported(other[1]);
  if (isMp3(bytes)) return [decodeMp3, source];
  throw new InputError(
    describeImpostor(bytes) ?? 'this is not WAV, FLAC, MP3, Ogg, WebM, M4A or SPHERE audio.',
  );
}

async function* decodeByContent(
  whole: ByteSource,
  path: string,
  mixer: Mixer,
  firstChannel = false,
): Decoding {
  try {
    const [decode, source] = await decoderFor(whole);
    yield* decode(source, mixer, firstChannel);
  } catch (error) {
    // A file that could not be read is named already.
    const unnamed = isBadInput(error) && !error.message.split(': ')[0].endsWith(path);
    throw unnamed ? fileError(path, error.message) : error;
  }
  if (mixer.length === 0) throw fileError(path, 'the file holds no samples.');
}

/**
 * The mean of the channels at 16 kHz: at least one sample, all finite, with full scale at 1. `path` serves only
 * to name the file in an InputError. With `firstChannel`, a WAV file gives that channel instead of the mean.
 */
export async function decodeAudio(
  bytes: Uint8Array<ArrayBuffer>,
  path: string,
  firstChannel = false,
): Promise<Float32Array<ArrayBuffer>> {
  const { samples, rate } = await decodeWhole(bytes, path, firstChannel);
  return finite(resample(samples, rate), path);
}

async function decodeWhole(bytes: Uint8Array<ArrayBuffer>, path: string, firstChannel = false) {
  const mixer = new Mixer();
  const decoding = decodeByContent(new ByteSource(bytes), path, mixer, firstChannel);
  while (!(await decoding.next()).done);
  return { samples: mixer.takeRest(), rate: mixer.rate };
}

/**
 * The samples of {@link decodeAudio} a few seconds at a time, with the share of the file that is done. Memory holds
 * the compressed sound at most, however long the recording is.
 */
export async function* streamAudio(file: InputFile) {
  const mixer = new Mixer(true);
  let resampler: Resampler | undefined;
  for await (const share of decodeByContent(new ByteSource(file), file.path, mixer)) {
    const settled = mixer.takeSettled();
    if (settled.length === 0) continue;
    resampler ??= new Resampler(mixer.rate);
    yield { samples: finite(resampler.push(settled), file.path), share };
  }
  const rest = (resampler ?? new Resampler(mixer.rate)).push(mixer.takeRest(), true);
  yield { samples: finite(rest, file.path), share: 1 };
}

function finite(wave: Float32Array<ArrayBuffer>, path: string): Float32Array<ArrayBuffer> {
  for (let i = 0; i < wave.length; i++) {
    if (!Number.isFinite(wave[i]))
      throw fileError(path, 'some samples are not finite numbers (NaN or infinity).');
  }
  return wave;
}

/** As {@link decodeAudio}. A file that is too large is refused unread. */
export async function loadAudio(
  file: InputFile,
  { firstChannel = false } = {},
): Promise<Float32Array<ArrayBuffer>> {
  return decodeAudio(await readWhole(file), file.path, firstChannel);
}

/** As {@link loadAudio}, with no resampling. */
export async function loadAtOwnRate(file: InputFile) {
  const { samples, rate } = await decodeWhole(await readWhole(file), file.path);
  return { samples: finite(samples, file.path), rate };
}

function readWhole(file: InputFile): Promise<Uint8Array<ArrayBuffer>> {
  const refusal = tooLargeToHold(file.size);
  if (refusal) throw fileError(file.path, refusal);
  return file.read();
}
