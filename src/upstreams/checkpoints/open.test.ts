import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  containerFixture,
  expectedContents,
  folderOfFiles,
  LFS_POINTER,
  loadAll,
  openBytes,
} from '../../../testing/checkpoints.ts';
import { folderFiles } from '../../../testing/files.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { InputError } from '../../base/errors.ts';
import { writeSafetensors } from '../../tensor/safetensors.ts';
import type { TensorCheckpoint } from './checkpoint.ts';
import { looksLikeCheckpoint, openCheckpoint } from './open.ts';

const SAFETENSORS = containerFixture('all.safetensors');
const TORCH = containerFixture('zip.pt');
const ONNX = Uint8Array.of(0x08, 0x08, 0x12, 0x01, 0x78);

type Contents = Record<string, Uint8Array | string>;

const open = (contents: Contents, chosen?: string) => openCheckpoint(folderOfFiles(contents, chosen));

/** Files with these names, each holding what its name promises. */
const named = (paths: string): Contents =>
  Object.fromEntries(paths.split(' ').map((path) => [path, path.endsWith('.onnx') ? ONNX : TORCH]));

async function zipOf(contents: Record<string, Uint8Array>, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [path, bytes] of Object.entries(contents)) await writer.add(path, new Uint8ArrayReader(bytes));
  return writer.close();
}

describe('choosing among files', () => {
  test.each([
    'model.safetensors pytorch_model.bin onnx/model.onnx checkpoint_best.pt',
    'pytorch_model.bin model.fp16.safetensors model.onnx',
    'onnx/model.onnx onnx/model_fp16.onnx onnx/model_quantized.onnx onnx/model_q4f16.onnx',
    'onnx/encoder_model.onnx onnx/decoder_model.onnx onnx/decoder_model_merged.onnx',
    'pytorch_model.bin checkpoint-500/model.safetensors',
    'run/checkpoint-500/model.safetensors training_args.bin',
    'mine.pt optimizer.pt scheduler.pt rng_state_0.pth training_args.bin ._mine.pt .cache/x.pt',
    'mine.safetensors mine.pt',
    'model.safetensors adapter.eng.safetensors',
    'Model.SafeTensors other.pt',
    'weights.dat training_args.bin',
  ])('takes the first of %s', async (paths) => {
    expect((await open(named(paths))).path).toBe(paths.split(' ')[0]);
  });

  test('takes the file that the user named', async () => {
    expect((await open(named('model.safetensors mine.pt'), 'mine.pt')).path).toBe('mine.pt');
  });

  test('takes the weights beside a named config', async () => {
    expect((await open({ 'config.json': '{}', 'a.pt': TORCH }, 'config.json')).path).toBe('a.pt');
  });

  test.each(['a.safetensors b.pt', 'checkpoint-1/model.safetensors checkpoint-2/model.safetensors'])(
    'does not guess between %s',
    async (paths) => {
      await expect(open(named(paths))).rejects.toThrow(`several checkpoints: ${paths.replace(' ', ', ')}.`);
    },
  );

  test('passes over a Git LFS pointer for its twin, but not for an earlier checkpoint', async () => {
    const pointer = { 'model.safetensors': LFS_POINTER };
    expect((await open({ ...pointer, 'pytorch_model.bin': TORCH })).path).toBe('pytorch_model.bin');
    await expect(open({ ...pointer, 'checkpoint-1/model.safetensors': SAFETENSORS })).rejects.toThrow(
      'model.safetensors: this is a Git LFS pointer',
    );
  });

  test('does not take a model without the PEFT adapter beside it, unless its file is named', async () => {
    const adapter = { 'adapter_config.json': '{}', 'adapter_model.safetensors': SAFETENSORS };
    const both = { ...adapter, 'model.safetensors': SAFETENSORS };
    for (const contents of [adapter, both])
      await expect(open(contents)).rejects.toThrow('adapter_config.json: this is a PEFT adapter');
    expect((await open(both, 'model.safetensors')).path).toBe('model.safetensors');
    expect((await open({ ...adapter, 'merged/model.safetensors': SAFETENSORS })).path).toMatch(/^merged/);
  });

  test('says what a folder without weights holds', async () => {
    await expect(open({ 'config.json': '{}', 'tf_model.h5': 'x' })).rejects.toThrow(
      'It holds config.json, tf_model.h5.',
    );
  });
});

describe('configs', () => {
  test('are read beside the weights, and above an onnx folder', async () => {
    const checkpoint = await open({
      'onnx/model.onnx': ONNX,
      'Config.json': '\ufeff{"a": 1}\r\n',
      'PASE+.cfg': '{"b": 2}',
      'setup.cfg': '[metadata]',
      'other/preprocessor_config.json': '{}',
    });
    expect(checkpoint.kind).toBe('onnx');
    expect(Object.fromEntries(checkpoint.documents)).toEqual({
      'config.json': { a: 1 },
      'pase+.cfg': { b: 2 },
    });
  });

  test.each([
    ['{"a": 1,}', 'it is not valid JSON'],
    ['[]', 'it should hold one JSON object'],
    ['<!DOCTYPE html><html>', 'this is a saved web page'],
  ])('are refused when they hold %s', async (config, cause) => {
    await expect(open({ 'a.pt': TORCH, 'config.json': config })).rejects.toThrow(`config.json: ${cause}`);
  });
});

