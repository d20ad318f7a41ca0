/** How a clip becomes the inputs that an ONNX file declares. */
import { fileError } from '../../base/errors.ts';
import { formatCount, listSome } from '../../base/format.ts';
import type { OnnxCheckpoint } from '../checkpoints/checkpoint.ts';
import type { FrontEnd } from '../front-end.ts';
import { preprocessorFeatures, preprocessorWaveform } from '../preprocessor.ts';
import type { UpstreamOptions } from '../upstream.ts';
import type { OnnxFile, OnnxInput } from './graph.ts';
import { FLOAT_TYPES, type Known } from './shapes/rule.ts';

/** Stands for the clip's frame count in a shape, as in ONNX's Reshape. */
const FRAMES = -1;

/** An input beside the clip. Clips run alone, so there is no padding to tell of. */
export interface Extra {
  input: OnnxInput;
  holds: 'ones' | 'zeros' | 'length';
}

export interface Feed {
  frontEnd: FrontEnd;
  input: OnnxInput;
  shape: number[];
  channelsFirst: boolean;
  extras: Extra[];
}

function asExtra(input: OnnxInput): Extra | undefined {
  const { name, dims, type } = input;
  if (dims.length === 2 && /attention_mask/i.test(name)) return { input, holds: 'ones' };
  if (dims.length === 2 && /padding_mask/i.test(name)) return { input, holds: 'zeros' };
  const isLength = dims.length === 1 && /len(gth)?s?$/i.test(name) && !FLOAT_TYPES.includes(type);
  return isLength ? { input, holds: 'length' } : undefined;
}

const describe = ({ name, dims }: OnnxInput) => `${name} [${dims.map((dim) => dim ?? '?').join(', ')}]`;

/** Undefined for spectral features. */
function waveformShape({ dims }: OnnxInput): number[] | undefined {
  if (dims.length < 3) return [1, FRAMES].slice(-dims.length);
  if (dims[1] === 1) return [1, 1, FRAMES];
  return dims[2] === 1 ? [1, FRAMES, 1] : undefined;
}

export function chooseFeed(file: OnnxFile, checkpoint: OnnxCheckpoint, options: UpstreamOptions): Feed {
  const extras = file.inputs.flatMap((input) => asExtra(input) ?? []);
  const [input, ...others] = file.inputs.filter((input) => !asExtra(input));
  if (
    !input ||
    others.length > 0 ||
    !FLOAT_TYPES.includes(input.type) ||
    ![1, 2, 3].includes(input.dims.length)
  )
    throw fileError(
      file.path,
      `it takes ${listSome(file.inputs.map(describe)) || 'no input'}, but a speech encoder is needed: one input of audio or features, with at most a mask or a length beside it.`,
    );

  const waveShape = waveformShape(input);
  const frontEnd = waveShape ? preprocessorWaveform(checkpoint, options) : preprocessorFeatures(checkpoint);
  const { width } = frontEnd;
  const [short, long] = [frontEnd.windowSamples / 2, frontEnd.windowSamples].map(
    (samples) => frontEnd.inputFrames(samples)[0],
  );
  const isPadded = short === long;
  // Where the file does not say, transformers puts Whisper's channels first and all others last.
  const channelsFirst = !waveShape && input.dims[2] !== width && (input.dims[1] === width || isPadded);
  const shape = waveShape ?? (channelsFirst ? [1, width, FRAMES] : [1, FRAMES, width]);

  const fixedFrames = input.dims[shape.indexOf(FRAMES)];
  if (fixedFrames !== undefined && !isPadded)
    throw fileError(
      file.path,
      `it was exported for inputs of exactly ${formatCount(fixedFrames)} ${waveShape ? 'samples' : 'frames'}. Export it again with a dynamic time axis.`,
    );
  const fed = sized(shape, long);
  if (input.dims.some((dim, axis) => dim !== undefined && dim !== fed[axis]))
    throw fileError(file.path, `it takes ${describe(input)}, but one clip gives [${fed.join(', ')}].`);
  return { frontEnd, input, shape, channelsFirst, extras };
}

const sized = (shape: number[], frames: number) => shape.map((size) => (size === FRAMES ? frames : size));

/** What is known of the file's inputs for a clip of this many samples. */
export function fedValues({ frontEnd, input, shape, extras }: Feed, samples: number): Map<string, Known> {
  const [frames] = frontEnd.inputFrames(samples);
  const values = new Map<string, Known>([[input.name, { shape: sized(shape, frames), type: input.type }]]);
  for (const { input, holds } of extras) {
    const known = holds === 'length' ? { shape: [1], values: [frames] } : { shape: [1, frames] };
    values.set(input.name, { ...known, type: input.type });
  }
  return values;
}
