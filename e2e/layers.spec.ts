import { range } from '../src/base/collections.ts';
import { toneWav } from '../testing/corpora.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';
import { expectAccessible } from './checks.ts';

test.use({ networkOff: true });

test('a teacher gives the lesson offline, and then opens a run of their own in the lab', async ({
  app,
  page,
  folder,
}) => {
  const scores = page.getByRole('status', { name: 'Scores with these weights' });
  const testScore = async () => parseFloat((await scores.locator('.figure').last().textContent())!);

  await app.open('#/layers?result=digits');
  const heatMap = page.getByRole('table', { name: 'Weights and scores of each layer' });
  for (const name of ['Weight, %', 'Corrected, %', 'Accuracy alone, %'])
    await expect(heatMap.getByRole('rowheader', { name, exact: true })).toHaveCount(3);

  await page.getByRole('link', { name: 'Start the lesson' }).click();
  await app.button('stop').click();
  await page.keyboard.press('ArrowRight');
  await page.getByLabel('Map').selectOption('pca');
  await page.getByRole('slider', { name: 'Layer' }).fill('4');
  await expect(page.getByRole('img', { name: '380 clips at layer 4, coloured by word' })).toBeVisible();

  await page.keyboard.press('PageDown');
  await expect(page).toHaveURL(/step=3/);
  const weights = page.getByRole('img', { name: /^Layer weights/ });
  await weights.evaluate((bars) => {
    const seen = ((window as any).seen = new Set());
    new MutationObserver(() => seen.add(bars.ariaLabel)).observe(bars, { attributes: true });
  });
  await app.button('Train the head').click();
  const outcome = page.getByRole('status').filter({ hasText: 'In new voices' });
  const trained = parseFloat((await outcome.locator('strong').textContent())!);
  expect(trained).toBeGreaterThan(85);
  expect(await page.evaluate(() => (window as any).seen.size)).toBeGreaterThan(5);

  await app.button('Next →').click();
  expect(await testScore()).toBe(trained);
  await app.button('Mute lower half').click();
  await expect(scores).toContainText('Hand-tuned: not a result');
  expect(await testScore()).toBeLessThan(trained);
  await expectAccessible(page);
  await app.button('Next →').click();
  await expect(page.getByText(/Alone, the best score is \d/)).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByText(`The mix of all layers gets ${trained.toFixed(1)}%`)).toBeVisible();

  const room = (clip: number) => (clip % 3 ? '<img src=x>' : '=1+1');
  const tones = await folder('tones', {
    ...Object.fromEntries(range(40).map((clip) => [`${clip}.wav`, toneWav(`${clip}`, [2 + 9 * (clip % 2)])])),
    'metadata.csv': [
      'file_name,label,room',
      ...range(40).map((clip) => `${clip}.wav,${clip % 2 ? 'high' : 'low'},${room(clip)}`),
    ].join('\n'),
  });
  await app.view('Benchmark');
  await expect(app.step('Model')).toBeVisible();
  await app.drop(TINY_MODEL, tones);
  await app.set(SHORT);
  const { id, metrics } = await app.run();
  await app.open(`#/layers?result=${id}`);
  await page.reload();

  expect(await testScore()).toBeCloseTo(metrics.accuracy.value, 0);
  const fader = page.getByRole('slider', { name: /^Weight of layer 1/ });
  await fader.press('Home');
  await expect(fader).toHaveAttribute('aria-valuetext', '0.0%');
  await app.button('Reset').click();
  await expect(scores).toContainText('As trained');
  await app.button('Mute layer 0').click();
  await app.button('Retrain without the muted layers').click();
  await expect(page.getByText(/A trial, not a result\. Retrained without layer 0/)).toBeVisible();

  await page.getByLabel('Colour by').selectOption('room');
  await expect(page.getByRole('group', { name: 'Legend' }).getByRole('button')).toHaveText([
    '<img src=x>',
    '=1+1',
  ]);
  await expect(page.getByText('t-SNE keeps near clips together')).toBeVisible();
  const map = page.getByRole('img', { name: /^40 clips at layer 0/ });
  await map.locator('g').last().click();
  await expect(page.getByLabel('Clip', { exact: true }).locator(':checked')).toHaveText(/\.wav$/);
  await expect(page.getByRole('table', { name: 'Linear CKA' }).getByRole('cell').first()).toHaveText('1.00');
  await expectAccessible(page);
});
