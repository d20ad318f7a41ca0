import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { folderFiles } from '../../testing/files.ts';
import { storedRows, upstreamFixture } from '../../testing/upstreams.ts';
import { product, range } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import { memoryFile } from '../base/files.ts';
import type { Progress } from '../base/job.ts';
import { countCost } from '../tensor/graph/count.ts';
import { nodesInOrder } from '../tensor/graph/node.ts';
import type { StoredTensor } from '../tensor/stored.ts';
import type { TensorCheckpoint } from './checkpoints/checkpoint.ts';
import { openCheckpoint } from './checkpoints/open.ts';
import { openUpstream, upstreamOf } from './open.ts';
import { NeedsAnswer, type Upstream, type UpstreamOptions } from './upstream.ts';

/** A fixture's contents, open to tampering. */
interface Parts {
  tensors: Map<string, StoredTensor>;
  documents: Map<string, any>;
  settings: any;
  config: any;
}

async function openChanged(
  path: string,
  change: (parts: Parts) => unknown = () => {},
  options?: UpstreamOptions,
) {
  const checkpoint = (await openCheckpoint(await folderFiles(upstreamFixture(path)))) as TensorCheckpoint;
  const parts = {
    tensors: new Map(checkpoint.tensors),
    documents: new Map<string, any>(checkpoint.documents),
    settings: checkpoint.settings as any,
  };
  const { model_cfg, cfg, config } = parts.settings;
  change({ ...parts, config: parts.documents.get('config.json') ?? model_cfg ?? cfg ?? config });
  return upstreamOf({ ...checkpoint, ...parts }, options);
}

const set = (values: object) => (parts: Parts) => Object.assign(parts.config, values);

const tensorOf = (shape: number[], value: number, dtype = 'F32'): StoredTensor => ({
  shape,
  dtype,
  load: () => Promise.resolve(new Float32Array(product(shape)).fill(value)),
});

const graphOf = ({ network }: Upstream) => (network.kind === 'graph' ? network.graph : expect.unreachable());

const BARE = 'wav2vec2/safetensors';
const CONVERTED = 'hubert/s3prl';
const NORM_BIAS = 'encoder.layer_norm.bias';

