import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Page } from '@playwright/test';
import { writePieces } from '../src/cli/output.ts';
import { saveResult } from '../src/engine/results.ts';
import { exportWorkspace } from '../src/engine/workspace/export.ts';
import { putRecord } from '../src/store/pieces.ts';
import { classFolders } from '../testing/corpora.ts';
import { MemoryStore } from '../testing/memory-store.ts';
import { fixturePath } from '../testing/paths.ts';
import { App, expect, SHORT, test } from './app.ts';
import { expectAccessible } from './checks.ts';

const stored = (name: string) => fixturePath('stored', 'v1', name);
const MARKUP = '<img src=x onerror=alert(1)>';

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const rowsOf = (page: Page, name: string) =>
  region(page, 'What is stored').getByRole('group', { name, exact: true }).getByRole('listitem');

test('lists by model and dataset, deletes, and carries the workspace out and in', async ({
  app,
  page,
  context,
  folder,
}, info) => {
  await app.button('FBANK').click();
  await app.drop(await folder(MARKUP, classFolders(8)));
  await app.set(SHORT);
  const { id } = await app.run();
  const origins = () =>
    page.evaluate(
      () =>
        new Promise((resolve) => {
          const opening = indexedDB.open('superb-workbench-origins');
          opening.onsuccess = () => {
            const keys = opening.result.transaction('records').objectStore('records').getAllKeys();
            keys.onsuccess = () => resolve(keys.result);
          };
        }),
    );

  // A damaged workspace changes nothing. Two tabs that import a whole one add it once.
  await app.view('Storage');
  const workspace = region(page, 'Workspace');
  const zip = readFileSync(stored('workspace.zip'));
  writeFileSync(info.outputPath('damaged.zip'), zip.with(2000, zip[2000] ^ 1));
  await app.pick('Import a workspace', info.outputPath('damaged.zip'));
  await expect(workspace.getByRole('alert')).toContainText(/has changed.*Nothing was imported/);
  const second = await new App(await context.newPage()).open('#/storage');
  await expect(second.button('Import a workspace')).toBeVisible();
  await Promise.all([app, second].map((tab) => tab.drop(stored('workspace.zip'))));
  const said = (tab: App) =>
    region(tab.page, 'Workspace')
      .getByText(/^Imported/)
      .innerText();
  expect((await Promise.all([app, second].map(said))).map((text) => text.slice(0, 18)).sort()).toEqual([
    'Imported 0 results',
    'Imported 2 results',
  ]);
  await second.page.close();

  await expect(rowsOf(page, 'fbank')).toHaveCount(6);
  await page.getByRole('radio', { name: 'By dataset' }).check();
  await expect(page).toHaveURL(/by=dataset/);
  for (const hasText of ['Result and head', 'Mean features of 24 clips'])
    await expect(rowsOf(page, MARKUP).filter({ hasText })).toHaveCount(1);
  await app.button('Ask it to keep my work').click();
  await expect(region(page, 'Space')).toContainText(/The browser (declined|has agreed)/);
  await expectAccessible(page);

  // Straight to a file, and then as a download, as in browsers that have no such picker.
  await page.evaluate(() => {
    window.showSaveFilePicker = async () =>
      (await navigator.storage.getDirectory()).getFileHandle('out.zip', { create: true });
  });
  await app.button('Export workspace').click();
  await expect(workspace).toContainText('Exported 3 results and 1 stress test');
  const size = await page.evaluate(
    async () => (await (await window.showSaveFilePicker!({ suggestedName: '' })).getFile()).size,
  );
  await page.evaluate(() => void (window.showSaveFilePicker = undefined));
  writeFileSync(info.outputPath('mine.zip'), await app.downloadBytes('Export workspace'));
  expect(readFileSync(info.outputPath('mine.zip'))).toHaveLength(size);

  await app.delete('Delete all caches under “tones”');
  await expect(rowsOf(page, 'tones')).toHaveText([/Result and head/, /Stress test/]);
  expect(await origins()).toEqual([id]);
  await app.delete(`Delete the result and head (fbank on ${MARKUP})`);
  await expect(rowsOf(page, MARKUP)).toHaveCount(1);
  await expect.poll(origins).toEqual([]);

  await app.drop(info.outputPath('mine.zip'));
  await expect(workspace).toContainText('Imported 1 result. Here already');
  await rowsOf(page, MARKUP).getByRole('link', { name: 'Result and head' }).click();
  expect((await app.result()).id).toBe(id);
  await page.getByRole('link', { name: 'Try its head' }).click();
  await expect(app.button('Record')).toBeVisible();
});

