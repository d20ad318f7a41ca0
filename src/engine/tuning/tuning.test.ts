import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { libriSpeech } from '../../../testing/corpora-frames.ts';
import { classFolders, corpusFiles, iemocap, type Corpus } from '../../../testing/corpora.ts';
import { folderFiles } from '../../../testing/files.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { deviations, request, run, tiny } from '../../../testing/runs.ts';
import { layersOf, referenceClips, upstreamFixture } from '../../../testing/upstreams.ts';
import { decodeAudio } from '../../audio/decode.ts';
import type { FileSet } from '../../base/files.ts';
import { openUpstream } from '../../upstreams/open.ts';
import { conditionsOf, differing } from '../compare/conditions.ts';
import { Predictor } from '../heads/predictor.ts';
import { loadHead } from '../heads/stored.ts';
import type { Platform } from '../platform.ts';
import type { RecipeInput } from '../recipe.ts';
import type { Result } from '../result.ts';
import { Workbench } from '../workbench.ts';
import { layOut, tunable } from './layout.ts';
import { adaptedFiles } from './save.ts';

const LORA = { method: 'lora', layers: [2, 2], rank: 2, lr: 1e-2 } as const;
const short = (tuning: object, more = {}) =>
  ({ tuning, steps: 2, lr: [1e-2], ...more }) as Partial<RecipeInput>;
const few = classFolders(6);
const fixture = async (...parts: string[]) => openUpstream(await folderFiles(upstreamFixture(...parts)));
const config = (changes: object) =>
  corpusFiles({
    'config.json': JSON.stringify({
      ...(tiny.source!.given.documents.get('config.json') as object),
      ...changes,
    }),
    'preprocessor_config.json': '{"do_normalize": true}',
  });

test('LoRA learns, says what it is, and predicts as it scored', async () => {
  const [corpus, choices] = [classFolders(8), short(LORA, { steps: 12 })];
  const platform = testPlatform();
  const whole = await run(corpus, choices, { upstream: tiny, platform });
  expect(whole.tuning).toMatchObject({ trainable: { upstream: 4 * 2 * 2 * 16 } });
  expect(whole.sweep[0].curve.at(-1)!.loss).toBeLessThan(whole.sweep[0].curve[0].loss!);
  expect(whole.tuning!.hashes[1]).not.toBe(tiny.card.hash);
  expect(deviations(whole)).toContain('LoRA of rank 2 on the attention projections of block 2');
  const frozen = { ...whole, recipe: { ...whole.recipe, tuning: undefined } };
  expect(differing(conditionsOf(whole), conditionsOf(frozen))).toEqual(['Tuning']);

  const predictor = new Predictor(platform, (await loadHead(platform.store, whole))!, tiny);
  const { clips } = (await request(corpus, {})).manifest;
  for (const { id, predicted } of whole.predictions) {
    const samples = await decodeAudio(await clips.find((clip) => clip.id === id)!.audio.read(), id);
    const [reading]: any[] = await predictor.predict([{ name: id, samples }]);
    expect(reading.slots[0].classes[0].name).toBe(predicted[0]);
  }
  const [samples] = await referenceClips();
  const [states, [before]] = [
    await predictor.hiddenStates({ name: '', samples }),
    await layersOf(tiny, [samples], 'core'),
  ];
  await predictor.dispose();
  expectClose(states[1].data, before[1], 1e-5);
  expect(() => expectClose(states[2].data, before[2], 1e-3)).toThrow();
});

async function savedBy({ store }: Platform, result: Result, files: FileSet): Promise<Corpus> {
  const saved: Corpus = {};
  const head = (await loadHead(store, result))!;
  for (const { name, pieces } of adaptedFiles(head, await openUpstream(files, result.recipe), {})) {
    const all = [];
    for await (const piece of pieces) all.push(piece);
    saved[name] = Buffer.concat(all);
  }
  return saved;
}