describe('the model card', () => {
  it('says what was understood', async () => {
    const { card, windowSamples } = await openChanged('hf-wav2vec2/head');
    expect(card).toMatchObject({
      summary: '2 × 16, post-norm, group-norm front end',
      layers: ['front end', 'block 1', 'block 2'],
      width: 16,
      normalisation: { source: 'do_normalize in preprocessor_config.json' },
      longAudio: expect.stringContaining('40 s'),
      notes: [expect.stringContaining('fine-tuned for speech recognition')],
    });
    expect(card.tensors.ignored.sort()).toEqual([
      'lm_head.bias',
      'lm_head.weight',
      'wav2vec2.masked_spec_embed',
    ]);
    expect(windowSamples).toBe(640_000);
  });

  it.each(['feature_extractor', 'audio_processor'])(
    'takes a processor’s %s before an older file',
    async (section) => {
      const { card } = await openChanged(BARE, ({ documents }) => {
        documents.set('preprocessor_config.json', { do_normalize: false });
        documents.set('processor_config.json', { [section]: { do_normalize: true } });
      });
      expect(card.normalisation).toEqual({
        description: expect.stringContaining('unit variance'),
        source: `${section}.do_normalize in processor_config.json`,
      });
    },
  );

  it('says that tensors were chosen as layers in vain', async () => {
    const { card } = await openChanged(BARE, undefined, { layerOutputs: ['block 1'] });
    expect(card.notes).toEqual([expect.stringContaining('for ONNX files')]);
  });

  it('tells a fine-tuned fairseq file from a pretrained one', async () => {
    expect((await openChanged('hubert/fairseq-fine-tuned')).card.notes).toEqual([
      expect.stringContaining('speech recognition'),
    ]);
    expect((await openChanged('hubert/fairseq-cfg')).card.notes).toEqual([]);
  });

  it("counts HuBERT Base's MACs and parameters as the challenge does", async () => {
    const realSize: Record<number, number> = { 12: 512, 16: 768, 24: 3072, 4: 48, 8: 128 };
    const { card } = await openChanged(BARE, ({ tensors, config }) => {
      for (const [name, { shape }] of [...tensors]) {
        const tensor = tensorOf(shape.map((size) => realSize[size] ?? size), 1); // prettier-ignore
        tensors.set(name, tensor);
        for (const layer of range(12)) tensors.set(name.replace('.layers.0.', `.layers.${layer}.`), tensor);
      }
      Object.assign(config, {
        model_type: 'hubert',
        conv_dim: Array(7).fill(512),
        hidden_size: 768,
        intermediate_size: 3072,
        num_hidden_layers: 12,
        num_attention_heads: 12,
        num_conv_pos_embeddings: 128,
        num_conv_pos_embedding_groups: 16,
      });
    });
    expect(Math.abs(card.gmacs! / 1669.2 - 1)).toBeLessThan(0.01);
    // transformers' 94,371,712, less the mask embedding.
    expect(card.parameters).toBe(94_370_944);
  });

  it("gives FBANK the challenge's MACs, and features without mean removal for pooling", async () => {
    const { card, forPooling } = await openUpstream('fbank');
    expect(card).toMatchObject({ gmacs: 0.479, parameters: 0, width: 240, stride: 160 });
    expect(forPooling!.card.hash).not.toBe(card.hash);
  });

  it('predicts the frames that each front end gives', async () => {
    const paths = ['mockingjay/s3prl', 'hf-w2v-bert/bare', 'hf-whisper/bare', 'apc/s3prl', BARE];
    const upstreams = await Promise.all(paths.map((path) => openChanged(path)));
    fc.assert(
      fc.property(
        fc.constantFrom(...upstreams),
        fc.integer({ min: 560, max: 16000 }),
        (upstream, samples) => {
          const pieces = upstream.frontEnd(new Float32Array(samples));
          const macs = pieces.reduce(
            (total, { frames }) => total + countCost(graphOf(upstream), frames).macs,
            0,
          );
          expect(upstream.cost(samples).macs).toBe(macs);
          for (const { data, frames, width } of pieces) expect(data).toHaveLength(frames * width);
        },
      ),
    );
  });
});

describe('the hash', () => {
  const hashOf = async (...given: Parameters<typeof openChanged>) => (await openChanged(...given)).card.hash;

  it('follows every weight and setting that changes the features', async () => {
    const hashes = await Promise.all([
      hashOf(BARE),
      hashOf(BARE, undefined, { normalize: true }),
      hashOf(BARE, ({ tensors }) => tensors.set(NORM_BIAS, tensorOf([16], 0))),
      ...[
        { do_stable_layer_norm: true },
        { num_attention_heads: 4 },
        { hidden_act: 'relu' },
        { layer_norm_eps: 1e-6 },
        { conv_stride: [4, 2, 2, 2, 2, 2, 2] },
      ].map((values) => hashOf(BARE, set(values))),
      hashOf('wavlm/original'),
      hashOf('wavlm/original', set({ max_distance: 13 })),
      hashOf('tera/s3prl'),
      hashOf('tera/s3prl', ({ settings }) => (settings.Upstream_Config.audio.target_level = -20)),
    ]);
    expect(new Set(hashes).size).toBe(hashes.length);
  });

  it('ignores names, dropout, unused tensors and where a setting came from', async () => {
    const files = await folderFiles(upstreamFixture(BARE));
    const hashes = [
      (await openUpstream({ ...files, name: 'other' })).card.hash,
      await hashOf(BARE, set({ hidden_dropout: 0.5 }), { normalize: false }),
      await hashOf(BARE, ({ tensors }) => tensors.set('masked_spec_embed', tensorOf([16], NaN))),
    ];
    expect(new Set(hashes).size).toBe(1);
  });

  it('reports progress and can be cancelled', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }: Progress) => stage === 'Checking weights' && controller.abort();
    const opening = openUpstream(
      await folderFiles(upstreamFixture(BARE)),
      {},
      { signal: controller.signal, onProgress },
    );
    await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('what a checkpoint leaves open is asked', () => {
  const without = (name: string) => (parts: Parts) => parts.documents.delete(name);
  const file = (fileName: string) => ({ kind: 'file', fileName });

  it.each([
    [BARE, without('config.json'), file('config.json')],
    ['hf-whisper/head', without('config.json'), file('config.json')],
    ['hf-w2v-bert/bare', without('preprocessor_config.json'), file('preprocessor_config.json')],
    [CONVERTED, ({ settings }: Parts) => delete settings.model_cfg, file('config.json')],
    ['wav2vec2/fairseq-args', ({ settings }: Parts) => (settings.args = { lr: 1 }), file('config.json')],
    [BARE, without('preprocessor_config.json'), { kind: 'normalize' }],
    [CONVERTED, ({ settings }: Parts) => delete settings.task_cfg.normalize, { kind: 'normalize' }],
  ])('%s, case %#', async (path, change, question) => {
    const error = await openChanged(path, change).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NeedsAnswer);
    expect(error.question).toEqual(question);
  });

  it('and the answer is recorded', async () => {
    const { card } = await openChanged(BARE, without('preprocessor_config.json'), { normalize: true });
    expect(card.normalisation).toEqual({
      description: expect.stringContaining('1e-7'),
      source: 'your choice',
    });
  });
});

