import { join } from 'node:path';
import { codecFolders } from '../testing/signal.ts';
import { expect, test } from './app.ts';
import { expectAccessible } from './checks.ts';

test('compares codecs, plays them, and scores two folders on the desk', async ({ app, page, folder }) => {
  const root = await folder('codecs', codecFolders());
  const pesq = await folder('pesq', { 'pesq.csv': 'file,pesq\none.wav,3\ntwo.wav,4\n' });
  await app.view('Score');
  await page.getByRole('link', { name: 'Codec-SUPERB' }).click();
  await expect(page.getByText('Drop the folders anywhere')).toBeVisible();
  await app.answerFolderPicker(root);
  await app.button('Choose large folder').click();
  await expect(page.getByText('If codecs has any, drop it instead')).toBeVisible();
  await app.button('OK').click();
  await app.pick('Add PESQ values of codecs/toy-12kbps', join(pesq, 'pesq.csv'));
  await app.button('Run').click();

  const rows = page.getByRole('table', { name: /^Signal metrics/ }).getByRole('row');
  const expected = [/Mel\s↓.*PESQ\s↑/, /toy-3kbps\s*3.*–/, /toy-12kbps\s*12.*3\.50/];
  await expect(rows).toHaveText(expected);
  await expect(page.getByRole('heading', { name: 'Quality against bit rate' })).toBeVisible();
  const sound = page.getByLabel('toy-3kbps of one.wav', { exact: true });
  await expect.poll(() => sound.evaluate((audio: HTMLAudioElement) => audio.duration)).toBeGreaterThan(1);
  await expectAccessible(page);

  await page.reload();
  await expect(rows).toHaveText(expected);
  await page.getByRole('link', { name: 'toy-3kbps on original' }).click();
  const { metrics } = await app.result();

  await app.view('Score');
  await expect(page.getByRole('heading', { name: /^Drop a reference/ })).toBeVisible();
  await app.drop(join(root, 'original'), join(root, 'toy-3kbps'));
  await expect(page.getByTestId('score')).toHaveText(`${metrics.stoi.value.toFixed(2)}%`);
});
