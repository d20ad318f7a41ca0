/** The work that `gpu.bench.ts` times, on any core. `peers/gpu.py` is given the same lessons. */
import { range } from '../src/base/collections.ts';
import { memoryFile } from '../src/base/files.ts';
import { Random } from '../src/base/random.ts';
import { tuningSchema } from '../src/engine/tuning/schema.ts';
import { blstmCtcHead, linearCtcHead } from '../src/heads/ctc.ts';
import { charactersHead } from '../src/heads/encoders/head.ts';
import { wholeSpan, type FrameHead, type FrameHeadSetup } from '../src/heads/frame-head.ts';
import { loadStates, roundStates } from '../src/heads/states.ts';
import { xVectorHead } from '../src/heads/x-vector.ts';
import { Scope, type Core } from '../src/tensor/core/core.ts';
import { openUpstream } from '../src/upstreams/open.ts';
import { tunedHead } from '../testing/tuning.ts';

const HEADS = {
  linear: linearCtcHead,
  blstm: blstmCtcHead,
  transformer: (core: Core, setup: FrameHeadSetup) => charactersHead({ encoder: 'transformer' }, core, setup),
  'x-vector': xVectorHead,
};

const COMMON = { layers: 13, featureWidth: 768, clips: 8, frames: 300, tokens: 60, rate: 1e-4 };
export type Lesson = typeof COMMON & { head: keyof typeof HEADS | 'lora'; width: number; outputs: number };
export const LESSONS: Lesson[] = [
  { ...COMMON, head: 'linear', width: 256, outputs: 74 },
  { ...COMMON, head: 'blstm', width: 256, outputs: 32 },
  { ...COMMON, head: 'blstm', width: 1024, outputs: 32 },
  { ...COMMON, head: 'transformer', width: 256, outputs: 100 },
  { ...COMMON, head: 'x-vector', width: 512, outputs: 1211 },
  { ...COMMON, head: 'lora', width: 256, outputs: 32, clips: 4 },
];

/** wav2vec 2.0 Base, as transformers describes it. */
export const BASE = {
  model_type: 'wav2vec2',
  conv_dim: [512, 512, 512, 512, 512, 512, 512],
  conv_kernel: [10, 3, 3, 3, 3, 2, 2],
  conv_stride: [5, 2, 2, 2, 2, 2, 2],
  do_stable_layer_norm: false,
  hidden_size: 768,
  intermediate_size: 3072,
  num_attention_heads: 12,
  num_hidden_layers: 12,
  num_conv_pos_embeddings: 128,
  num_conv_pos_embedding_groups: 16,
};

/** With random weights, which take as long as real ones. */
export function baseModel() {
  const files = [memoryFile('config.json', JSON.stringify(BASE))];
  const tuning = tuningSchema.parse({ method: 'random' });
  return openUpstream({ name: 'base', files }, { normalize: true, tuning });
}

/** Gives the function that takes one step on one batch, and gives the loss before it. */
export async function learner(core: Core, lesson: Lesson): Promise<() => Promise<number>> {
  const { head: kind, clips, frames, layers, featureWidth, width, outputs, rate } = lesson;
  const random = new Random('lesson');
  const tokens = range(clips).map(() => range(lesson.tokens).map(() => 1 + random.below(outputs - 1)));
  if (kind === 'lora') {
    const upstream = await baseModel();
    const waves = tokens.map(() => random.uniform(frames * upstream.card.stride, 1));
    const batch = { clips: waves, targets: tokens, width, outputs, rate };
    return (await tunedHead(core, upstream, { method: 'lora', lr: rate }, batch)).step;
  }
  return core.within(new Scope(core), () => {
    const head: FrameHead<unknown> = HEADS[kind](core, { ...lesson, random });
    const layer = () => ({ data: random.uniform(frames * featureWidth, 1), frames, width: featureWidth });
    const batch = tokens.map(() => wholeSpan(loadStates(core, roundStates(range(layers).map(layer)))));
    const [targets, loss] = [kind === 'x-vector' ? range(clips) : tokens, core.zeros(1, 1)];
    return async () => {
      head.accumulate(batch, targets, 1, random, loss.write(new Float32Array(1)));
      head.update();
      return (await loss.fetch())[0];
    };
  });
}
