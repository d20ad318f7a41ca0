import { fleursCorpus, tinySpeech } from '../testing/corpora-xtreme.ts';
import { TINY_TEXT_ENCODER } from '../testing/text-encoders.ts';
import { expect, SHORT, test } from './app.ts';
import { expectAccessible } from './checks.ts';

test('FLEURS and a dropped text encoder give a retrieval report, and two seeds a spread in the standings', async ({
  app,
  page,
  folder,
}) => {
  await app.button('FBANK').click();
  await app.drop(await folder('fleurs', fleursCorpus(tinySpeech(undefined, 16))));
  await expect(app.step('Dataset')).toContainText('FLEURS in 3 languages');
  await app.chooseTask('text-retrieval');
  await expect(page.getByRole('alert')).toContainText('needs a text encoder');
  await app.drop(TINY_TEXT_ENCODER);
  await expect(page.getByRole('group', { name: 'Text encoder' })).toContainText('bert');

  for (const seed of [1, 2]) {
    await app.view('Benchmark');
    await app.set({ ...SHORT, Seed: `${seed}` });
    const { recipe, predictions } = await app.run();
    expect([recipe.textEncoder, recipe.seed, predictions.length]).toEqual(['bert', seed, 12]);
  }
  await expect(page.locator('article.report')).toContainText('4 texts in its own language');

  await app.view('Suite');
  await expect(page.getByRole('group', { name: 'XTREME-S, by task' })).toContainText(/±.*2 seeds/s);
  await page.getByText('3 languages in 2 groups').click();
  await expect(page.getByRole('row', { name: /Eastern Europe/ })).toBeVisible();
  await expect(page.locator('.r-standings dl')).toContainText(/Frozen.*bert.*fleurs-asr, mls/s);
  await expectAccessible(page);
});
