import { mlSuperbCorpus } from '../testing/corpora-ml-superb.ts';
import { tinySpeech } from '../testing/corpora-xtreme.ts';
import { expect, SHORT, test } from './app.ts';
import { expectAccessible } from './checks.ts';

test('ML-SUPERB’s folder gives scores by language, and a place in its standings', async ({
  app,
  page,
  folder,
}) => {
  await app.button('FBANK').click();
  await app.drop(await folder('ml-superb', mlSuperbCorpus(tinySpeech(['en', 'fr', 'da'], 8))));
  await expect(app.step('Dataset')).toContainText('ML-SUPERB in 3 languages');
  await expect(app.step('Run')).toContainText('(ML-ASR)');
  await app.chooseTask('ml-joint');
  await page.getByLabel('Training set').selectOption('1h');
  await app.set({ ...SHORT, Steps: '4' });
  const { recipe, metrics } = await app.run();
  expect(recipe.options).toEqual({ size: '1h', encoder: 'transformer' });
  expect(Object.keys(metrics)).toEqual(['cer', 'accuracy', 'cer_few_shot', 'accuracy_few_shot']);
  await expect(page.getByRole('row', { name: /^dan\sfew-shot/ })).toBeVisible();

  await app.view('Suite');
  const table = page.getByRole('table', { name: 'with 1 hour of training' });
  await expect(table.getByRole('row', { name: /^fbank\*/ })).toBeVisible();
  await expectAccessible(page, '.r-standings');
});
