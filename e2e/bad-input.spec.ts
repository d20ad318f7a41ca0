import { join } from 'node:path';
import { LFS_POINTER } from '../testing/checkpoints.ts';
import { classFolders } from '../testing/corpora.ts';
import { fixturePath } from '../testing/paths.ts';
import { expect, SHORT, test, TINY_MODEL, tinyFile } from './app.ts';

const weights = tinyFile('model.safetensors');
const config = { 'config.json': tinyFile('config.json') };

test('unsuitable drops and broken checkpoints say why', async ({ app, page, folder }) => {
  const cases: [string, RegExp][] = [
    [
      join(await folder('desk', { 'paper.pdf': '%PDF-1.7' }), 'paper.pdf'),
      /paper\.pdf: this is neither a checkpoint/,
    ],
    [
      await folder('pointer', { ...config, 'model.safetensors': LFS_POINTER }),
      /model\.safetensors: .*Git LFS pointer/,
    ],
    [
      await folder('cut', { ...config, 'model.safetensors': weights.subarray(0, -100) }),
      /model\.safetensors: .*(truncated|cut short)/,
    ],
  ];
  for (const [path, message] of cases) {
    await app.drop(path);
    await expect(page.getByRole('alert')).toHaveText(message);
  }
});

test('what a checkpoint leaves open is asked in place', async ({ app, folder }) => {
  await app.drop(await folder('bare', { 'model.safetensors': weights }));
  await expect(app.step('Model').getByRole('alert')).toContainText('config.json is missing');
  await app.drop(join(TINY_MODEL, 'config.json'));
  await app.button('Yes, normalise').click();
  await expect(app.step('Model').getByRole('heading', { name: 'bare' })).toBeVisible();
  await app.drop(await folder('tones', classFolders()));
  await app.set(SHORT);
  expect((await app.run()).recipe.normalize).toBe(true);
});

test('the layers of an unknown ONNX model are picked from a list, again if they do not fit', async ({
  app,
  page,
  folder,
}) => {
  await app.drop(fixturePath('onnx', 'conv-lstm', 'model.onnx'), await folder('tones', classFolders()));
  await app.button('No, leave as it is').click();
  const pick = async (...names: string[]) => {
    for (const name of names) {
      await page.getByLabel('Filter tensors').fill(name);
      await page.getByRole('checkbox').check();
    }
    await app.button('Use 2 tensors as layers').click();
  };
  await pick('/Relu_output_0', '/Tanh_output_0');
  await expect(app.step('Model')).toContainText('cannot be mixed');
  await pick('/lstm/LSTM_output_0', '/Tanh_output_0');
  await app.set({ Steps: '20' });
  const { upstream, layerScores, execution } = await app.run();
  expect(upstream.layers).toEqual(['/Tanh_output_0', '/lstm/LSTM_output_0']);
  expect([layerScores.length, execution.runtimes]).toEqual([2, ['onnx']]);
});

test('bad clips are listed, and left out only when asked', async ({ app, page, folder }) => {
  const corpus = { ...classFolders(), 'low/corrupt.wav': 'RIFF, and then nonsense', 'high/empty.wav': '' };
  await app.drop(TINY_MODEL, await folder('tones', corpus));
  await app.set(SHORT);
  await app.button('Run').click();
  const alert = page.getByRole('alert');
  await expect(alert.getByRole('listitem')).toHaveText([/high\/empty\.wav: .*empty/, /low\/corrupt\.wav: /]);
  await app.button('Run without these 2 clips').click();
  const { data } = await app.result();
  expect(data.excluded.map(({ id }) => id).sort()).toEqual(['high/empty.wav', 'low/corrupt.wav']);
});

test('a setting that cannot be used is named', async ({ app, page, folder }) => {
  await app.drop(TINY_MODEL, await folder('tones', classFolders()));
  await app.set({ 'Learning rates': 'fast' });
  await expect(page.getByRole('alert')).toHaveText('Learning rates: “fast” is not a number.');
  await expect(app.button('Run')).toBeDisabled();
});
