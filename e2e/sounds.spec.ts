import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { libri2MixMin } from '../testing/corpora-sounds.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';
import { expectAccessible } from './checks.ts';

async function expectToPlay(page: Page) {
  const audio = page.getByLabel(/^Output 1 of/).and(page.locator('audio'));
  await expect(audio).toHaveCount(3);
  await expect
    .poll(() => audio.first().evaluate((one: HTMLAudioElement) => one.duration))
    .toBeCloseTo(0.7, 2);
}

test('separation: listen, save the audio, add PESQ and try the head', async ({ app, page, folder }, info) => {
  const corpus = libri2MixMin();
  const data = await folder('mixtures', corpus);
  await app.drop(TINY_MODEL);
  await app.drop(data);
  await expect(app.task(/ ss · suggested$/)).toBeChecked();
  await app.set(SHORT);
  const names = (await app.run()).predictions.flatMap(({ predicted }) => predicted);
  await expectToPlay(page);

  const entries = await new ZipReader(
    new Uint8ArrayReader(await app.downloadBytes('Output audio (ZIP)')),
  ).getEntries();
  expect(entries.map(({ filename }) => filename)).toEqual(
    names.flatMap((name) => [`output/${name}`, `reference/${name}`]),
  );

  const lines = names.map((name) => `${name} 2.5\n`);
  const values = await folder('values', { 'some.txt': lines[0], 'all.txt': lines.join('') });
  await app.drop(join(values, 'some.txt'));
  await expect(page.getByRole('alert')).toContainText('no value for 7 of the 8 outputs');
  await app.drop(join(values, 'all.txt'));
  await expect(page.locator('article.report')).toContainText('read from all.txt');
  expect((await app.result()).metrics.pesq.value).toBe(2.5);
  await expectAccessible(page);

  writeFileSync(info.outputPath('report.html'), await app.download('report.html'));
  const saved = await page.context().newPage();
  await saved.goto(pathToFileURL(info.outputPath('report.html')).href);
  await expectToPlay(saved);
  await saved.close();

  await page.getByRole('link', { name: 'Try its head' }).click();
  await expect(page.getByRole('button', { name: /Record/ })).toBeVisible();
  await app.drop(join(data, Object.keys(corpus)[0]));
  await expect(page.getByRole('button', { name: /^Play output \d of/ })).toHaveCount(2);
});