describe('a faulty checkpoint is refused by name', () => {
  const replace = (name: string, tensor: StoredTensor) => (parts: Parts) => parts.tensors.set(name, tensor);

  it.each<[string, (parts: Parts) => unknown, RegExp]>([
    [BARE, set({ hidden_act: 'gelu_new' }), /^config.json: hidden_act is "gelu_new".*implemented/],
    [BARE, set({ hidden_act: 'constructor' }), /hidden_act is "constructor"/],
    [BARE, set({ num_hidden_layers: 1 }), /^model.safetensors: .*encoder.layers.1 is left over/],
    [BARE, set({ num_hidden_layers: 3 }), /^model.safetensors: .*encoder.layers.2 is missing/],
    [BARE, set({ num_hidden_layers: 1e9 }), /num_hidden_layers is 1000000000/],
    [BARE, set({ intermediate_size: 32 }), /intermediate_dense.weight is \[24, 16\].*needs \[32, 16\]/],
    [BARE, set({ num_attention_heads: 5 }), /16 wide.*5 heads/],
    [BARE, set({ do_stable_layer_norm: null }), /do_stable_layer_norm is missing/],
    [BARE, set({ conv_stride: Array(7).fill(1000) }), /span more audio than a window/],
    [BARE, set({ conv_stride: Array(7).fill(1) }), /stride of 1 sample/],
    [BARE, set({ model_type: 'wav2vec2-conformer' }), /"wav2vec2-conformer".*Export the model to ONNX/],
    [
      BARE,
      ({ tensors }) => tensors.delete(NORM_BIAS),
      /^model.safetensors: the tensor encoder.layer_norm.bias is missing/,
    ],
    [BARE, replace(NORM_BIAS, tensorOf([16], NaN)), /encoder.layer_norm.bias holds NaN/],
    [BARE, replace(NORM_BIAS, tensorOf([16], 1, 'I8')), /is I8; quantised/],
    [
      BARE,
      replace('encoder.layers.0.attention.q_proj.lora_A.weight', tensorOf([2, 16], 1)),
      /account for.*lora_A/,
    ],
    [
      BARE,
      replace('teacher.feature_extractor.conv_layers.0.conv.weight', tensorOf([1], 1)),
      /several models/,
    ],
    [
      BARE,
      ({ documents }) => (documents.get('preprocessor_config.json').sampling_rate = 8000),
      /sampling_rate is 8000/,
    ],
    [
      'hf-xls-r/bare',
      set({ conv_bias: false }),
      /account for the tensor feature_extractor.conv_layers.0.conv.bias/,
    ],
    ['hf-wavlm/bare', set({ model_type: 'hubert' }), /account for the tensor .*gru_rel_pos/],
    ['hf-w2v-bert/bare', set({ position_embeddings_type: 'rotary' }), /position_embeddings_type is "rotary"/],
    [CONVERTED, set({ layer_type: 'conformer' }), /^model.pt: model_cfg.layer_type is "conformer"/],
    [
      CONVERTED,
      set({ conv_feature_layers: '[(12,10,5)] * 99999999999' }),
      /conv_feature_layers .* 64 at most/,
    ],
    [CONVERTED, set({ conv_feature_layers: '__import__("os")' }), /conv_feature_layers is/],
    [
      'apc/s3prl',
      ({ config }) => (config.data.audio.frame_shift = 20),
      /config.data.audio.frame_shift is 20/,
    ],
    ['apc/s3prl', ({ settings }) => delete settings.config, /weights but not their config/],
    ['cpc/original', set({ cpc_mode: 'reverse' }), /cpc_mode is "reverse"/],
    [
      'cpc-gru/original',
      replace('weights.gEncoder.batchNorm0.running_var', tensorOf([12], -1)),
      /negative variance/,
    ],
  ])('%s, case %#', async (path, change, message) => {
    const error = await openChanged(path, change).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it('or opens, whatever one setting or tensor is changed to', async () => {
    const paths = [BARE, 'wavlm/original', 'mr-hubert/s3prl', 'vq-wav2vec-kmeans/s3prl', 'distilhubert/s3prl']
      .concat('hf-whisper/bare', 'hf-w2v-bert/bare', 'mockingjay-kaldi/s3prl', 'npc/s3prl', 'cpc/original'); // prettier-ignore
    const leavesOf = (parent: any): [any, string][] =>
      Object.keys(parent).flatMap((key) => {
        const child = parent[key];
        if (child === null) return [];
        return typeof child === 'object'
          ? [[parent, key] as [any, string], ...leavesOf(child)]
          : [[parent, key]];
      });
    const value = fc.oneof(
      fc.constantFrom(0, 1, 3, -1, 0.5, 1e5, 1e12, true, '', null),
      fc.jsonValue({ maxDepth: 1 }),
    );
    const shape = fc.option(fc.array(fc.constantFrom(0, 1, 5, 12, 16), { maxLength: 3 }), { freq: 2 });
    const property = fc.asyncProperty(
      fc.constantFrom(...paths),
      fc.nat(),
      value,
      shape,
      async (path, at, to, sizes) => {
        const opening = openChanged(path, ({ tensors, documents, settings }) => {
          const leaves = [settings, ...documents.values()].flatMap(leavesOf);
          const [parent, key] = leaves[at % leaves.length];
          if (sizes) tensors.set([...tensors.keys()][at % tensors.size], tensorOf(sizes, 1));
          else parent[key] = to;
        });
        await opening.catch((error) => expect(error).toBeInstanceOf(InputError));
      },
    );
    await fc.assert(property, { numRuns: 200 });
  });
});

describe("MMS's adapters", () => {
  const folder = () => folderFiles(upstreamFixture('hf-mms', 'adapter-file'));

  it('come from the file that is named, and from the main weights among several languages', async () => {
    const one = await folder();
    const several = { ...one, files: [memoryFile('adapter.deu.safetensors', 'not read'), ...one.files] };
    const [only, named, own] = await Promise.all(
      [one, { ...several, chosen: 'adapter.fra.safetensors' }, several].map((files) => openUpstream(files)),
    );
    expect(named.card).toEqual(only.card);
    expect(named.card.container).toContain('adapter.fra.safetensors');
    expect(own.card.container).toContain('its own adapters');
    expect(own.card.hash).not.toBe(named.card.hash);
  });
});

it.each([800, 1280])(
  "puts WavLM's offsets in the reference's buckets at a distance of %i",
  async (distance) => {
    const upstream = await openChanged('wavlm/original', ({ tensors, config }) => {
      Object.assign(config, { num_buckets: 320, max_distance: distance });
      const load = () => Promise.resolve(Float32Array.from(range(640), (index) => index >> 1));
      tensors.set('model.encoder.layers.0.self_attn.relative_attention_bias.weight', {
        shape: [320, 2],
        dtype: 'F32',
        load,
      });
    });
    const attention = nodesInOrder(graphOf(upstream)).find((node) => node.op === 'attention') as any;
    const expected = await storedRows(upstreamFixture('wavlm-buckets.safetensors'), `${distance}`);
    const firstHead = (await attention.relative.table.load()).subarray(0, 2 * distance + 1);
    expect([...firstHead]).toEqual(expected.map(([bucket]) => bucket));
  },
);
