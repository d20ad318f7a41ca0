import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TextReader, Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { below, classFolders, fluentSpeechCommands, toneWav, type Corpus } from '../testing/corpora.ts';
import { expect, scoresOf, SHORT, test, TINY_MODEL, tinyFile } from './app.ts';

test('a dropped model and dataset give a report that is kept until it is deleted', async ({
  app,
  page,
  context,
  folder,
}) => {
  const tones = await folder('tones', classFolders());
  await app.drop(tones, TINY_MODEL);
  await expect(app.step('Model')).toContainText('wav2vec 2.0');
  await expect(app.step('Dataset')).toContainText('3 classes');
  await expect(app.step('Task')).toContainText(/42 train, 9 dev, 9 test.*none cached/s);
  const first = await app.run();
  expect(first.metrics.accuracy.value).toBeGreaterThan(80);
  expect(first.execution).toMatchObject({ extractedClips: 60, cachedClips: 0 });
  expect(JSON.parse(await app.download('recipe.json'))).toEqual({ ...first.recipe, runtime: 'wasm' });

  await test.step('the saved report shows the same, alone', async () => {
    const saved = await folder('saved', { 'report.html': await app.download('report.html') });
    const alone = await context.newPage();
    await alone.goto(pathToFileURL(join(saved, 'report.html')).href);
    expect(await alone.locator('article').innerText()).toBe(await page.locator('article').innerText());
    await alone.close();
  });

  await test.step('after a reload it is there, and a second run, by the pickers, extracts nothing', async () => {
    await page.reload();
    expect(await app.result()).toEqual(first);
    await app.view('Benchmark');
    await app.pick('Choose folder of the model', TINY_MODEL);
    await app.pick('Choose folder of the dataset', tones);
    await app.set({ 'Learning rates': '1e-2, 1e-3', Steps: '50', 'Training shares': '50, 100' });
    const second = await app.run();
    expect(second.execution).toMatchObject({ extractedClips: 0, cachedClips: 60 });
    expect(second.recipe).toMatchObject({ lr: [0.01, 0.001], steps: 50 });
    expect(second.shareCurve.map(({ share }) => share)).toEqual([0.5, 1]);
  });

  await test.step('deleting asks first', async () => {
    await app.view('Results');
    const rows = page.getByRole('list', { name: 'Your results' }).getByRole('listitem');
    await expect(rows).toHaveCount(2);
    await rows.first().getByRole('button').click();
    await page.keyboard.press('Escape');
    await expect(page.locator('dialog')).toHaveCount(0);
    await expect(rows).toHaveCount(2);
    await rows.first().getByRole('button').click();
    await app.button('Delete').click();
    await expect(rows).toHaveCount(1);
    await page.reload();
    await rows.getByRole('link').click();
    expect((await app.result()).id).toBe(first.id);
  });
});

test('loose files and a zip are the same model, and several folders are one dataset', async ({
  app,
  folder,
}) => {
  const tones = await folder('tones', classFolders());
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const name of readdirSync(TINY_MODEL))
    await zip.add(`tiny/${name}`, new Uint8ArrayReader(new Uint8Array(tinyFile(name))));
  await zip.add('tiny/README.md', new TextReader('A model.'));
  const zipped = await folder('zipped', { 'tiny.zip': await zip.close() });
  const inside = (path: string) => readdirSync(path).map((name) => join(path, name));

  await app.drop(...inside(TINY_MODEL));
  await app.drop(...inside(tones));
  await app.set(SHORT);
  const loose = await app.run();
  await app.drop(join(zipped, 'tiny.zip'), tones);
  await expect(app.step('Model')).toContainText('tiny.zip');
  expect(scoresOf(await app.run())).toEqual(scoresOf(loose));
});

test('a folder of links, as in the Hugging Face cache, says how to drop it, and that works', async ({
  app,
  page,
}, info) => {
  const snapshot = info.outputPath('snapshot');
  mkdirSync(snapshot);
  const names = readdirSync(TINY_MODEL);
  for (const name of names) symlinkSync(join(TINY_MODEL, name), join(snapshot, name));
  await app.drop(snapshot);
  await expect(page.getByRole('alert')).toContainText('drop the files themselves');
  await app.drop(...names.map((name) => join(snapshot, name)));
  await expect(app.step('Model')).toContainText('wav2vec 2.0');
});

test('a dropped folder gives the files whose names Chromium thinks unsafe', async ({ app, folder }) => {
  const odd = ['12:30 ', 'con.', '~', 'why? ', 'نیم\u200cفاصله '];
  const clips = Object.entries(classFolders()).map(([path, bytes], index) => [
    path.replace('high', 'high?').replace('/', `/${odd[index % 10] ?? ''}`),
    bytes,
  ]);
  await app.drop(await folder('tones', Object.fromEntries(clips)));
  await expect(app.step('Dataset')).toContainText('Clips 60,');
});

test('a corpus in its own layout suggests its task', async ({ app, folder }) => {
  await app.button('MFCC').click();
  await app.drop(await folder('fluent', fluentSpeechCommands()));
  await expect(app.task('Intent classification')).toBeChecked();
  await app.set({ Steps: '30' });
  expect((await app.run()).slots.map(({ name }) => name)).toEqual(['action', 'object', 'location']);
});

test('markup in names and labels stays text', async ({ app, page, folder }) => {
  const labels = ['<img src=x onerror=alert(1)>', '</script><b>bold</b>'];
  const corpus: Corpus = { 'metadata.csv': 'file_name,<i>kind</i>\n' };
  for (let take = 0; take < 20; take++) {
    corpus[`${take}.wav`] = toneWav(`${take}`, [2 + 8 * (take % 2)]);
    corpus['metadata.csv'] += `${take}.wav,${labels[take % 2]}\n`;
  }
  await app.button('FBANK').click();
  await app.drop(join(await folder('marked', below('<b>data', corpus)), '<b>data'));
  await expect(app.step('Dataset')).toContainText(labels[0]);
  await expect(page.locator('main :is(img, b, i, script)')).toHaveCount(0);
  await app.set(SHORT);
  await app.run();
  for (const text of [...labels, '<b>data']) await expect(page.locator('article')).toContainText(text);
  await expect(page.locator('main :is(img, b, i, script)')).toHaveCount(0);
  expect(await app.download('report.html')).not.toMatch(/<(img|b|i|\/?script)\b/);
});
