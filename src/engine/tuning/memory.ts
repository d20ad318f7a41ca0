/** Whether a tuning fits in a core's memory, and if not, what would. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { range } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatBytes, formatCount } from '../../base/format.ts';
import { tuningCost } from '../../tensor/autograd/graph-plan.ts';
import { MAX_HEAP_BYTES } from '../../tensor/wasm/memory.ts';
import { layOut, type Layout } from './layout.ts';
import { feedFrames } from './lower.ts';
import { tuningSchema, type Tuning } from './schema.ts';

/** What the allocator's waste leaves of the memory. */
const USABLE_BYTES = 0.9 * MAX_HEAP_BYTES;
/** The optimiser's state, of 12 bytes a parameter, is saved from one buffer, which holds under 2 GB. */
const MOST_PARAMETERS = 125e6;
/** Outside the core: the first values, up to five of the best, and that state while it is saved. */
const COPIED_BYTES = 36;
const CLIP_SECONDS = [60, 30, 20, 15, 10, 5];

export interface Demand {
  headParameters: number;
  /** What the head holds for each sample of a batch. */
  headBytesPerSample: number;
  longestSamples: number;
  /** What a batch of several clips is allowed. */
  pieceBytes: number;
}

/** Of a batch of equal clips. */
export function costOfClips(layout: Layout, samples: number, clips = 1) {
  const pieces = feedFrames(layout, samples);
  return tuningCost(
    layout.upper,
    layout,
    range(clips).flatMap(() => pieces),
  );
}

function needsOf(layout: Layout, { headParameters, headBytesPerSample, longestSamples, pieceBytes }: Demand) {
  const { frozenBytes, workingBytes } = costOfClips(layout, longestSamples);
  const parameters = layout.parameters + headParameters;
  const batchBytes = Math.max(pieceBytes, workingBytes + headBytesPerSample * longestSamples);
  const bytes = frozenBytes + 16 * parameters + batchBytes;
  return { bytes, parameters, fits: bytes <= USABLE_BYTES && parameters <= MOST_PARAMETERS };
}

function remedies(layout: Layout, demand: Demand): string[] {
  const { upstream, tuning } = layout;
  const top = upstream.card.layers.length - 1;
  const fits = (other: Tuning) => {
    try {
      return needsOf(layOut(upstream, other), demand).fits;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  const mostLayers = (name: string, base: object) => {
    const from = (first: number) => tuningSchema.parse({ ...base, layers: [first, top] });
    const first = range(top + 1).find((layer) => layer > 0 && fits(from(layer)));
    return first === undefined ? [] : [`${name} layers ${first} to ${top}`];
  };
  const seconds = CLIP_SECONDS.find(
    (most) => needsOf(layout, { ...demand, longestSamples: most * SAMPLE_RATE }).fits,
  );
  const shorter = seconds ? [`clips of up to ${seconds} s`] : [];
  if (tuning.method === 'random') return [...shorter, 'a smaller depth or width'];
  return [
    ...(tuning.method === 'adapters' ? mostLayers('adapters in', tuning) : []),
    ...(['partial', 'full'].includes(tuning.method)
      ? mostLayers('partial fine-tuning of', { method: 'partial' })
      : []),
    ...mostLayers('LoRA on', tuning.method === 'lora' ? tuning : { method: 'lora' }),
    ...shorter,
  ];
}

/** All that training takes. It refuses what does not fit. */
export function memoryFor(layout: Layout, demand: Demand): number {
  const { bytes, parameters, fits } = needsOf(layout, demand);
  if (fits) return bytes + COPIED_BYTES * parameters;
  const seconds = Math.ceil(demand.longestSamples / SAMPLE_RATE);
  const cause =
    bytes > USABLE_BYTES
      ? `it needs about ${formatBytes(bytes)} of memory with clips of up to ${seconds} s, and WebAssembly leaves ${formatBytes(USABLE_BYTES)}`
      : `it trains ${formatCount(parameters)} parameters with the head’s, and the limit is ${formatCount(MOST_PARAMETERS)}`;
  const others = remedies(layout, demand);
  const advice =
    others.length > 0 ? `What would fit: ${others.join('; ')}.` : 'Only a smaller model or head would fit.';
  throw new InputError(
    `tuning: this does not fit ${layout.upstream.card.name}, as ${cause}. ${advice} WebGPU holds no more. For a larger job, train on a GPU with PyTorch and open the checkpoint here.`,
  );
}
