import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectClose } from '../../testing/close.ts';
import { folderFiles } from '../../testing/files.ts';
import { hasRealGpu } from '../../testing/gpu.ts';
import { DATA, dataPath, modelPath, MODELS } from '../../testing/paths.ts';
import {
  layersOf,
  referenceClips,
  RUNTIMES,
  speech,
  storedRows,
  upstreamFixture,
} from '../../testing/upstreams.ts';
import { openUpstream } from './open.ts';
import type { Upstream } from './upstream.ts';

/** The fixture cases of each architecture, with its stride and shortest clip. */
const CASES: [architecture: string, stride: number, minSamples: number, cases: string][] = [
  ['wav2vec 2.0', 320, 400, 'wav2vec2 xls-r hf-wav2vec2 hf-xls-r'],
  ['wav2vec 2.0 with adapters (MMS)', 320, 400, 'hf-mms'],
  ['HuBERT', 320, 400, 'hubert hubert-large mhubert hf-hubert hf-hubert-large'],
  ['WavLM', 320, 400, 'wavlm wavlm-large wavlm-ungated hf-wavlm hf-wavlm-large'],
  ['UniSpeech-SAT', 320, 400, 'unispeech-sat hf-unispeech-sat'],
  ['data2vec', 320, 400, 'data2vec hf-data2vec'],
  ['DistilHuBERT', 320, 400, 'distilhubert distilhubert-one-head hf-distilhubert'],
  ['MR-HuBERT', 320, 400, 'mr-hubert mr-hubert-large'],
  ['MR-HuBERT', 320, 1360, 'mr-hubert-three-rates'],
  ['w2v-BERT 2.0', 320, 560, 'hf-w2v-bert'],
  ['Whisper encoder', 320, 1, 'hf-whisper'],
  ['DeCoAR 2.0', 320, 560, 'decoar2'],
  ['Mockingjay', 160, 201, 'mockingjay'],
  ['Mockingjay', 160, 560, 'mockingjay-kaldi'],
  ['TERA', 160, 201, 'tera'],
  ['APC', 160, 560, 'apc'],
  ['VQ-APC', 160, 560, 'vq-apc'],
  ['NPC', 160, 560, 'npc npc-plain'],
  ['modified CPC', 160, 159, 'cpc cpc-gru cpc-instance-norm'],
  ['wav2vec', 160, 945, 'wav2vec'],
  ['wav2vec', 160, 465, 'wav2vec-plain'],
  ['vq-wav2vec', 160, 465, 'vq-wav2vec vq-wav2vec-separate vq-wav2vec-kmeans vq-wav2vec-kmeans-separate'],
];

const open = async (path: string) => openUpstream(await folderFiles(path));

const foldersIn = (path: string) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));

function expectLayers(
  { card }: Upstream,
  actual: Float32Array[],
  expected: Float32Array[],
  tolerance = 1e-4,
) {
  expect(actual.length).toBe(expected.length);
  card.layers.forEach((name, layer) => expectClose(actual[layer], expected[layer], tolerance, name));
}

const table = CASES.flatMap(([architecture, stride, minSamples, cases]) =>
  cases.split(' ').map((name) => ({ name, architecture, stride, minSamples })),
);

it('has a row for every fixture', () => {
  expect(table.map(({ name }) => name).sort()).toEqual(foldersIn(upstreamFixture()).sort());
});

describe.each(table)('$name', ({ name, architecture, stride, minSamples }) => {
  const containers = foldersIn(upstreamFixture(name));

  it.each(containers)('matches its reference on every layer and runtime, from %s', async (container) => {
    const upstream = await open(upstreamFixture(name, container));
    expect(upstream).toMatchObject({ card: { architecture, stride }, minSamples });
    const clips = [...(await referenceClips()), (await speech()).slice(5000, 5000 + minSamples)];
    for (const runtime of hasRealGpu ? [...RUNTIMES, 'webgpu' as const] : RUNTIMES) {
      const [long, short, shortest] = await layersOf(upstream, clips, runtime);
      for (const [index, layers] of [long, short].entries())
        expectLayers(
          upstream,
          layers,
          await storedRows(upstreamFixture(name, 'expected.safetensors'), `${index}`),
        );
      for (const layer of shortest) expect(layer.length > 0 && layer.every(Number.isFinite)).toBe(true);
    }
  });

  if (containers.length === 1) return;
  it('has one hash in every container', async () => {
    const upstreams = await Promise.all(
      containers.map((container) => open(upstreamFixture(name, container))),
    );
    expect(new Set(upstreams.map(({ card }) => card.hash)).size).toBe(1);
  });
});

describe.each(RUNTIMES)('on %s', (runtime) => {
  it.each(['fbank', 'fbank_no_cmvn', 'mfcc'])("%s matches s3prl's", async (name) => {
    const baseline = await openUpstream(name === 'mfcc' ? name : 'fbank');
    const upstream = name === 'fbank_no_cmvn' ? baseline.forPooling! : baseline;
    const [, layers] = await layersOf(upstream, await referenceClips(), runtime);
    expectLayers(upstream, layers, await storedRows(upstreamFixture('baselines.safetensors'), name), 1e-3);
  });

  it.skipIf(!DATA)('PASE+ matches its reference', async () => {
    const upstream = await open(dataPath('pase-plus', 'tiny.ckpt'));
    const expected = dataPath('pase-plus', 'expected.safetensors');
    const wave = Float32Array.from(await storedRows(expected, 'waveform'), ([sample]) => sample);
    const [, layers] = await layersOf(upstream, [wave.slice(0, upstream.minSamples), wave], runtime);
    expect(upstream.card).toMatchObject({ architecture: 'PASE+', stride: 160 });
    expectLayers(upstream, layers, await storedRows(expected, 'hidden_states'));
  });

  it.skipIf(!MODELS).each([
    ['facebook/wav2vec2-base-960h', 13, /fine-tuned for speech recognition/],
    ['openai/whisper-tiny', 5, /transcribed speech/],
  ])('the real %s matches transformers in double precision', async (id, layerCount, note) => {
    const upstream = await open(modelPath(id));
    expect(upstream.card.layers).toHaveLength(layerCount);
    expect(upstream.card.notes).toEqual([expect.stringMatching(note)]);
    const [layers] = await layersOf(upstream, [await speech()], runtime);
    const sampled = layers.map((layer) => layer.filter((_, index) => index % 97 === 0));
    expectLayers(upstream, sampled, await storedRows(upstreamFixture('real-models.safetensors'), id), 2e-4);
  });
});
