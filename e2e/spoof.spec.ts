import { asvspoof2019, inTheWild } from '../testing/corpora-spoof.ts';
import { expect, SHORT, test } from './app.ts';
import { expectAccessible } from './checks.ts';

test('two sets side by side give one spoofing report, and a score file for each', async ({
  app,
  page,
  folder,
}) => {
  await app.button('FBANK').click();
  await app.answerFolderPicker(await folder('spoofing', { ...asvspoof2019(), ...inTheWild() }));
  await app.button('Choose large folder').click();
  await expect(page.getByText('are hidden by the browser')).toBeVisible();
  await expect(app.step('Dataset')).toContainText('ASVspoof 2019 LA, In-the-Wild');
  await app.set(SHORT);
  const { task } = await app.run();
  expect(task.id).toBe('spoof');
  await expect(page.locator('article.report')).toContainText(/By set.*DET curve.*By attack/s);
  await expectAccessible(page);

  const names: string[] = [];
  page.on('download', (download) => names.push(download.suggestedFilename()));
  await app.button('Score files').click();
  await expect
    .poll(() => names.sort())
    .toEqual(['scores-1-asvspoof-2019-la.txt', 'scores-2-in-the-wild.txt']);
});
