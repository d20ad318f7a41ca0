/** An architecture with random weights, for training from the start. */
import { product, range } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import { Random } from '../base/random.ts';
import { FIRST_CONV } from './blocks/wave-encoder.ts';
import type { StoredTensor, TensorCheckpoint } from './checkpoints/checkpoint.ts';
import { documentSettings, type Settings } from './settings.ts';
import type { Sizes } from './upstream.ts';

const USUAL_HEAD_SIZE = 64;

const BERT_KEYS = {
  depth: ['num_hidden_layers'],
  width: ['hidden_size', 'output_hidden_size'],
  heads: ['num_attention_heads'],
  innerWidth: ['intermediate_size'],
};
const WHISPER_KEYS = {
  depth: ['encoder_layers'],
  width: ['d_model'],
  heads: ['encoder_attention_heads', 'decoder_attention_heads'],
  innerWidth: ['encoder_ffn_dim'],
};

/** PyTorch's defaults, but for convolutions, which keep the signal's size as they do in wav2vec 2.0. */
export function randomValues(name: string, shape: readonly number[], random: Random) {
  const count = product(shape);
  if (shape.filter((size) => size > 1).length > 1)
    return random.uniform(count, Math.sqrt(((shape.length > 2 ? 6 : 1) * shape[0]) / count));
  return new Float32Array(count).fill(/(bias[^.]*|beta|running_mean)$/.test(name) ? 0 : 1);
}

function randomTensor(name: string, shape: readonly number[]): StoredTensor {
  return { shape, dtype: 'F32', load: async () => randomValues(name, shape, new Random('weight', name)) };
}

/** The tensors whose presence tells an architecture which variant it has. */
function markersOf(config: Settings): string[] {
  const type = config.raw('model_type');
  if (type === 'whisper')
    return ['conv1', 'conv2', 'embed_positions'].map((name) => `encoder.${name}.weight`);
  if (type === 'wav2vec2-bert') return ['encoder.layers.0.conv_module.depthwise_layer_norm.weight'];
  const plainConvs =
    type === 'data2vec-audio'
      ? range(config.count('num_conv_pos_embeddings', 5)).map((index) => `layers.${index}.conv`)
      : config.flag('conv_pos_batch_norm', false)
        ? ['conv']
        : [];
  return [FIRST_CONV.transformers, ...plainConvs.map((name) => `encoder.pos_conv_embed.${name}.weight`)];
}

/** A new width takes the heads and the feed-forward part with it, unless they are given too. */
function resized(config: Settings, { depth, width, heads, innerWidth, convWidth }: Sizes) {
  const keys = config.raw('model_type') === 'whisper' ? WHISPER_KEYS : BERT_KEYS;
  if (width) {
    if (width % USUAL_HEAD_SIZE === 0) heads ??= width / USUAL_HEAD_SIZE;
    innerWidth ??= Math.ceil((width * config.count(keys.innerWidth[0])) / config.count(keys.width[0]));
  }
  const values: Record<string, unknown> = Object.fromEntries(
    config.keys().map((key) => [key, config.raw(key) ?? null]),
  );
  const sizes = { depth, width, heads, innerWidth };
  for (const size of Object.keys(keys) as (keyof typeof keys)[])
    for (const key of sizes[size] ? keys[size] : []) values[key] = sizes[size];
  if (convWidth && !config.has('conv_dim'))
    throw new InputError(`tuning.convWidth: ${config.file} has no convolutions on the waveform (conv_dim).`);
  if (convWidth) values.conv_dim = config.counts('conv_dim').map(() => convWidth);
  // It names a head, and what the lost weights were trained for.
  delete values.architectures;
  return values;
}

/** `build` makes the network of a checkpoint, and so asks for each of its tensors. */
export function randomCheckpoint(
  given: TensorCheckpoint,
  sizes: Sizes,
  build: (checkpoint: TensorCheckpoint) => unknown,
): TensorCheckpoint {
  const config = documentSettings(given, 'config.json');
  const documents = new Map(given.documents);
  if (config) documents.set('config.json', resized(config, sizes));
  const common = { ...given, container: 'random weights', documents, adapted: undefined };
  const { depth, width, heads, innerWidth, convWidth } = sizes;
  if (given.tensors.size > 0 && !(depth ?? width ?? heads ?? innerWidth ?? convWidth)) {
    // A mask is part of the architecture.
    const drawn = [...given.tensors].map(
      ([name, tensor]) => [name, name.endsWith('_mask') ? tensor : randomTensor(name, tensor.shape)] as const,
    );
    return { ...common, tensors: new Map(drawn) };
  }
  if (!config)
    throw new InputError(
      `tuning: the sizes of ${given.name} cannot be changed: that needs a config.json of transformers.`,
    );

  const tensors = new Map(markersOf(config).map((name) => [name, randomTensor(name, [])]));
  const invent: TensorCheckpoint['invent'] = (name, shape) => {
    if (!shape.every((size): size is number => Number.isInteger(size))) {
      const sizesOf = shape.map((size) => size ?? 'not stated').join(', ');
      throw fileError(config.file, `its sizes give the tensor ${name} no whole shape: [${sizesOf}].`);
    }
    tensors.set(name, randomTensor(name, shape));
  };
  build({ ...common, tensors, settings: {}, invent });
  return { ...common, tensors, settings: {} };
}
