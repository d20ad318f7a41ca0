import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { classFolders, toneWav } from '../testing/corpora.ts';
import { mockEndpoint } from '../testing/endpoint.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';
import { expectSound } from './checks.ts';

test('a head, an endpoint and a system elsewhere each give a curve', async ({ app, page, folder }) => {
  const data = await folder('tones', classFolders(6));
  await app.drop(TINY_MODEL, data);
  await app.set(SHORT);
  const result = await app.run();
  await page.getByRole('link', { name: 'Stress it' }).click();

  const cost = app.step('Run').locator('.cost');
  const scores = page.getByRole('table');
  const curves = async () => JSON.parse(await app.download('curves.json')).curves;
  await expect(cost).toContainText(/13 conditions on all \d+ clips.*Estimated time/);
  await page.getByLabel('SNRs').fill('loud');
  await expect(page.getByRole('alert')).toContainText('An SNR in dB is a number');
  await page.getByLabel('SNRs').fill('10, -20');
  await page.getByLabel('RT60s').fill('0.5');
  await page.getByLabel('Below the first').fill('0');
  await expect(cost).toContainText('6 conditions');
  await app.dropOn(page.getByLabel('SNRs'), await folder('hums', { 'hum.wav': toneWav('hum', [7], 2) }));
  await expect(app.button('Use made noise')).toBeVisible();
  await expectSound(page, () => app.button('Play Noise, -20 dB').click());
  await app.button('Run').click();
  await expect(scores).toContainText('Second speaker, 0 dB');
  const [own] = await curves();
  const { value, interval } = result.metrics.accuracy;
  expect(own).toMatchObject({
    degradation: { noise: 'hums' },
    points: { 0: { value, interval }, length: 6 },
  });

  const endpoint = await mockEndpoint(() => 'low');
  try {
    await page.getByRole('radio', { name: 'A system', exact: true }).click();
    await expect(app.button('Built-in sample')).toBeVisible();
    await app.drop(data);
    await page.getByLabel('Sample (a number').fill('4');
    await page.getByRole('radio', { name: 'Endpoint' }).check();
    await page.getByLabel('Address').fill(endpoint.url);
    await expect(cost).toContainText('a seeded sample of 4 of 18 clips. 24 requests');
    await app.button('Run').click();
    await expect(scores.getByRole('columnheader').last()).toContainText('mock');
    await expect(scores).toContainText('Second speaker, 0 dB');
    expect(new Set(endpoint.requests.map(({ body }) => JSON.stringify(body))).size).toBe(24);
  } finally {
    endpoint.close();
  }

  await page.getByRole('radio', { name: 'runs elsewhere' }).check();
  const entries = await new ZipReader(
    new Uint8ArrayReader(new Uint8Array(await app.downloadBytes('Export the audio'))),
  ).getEntries();
  expect(entries).toHaveLength(26);
  const sheet: string = await (entries.at(-1) as any).getData(new TextWriter());
  const lines = (wrong: number) =>
    JSON.parse(sheet)
      .sheet.rows.map(({ id, label }: any, at: number) => `${id} ${at < wrong ? '?' : label}`)
      .join('\n');
  const files = {
    'stress-test.json': sheet,
    'clean.txt': lines(0),
    'noise_10db.txt': lines(1),
    'noise_-20db.txt': lines(3),
  };
  const returned = await folder('returned', files);
  await app.drop(...Object.keys(files).map((name) => join(returned, name)));
  await page.getByLabel('Name of the system').fill('<b>far</b>');
  await app.button('Draw the curve').click();
  await expect(scores.getByRole('columnheader')).toHaveText(['Condition', /mock/, '<b>far</b>']);
  expect((await curves())[1].points.map((point: any) => point.value)).toEqual([100, 75, 25]);

  await page.getByRole('region', { name: 'Curves' }).getByRole('checkbox').first().check();
  await expect(page.getByText('These curves differ in their test set')).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(await app.download('curves.html')).toMatch(/<svg.*&lt;b&gt;far/s);
  expect(await app.download('SVG: Accuracy under stress')).toContain('Reverberation');
  await page.reload();
  await expect(scores.getByRole('columnheader')).toHaveCount(4);
  await app.delete(/Delete the curve of <b>far/);
  await expect(scores.getByRole('columnheader')).toHaveCount(3);
});