test.each([
  ['adapters in WavLM', ['hf-wavlm', 'bare'], few, short({ method: 'adapters', bottleneck: 3 })],
  ['part of a fairseq file', ['hubert', 's3prl'], few, short({ method: 'partial', layers: [1, 1] })],
  ['LoRA in MR-HuBERT', ['mr-hubert', 's3prl'], few, short({ ...LORA, layers: [3, 3] })],
  ['LoRA in Whisper', ['hf-whisper', 'bare'], few, short(LORA, { steps: 1 })],
  ['a resized random start', ['hf-data2vec', 'bare'], few, short({ method: 'random', depth: 1, width: 8 })],
  ['LoRA under CTC', ['hf-w2v-bert', 'bare'], libriSpeech(), short(LORA, { task: 'pr', steps: 1 })],
])('%s is saved, and opens as the upstream that was trained', async (_, parts, corpus, choices) => {
  const files = await folderFiles(upstreamFixture(...parts));
  const platform = testPlatform();
  const result = await run(corpus, choices, { upstream: await openUpstream(files), platform });
  const { card } = await openUpstream(corpusFiles(await savedBy(platform, result, files)));
  expect(card.hash).toBe(result.tuning!.hashes[1]);
  expect(card.hash).not.toBe(result.hashes.upstream);
  expect(card.notes.join()).toContain('was trained in SUPERB Workbench');
});

test('a saved folder has the answer on normalising in every config, and says truly where it opens', async () => {
  const own = await folderFiles(upstreamFixture('hubert', 's3prl'));
  const beside = corpusFiles({
    'config.json': '{}',
    'processor_config.json': '{"feature_extractor": {"do_normalize": false}}',
  });
  const [files, platform] = [{ ...own, files: [...own.files, ...beside.files] }, testPlatform()];
  const upstream = await openUpstream(files, { normalize: true });
  const result = await run(few, short(LORA, { steps: 1, normalize: true }), { upstream, platform });
  const saved = await savedBy(platform, result, files);
  expect(JSON.parse(String(saved['processor_config.json']))).toEqual({
    feature_extractor: { do_normalize: true },
  });
  expect(String(saved['README.txt'])).toContain('not those of transformers');
});

test('MR-HuBERT’s weights belong to their own layers, though all layers are cut to the shortest', async () => {
  const upstream = tunable(await fixture('mr-hubert', 's3prl'));
  const trainedIn = (layer: number) => [
    ...layOut(upstream, { method: 'partial', lr: 1, layers: [layer, layer] }).trained.values(),
  ];
  expect(trainedIn(0).filter((name) => name.includes('.layers.'))).toEqual([]);
  for (const name of trainedIn(3)) expect(name).toContain('middle_encoder.layers.0.');
});

test('each fold has an upstream of its own', async () => {
  const { tuning } = await run(iemocap(), short(LORA, { task: 'er', steps: 1 }), { upstream: tiny });
  expect(new Set(Object.values(tuning!.hashes)).size).toBe(5);
});

test('a bare config is the checkpoint’s architecture, and opens only for a random start', async () => {
  const options = { tuning: { method: 'random' } };
  await expect(openUpstream(config({}))).rejects.toThrow('no weights were found');
  await expect(openUpstream(config({ num_hidden_layers: 100_000 }), options)).rejects.toThrow('may have 256');
  const fromWeights = await openUpstream(await folderFiles(upstreamFixture('hf-wav2vec2', 'bare')), options);
  expect((await openUpstream(config({}), options)).card.hash).toBe(fromWeights.card.hash);
});

describe('a plan refuses', () => {
  const plan = async (choices: Partial<RecipeInput>, upstream = tiny) =>
    new Workbench(testPlatform()).plan(await request(few, choices, upstream));

  test('what does not fit, and says what would', async () => {
    const large = config({ hidden_size: 1024, intermediate_size: 4096, num_hidden_layers: 24 });
    const { source, ...blank } = await openUpstream(large, { tuning: { method: 'random' } });
    const upstream = { ...blank, source: { ...source!, options: {} } };
    await expect(plan(short({ method: 'full' }), upstream)).rejects.toThrow(
      /about [\d.]+ GB.*partial fine-tuning of layers 16 to 24; LoRA on layers 1 to 24/,
    );
    expect((await plan(short({ method: 'lora' }), upstream)).memoryBytes).toBeGreaterThan(1.2e9);
  });

  test('what cannot be trained', async () => {
    await expect(plan(short({ ...LORA, layers: [1, 9] }))).rejects.toThrow('no layer 9');
    await expect(plan(short(LORA, { task: 'qbe' }))).rejects.toThrow('cannot be trained with qbe');
    await expect(plan(short(LORA), await openUpstream('fbank'))).rejects.toThrow('no weights');
    await expect(plan(short({ method: 'full' }), await fixture('apc', 's3prl'))).rejects.toThrow('gru');
  });
});