describe('shards', () => {
  const sharded = (file = '') => folderFiles(fixturePath('containers', 'sharded', file));
  const without = async (part: string) => {
    const set = await sharded();
    return { ...set, files: set.files.filter(({ path }) => !path.includes(part)) };
  };

  test('are joined, from the folder, from one shard, or without their index', async () => {
    for (const set of [sharded(), sharded('model-00002-of-00003.safetensors'), without('index')]) {
      const checkpoint = (await openCheckpoint(await set)) as TensorCheckpoint;
      expect(checkpoint.container).toBe('safetensors, 3 shards');
      expect(await loadAll(checkpoint.tensors)).toEqual(expectedContents.sharded);
    }
  });

  test('may be PyTorch files', async () => {
    const checkpoint = await open({
      'pytorch_model.bin.index.json': JSON.stringify({ weight_map: { f32: 'a.bin', '0.bias': 'b.bin' } }),
      'a.bin': TORCH,
      'b.bin': containerFixture('module.pt'),
    });
    expect(await loadAll((checkpoint as TensorCheckpoint).tensors)).toEqual({
      f32: expectedContents.tensors.f32,
      '0.bias': expectedContents.network['0.bias'],
    });
  });

  test('must all be there, with the tensors that the index promises', async () => {
    await expect(openCheckpoint(await without('00002'))).rejects.toThrow(
      'missing: model-00002-of-00003.safetensors',
    );
    const index = JSON.stringify({ weight_map: { lost: 'a' } });
    await expect(open({ 'model.safetensors.index.json': index, a: SAFETENSORS })).rejects.toThrow(
      'a: the index places tensor lost in this shard',
    );
  });
});

describe('a zip of a folder', () => {
  test.each(['folder-stored.zip', 'folder-deflated.zip'])('opens as the folder does: %s', async (name) => {
    const checkpoint = await openBytes(containerFixture(name), name);
    expect(checkpoint.path).toBe(`${name}/my model/pytorch_model.bin`);
    expect(checkpoint.documents.get('config.json')).toEqual({ model_type: 'test' });
    expect(await loadAll(checkpoint.tensors)).toEqual(expectedContents.tensors);
  });

  test('is refused with a password, in another zip, or when it would swell', async () => {
    const locked = await zipOf({ 'a.pt': TORCH }, { password: 'x' });
    await expect(openBytes(locked)).rejects.toThrow('has a password');
    await expect(openBytes(await zipOf({ 'b.zip': locked }))).rejects.toThrow('a zip inside a zip');
    await expect(openBytes(await zipOf({ 'a.pt': new Uint8Array(20e6) }))).rejects.toThrow(
      'would unpack to 20 MB',
    );
  });
});

test.each([
  ['', 'the file is empty'],
  ['hello', 'this is not a safetensors, PyTorch, ONNX or zip file'],
  [LFS_POINTER, 'this is a Git LFS pointer'],
  [Uint8Array.of(0x1f, 0x8b, 8), 'this is an archive'],
  [Uint8Array.of(0x80, 4, 0x4e, 0x2e), 'this is a Python pickle'],
  [writeSafetensors({}), 'it holds no tensors'],
])('says what a file is instead (%#)', async (content, cause) => {
  await expect(openBytes(content, 'model.pt')).rejects.toThrow(`model.pt: ${cause}`);
});

test('tells models from datasets', async () => {
  const looks = (contents: Contents, chosen?: string) => looksLikeCheckpoint(folderOfFiles(contents, chosen));
  const clips = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`yes/${i}.wav`, 'RIFF']));
  expect(await looks({ 'model.safetensors': LFS_POINTER, ...clips })).toBe(true);
  expect(await looks({ 'a.pt': TORCH, 'example.wav': 'RIFF' })).toBe(true);
  expect(await looks({ download: TORCH })).toBe(true);
  expect(await looks({ 'a.zip': containerFixture('folder-deflated.zip') })).toBe(true);
  expect(await looks({ 'a.zip': await zipOf({ 'yes/1.wav': TORCH }) })).toBe(false);
  expect(await looks({ 'stats.pt': TORCH, ...clips })).toBe(false);
  expect(await looks({ 'a.pt': TORCH, 'metadata.csv': 'file_name' }, 'metadata.csv')).toBe(false);
});

describe.each([
  'all.safetensors',
  'zip.pt',
  'zip64.pt',
  'zip-protocol-5.pt',
  'legacy.pt',
  'fairseq-namespace.pt',
  'fairseq-omegaconf.pt',
  'module.pt',
  'folder-deflated.zip',
])('%s', (name) => {
  const bytes = containerFixture(name);
  const position = fc.noBias(fc.nat(bytes.length - 1));

  test('is refused by name when cut short', async () => {
    await fc.assert(
      fc.asyncProperty(position, async (length) => {
        const error = await openBytes(bytes.subarray(0, length), name).catch((error) => error);
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toContain(name);
      }),
    );
  });

  test('loads or is refused by name when damaged', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(position, fc.nat(255)), { minLength: 1, maxLength: 4 }),
        async (edits) => {
          const damaged = bytes.slice();
          for (const [at, byte] of edits) damaged[at] = byte;
          try {
            for (const { shape, load } of (await openBytes(damaged, name)).tensors.values()) {
              expect((await load()).length).toBe(shape.reduce((a, b) => a * b, 1));
            }
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
            expect(error.message).toContain(name);
          }
        },
      ),
      { numRuns: 150 },
    );
  });
});
