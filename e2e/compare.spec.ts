import Papa from 'papaparse';
import { answered, AWKWARD, classified } from '../testing/comparison.ts';
import { classFolders } from '../testing/corpora.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';
import { expectAccessible, expectSound } from './checks.ts';

test.use({ networkOff: true });

test('a researcher compares checkpoints, follows a score to its errors, and exports', async ({
  app,
  page,
  folder,
}) => {
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const models = region('Leaderboard').getByRole('rowheader');
  const verdict = region('Paired test').getByRole('status');
  const rows = region('List').getByRole('listitem');

  await test.step('a first visit shows the examples, with their errors to hear', async () => {
    await app.view('Compare');
    await expect(models).toHaveText([/wav2vec2.*example/, /fbank/, /mfcc/]);
    await expect(verdict).toContainText('is better than fbank');
    await expect(region('Seeds and head size')).toContainText('the order of 3 models holds');
    await expect(region('Radar').getByRole('img')).toBeVisible();
    await expectAccessible(page);

    await page.getByRole('link', { name: /the errors of mfcc/ }).click();
    await page.getByLabel('Class').selectOption({ index: 1 });
    await expect(page).toHaveURL(/class=/);
    await expectSound(page, () => rows.first().getByRole('button', { name: /^Play/ }).click());
    await expectAccessible(page);
  });

  const classes = [AWKWARD, 'b', 'c', 'd'];
  const series = [30, 12, 2].map((wrong, at) =>
    classified(`run/step-${10 ** (at + 2)}`, { wrong, classes, clips: 80, gmacs: at + 1 }),
  );
  const spoken = answered('system', 'wer', [['the cat sat', 'the <b>hat</b> sat']], {
    formula: 'ratio',
    rows: [[1, 3]],
  });
  const all = [
    ...series,
    classified(AWKWARD, { wrong: 40, classes, clips: 80 }),
    classified('other', { wrong: 1 }),
    spoken,
  ];
  const runs = await folder('runs', {
    ...Object.fromEntries(all.map((result, at) => [`${at}/result.json`, JSON.stringify(result)])),
    'damaged/result.json': JSON.stringify({ ...series[0], predictions: [{}] }),
  });

  await test.step('dropped results are imported once, and a damaged one is named', async () => {
    await app.view('Compare');
    await expect(region('Leaderboard')).toBeVisible();
    await app.drop(runs);
    await expect(page.getByText('Imported 6 results.')).toBeVisible();
    await expect(page.getByRole('alert')).toContainText('runs/damaged/result.json: This result is damaged');
    await app.drop(runs);
    await expect(page.getByText('6 were here already')).toBeVisible();
  });

  await test.step('the table sorts, keeps its state in the address, and leaves other data out', async () => {
    await page.getByLabel(/^Table/).selectOption({ index: 0 });
    await expect(models).toHaveText([
      /step-10000 imported/,
      /step-1000 /,
      /step-100 /,
      `${AWKWARD} imported`,
    ]);
    await expect(region('Leaderboard')).toContainText('Test set: 80 clips');
    await expect(region('Score across checkpoints')).toContainText('Step, from the name');
    await app.button('GMACs').click();
    await page.reload();
    await expect(models.first()).toContainText('step-100 ');
    await expect(region('Paired test')).toContainText('p = 0.00195');
  });

  await test.step('names stay text in the exports', async () => {
    const { data } = Papa.parse<any>((await app.download('CSV')).trim(), { header: true });
    expect(data.map(({ model }) => model)).toContain(`'${AWKWARD}`);
    expect(await app.download('Markdown')).toMatch(/&#60;img[^]*McNemar/);
    expect(await app.download('LaTeX')).toContain('\\textbackslash{}input');
    for (const button of ['SVG', 'SVG: Score against MACs']) {
      const found = await page.evaluate(
        (svg) => {
          const parsed = new DOMParser().parseFromString(svg, 'image/svg+xml');
          return [parsed.querySelectorAll('parsererror, img').length, parsed.documentElement.textContent];
        },
        await app.download(button),
      );
      expect(found).toEqual([0, expect.stringContaining(AWKWARD)]);
    }
    const exported = JSON.parse(await app.download('results.json'));
    expect(exported).toEqual(expect.arrayContaining(JSON.parse(JSON.stringify(series))));
  });

  await test.step('two models’ disagreements, and a system’s alignment', async () => {
    await page.getByRole('link', { name: 'See where they disagree' }).click();
    await expect(rows).toHaveCount(10);
    await page.getByLabel('Class').selectOption(AWKWARD);
    await expect(rows).toHaveText([/4\.wav/, /8\.wav/]);
    await expect(rows.first()).toContainText(AWKWARD);
    expect(await app.download('errors.csv')).toContain(`4.wav,"'=1+1`);
    await app.open(`#/errors/${spoken.id}`);
    await expect(rows.locator('ins')).toHaveText('<b>hat</b>');
    await expect(page.locator('main img, main b')).toHaveCount(0);
    await page.getByRole('link', { name: 'Its report' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('system on rows');
  });

  await test.step('a run of one’s own gets further seeds from the queue', async () => {
    await app.view('Benchmark');
    await expect(app.step('Model')).toBeVisible();
    await app.drop(TINY_MODEL, await folder('tones', classFolders()));
    await app.set(SHORT);
    await app.run();
    await page.getByRole('link', { name: 'Compare it' }).click();
    await app.button('Queue seeds 1, 2').click();
    await page.getByRole('link', { name: 'Go to the queue' }).click();
    await app.button('Run all').click();
    await expect(region('Queue')).toContainText('2 of 2 done');
    await page.goBack();
    await expect(region('Leaderboard')).toContainText('(3 seeds)');
  });
});