test('a folder that the command line filled is the feature cache, while there is permission', async ({
  app,
  page,
}) => {
  const cache = stored('cache');
  const files = readdirSync(cache, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => ({
      path: relative(cache, parentPath).split(/[\\/]/).filter(Boolean),
      name,
      bytes: [...readFileSync(join(parentPath, name))],
    }));
  // The browser's private file system stands in for the picker, which no test can answer.
  await page.evaluate(async (files) => {
    const root = await (
      await navigator.storage.getDirectory()
    ).getDirectoryHandle('served', { create: true });
    for (const { path, name, bytes } of files) {
      let folder = root;
      for (const part of path) folder = await folder.getDirectoryHandle(part, { create: true });
      const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await file.write(Uint8Array.from(bytes));
      await file.close();
    }
    window.showDirectoryPicker = async () => root;
  }, files);

  // The engine is running before the folder is chosen.
  await app.button('FBANK').click();
  await app.drop(stored('tones'));
  await app.set(SHORT);
  await expect(app.button('Run')).toBeEnabled();
  const [engine] = page.workers();
  await app.view('Storage');
  await app.button('Choose a folder').click();
  await expect(region(page, 'Feature folder')).toContainText('New features go to served, which holds');
  await expect(rowsOf(page, 'fbank').first()).toContainText(/Mean features of 16 clips\s+in the folder/);
  await app.view('Benchmark');
  expect((await app.run()).execution).toMatchObject({ extractedClips: 0, cachedClips: 16 });

  // Permission goes as the first new features are written.
  await engine.evaluate(() => {
    const { prototype } = FileSystemDirectoryHandle;
    const { getFileHandle } = prototype;
    let isRevoked = false;
    prototype.getFileHandle = function (name, options) {
      isRevoked ||= name.startsWith('mean-') && options?.create === true;
      if (isRevoked) return Promise.reject(new DOMException('', 'NotAllowedError'));
      return getFileHandle.call(this, name, options);
    };
    Object.assign(globalThis, { grant: () => (prototype.getFileHandle = getFileHandle) });
  });
  await app.view('Benchmark');
  await app
    .step('Model')
    .getByRole('button', { name: /^Change/ })
    .click();
  await app.button('MFCC').click();
  await app.button('Run').click();
  await expect(page.getByRole('alert')).toContainText('no permission to use the feature folder served');
  await engine.evaluate(() => void (globalThis as any).grant());
  await app.button('Allow the folder').click();
  await expect(page.getByRole('alert')).toBeHidden();
  expect((await app.run()).execution.extractedClips).toBe(16);

  await app.view('Storage');
  await expect(rowsOf(page, 'mfcc').filter({ hasText: 'in the folder' })).toContainText('16 clips');
  await app.button('Stop using it').click();
  await expect(rowsOf(page, 'mfcc')).toHaveText([/Result and head/]);
});

test('features give way to a result and its head when the quota is full', async ({
  app,
  page,
  context,
}, info) => {
  const session = await context.newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', {
    origin: new URL(page.url()).origin,
    quotaSize: 5e6,
  });
  await app.view('Storage');
  const bring = async (store: MemoryStore, name: string, caches: boolean) => {
    await exportWorkspace(store, { caches }, (pieces) => writePieces(info.outputPath(name), pieces));
    await app.pick('Import a workspace', info.outputPath(name));
  };

  // 4 MB of entries as large as a Base model's means, and then a result with 2 MB beside it.
  const store = new MemoryStore();
  for (let clip = 0; clip < 100; clip++)
    await store.put('features', [[`base/mean-${randomBytes(32).toString('hex')}-0-1`, randomBytes(40_000)]]);
  await bring(store, 'features.zip', true);
  await expect(region(page, 'Workspace')).toContainText('Imported 100 cache entries');
  const result = JSON.parse(readFileSync(stored('result.json'), 'utf8'));
  await saveResult(store, result);
  await putRecord(store, 'heads', `${result.id}/head-1`, {
    about: {},
    tensors: { weights: { shape: [1e6], data: new Int16Array(randomBytes(2e6).buffer) as any } },
  });
  await bring(store, 'result.zip', false);
  await expect(region(page, 'Workspace')).toContainText('Imported 1 result');
  await expect(rowsOf(page, 'fbank')).toHaveText([/Result and head.* 2.0 MB/]);
  await expect(rowsOf(page, 'No particular model')).toHaveText([/Mean features of \d\d clips/]);
});
