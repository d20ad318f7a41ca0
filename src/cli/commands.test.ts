import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Shell } from '../../testing/cli.ts';
import { expectClose } from '../../testing/close.ts';
import { below, classFolders, toneWav } from '../../testing/corpora.ts';
import { diskFile, tempFolder } from '../../testing/files.ts';
import { fixturePath, ROOT } from '../../testing/paths.ts';
import { readSafetensors } from '../tensor/safetensors.ts';

const MODEL = fixturePath('onnx/wav2vec2-ctc/model.safetensors');

it('offers help and its version', async () => {
  const shell = new Shell();
  expect((await shell.succeeds('--help')).stdout).toMatch(/serve.*run.*features.*inspect.*score.*models/s);
  expect((await shell.succeeds('help score')).stdout).toContain('--collar');
  expect((await shell.succeeds('--version')).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

describe('inspect', () => {
  it('gives a model card, and stores nothing', async () => {
    const shell = new Shell();
    const card = await shell.json(`inspect ${MODEL}`);
    expect(card).toMatchObject({ kind: 'checkpoint', architecture: 'wav2vec 2.0' });
    expect(Math.min(card.parameters, card.gmacs)).toBeGreaterThan(0);
    expect((await shell.succeeds(`inspect ${MODEL}`)).stdout).toMatch(
      new RegExp(`^Hash +${card.hash}$`, 'm'),
    );
    expect(shell.has('cache')).toBe(false);
  });

  it('says what it understood of a dataset', async () => {
    const shell = new Shell(below('clips', classFolders(4)));
    expect(await shell.json('inspect clips')).toMatchObject({
      kind: 'dataset',
      clips: 12,
      suggestedTask: 'classify',
    });
    expect((await shell.succeeds('inspect clips')).stdout).toContain(
      '3 classes: high (4), low (4), middle (4)',
    );
  });
});

describe('features', () => {
  async function extract(flags: string) {
    const shell = new Shell({ 'a.wav': toneWav('a', [3, 9], 0.5) });
    await shell.succeeds(`features ${flags} a.wav --out new/a.safetensors`);
    const { tensors, metadata } = await readSafetensors(diskFile(shell.path('new/a.safetensors')));
    const { shape, dtype, load } = tensors.get('hidden_states')!;
    return { shape, dtype, values: await load(), layers: JSON.parse(metadata.layers) };
  }

  it('gives FBANK, normalised per clip', async () => {
    const { shape, dtype, values } = await extract('--upstream fbank');
    expect([shape, dtype]).toEqual([[1, 48, 240], 'F32']);
    expect(values.filter((_, index) => index % 240 === 0).reduce((a, b) => a + b)).toBeCloseTo(0, 2);
  });

  it('gives every layer, the same on each runtime', async () => {
    const wasm = await extract(`--upstream ${MODEL} --runtime wasm`);
    expect(wasm.shape[0]).toBe(wasm.layers.length);
    expectClose((await extract(`--upstream ${MODEL} --runtime onnx`)).values, wasm.values, 1e-3);
  });

  it("starts onnxruntime without its telemetry, which would keep a device id in the user's home", async () => {
    const shell = new Shell({ 'clip.wav': toneWav('a', [3, 9], 0.5) });
    const home = (shell.env.HOME = tempFolder({}));
    await shell.succeeds(`features --upstream ${MODEL} --runtime onnx clip.wav --out clip.safetensors`);
    expect(readdirSync(home)).toEqual([]);
  });
});

describe.runIf(existsSync(join(ROOT, 'dist/app/index.html')))('serve', () => {
  it('is the default command, isolates the page, and ends on Ctrl-C', async () => {
    const shell = new Shell();
    const server = shell.start('--port 0');
    await server.shows(/http:\/\/127\.0\.0\.1:\d+\//);
    const address = new URL(/http:\S+/.exec(server.output.stdout)![0]);

    const page = await fetch(address);
    expect(page.headers.get('Cross-Origin-Opener-Policy')).toBe('same-origin');
    expect(page.headers.get('Cross-Origin-Embedder-Policy')).toBe('require-corp');
    expect(await page.text()).toContain('<title>SUPERB Workbench');
    expect((await fetch(new URL('..%2fcli/main.js', address))).status).toBe(404);
    expect(await shell.refuses(`serve --port ${address.port}`)).toContain(`Port ${address.port} is in use`);

    server.child.kill('SIGINT');
    expect((await server.ended).code).toBe(0);
  });
});
