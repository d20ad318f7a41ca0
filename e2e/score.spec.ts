import { join } from 'node:path';
import { expect, test } from './app.ts';
import { expectAccessible } from './checks.ts';

const numbered = (count: number, text: (row: number) => string) =>
  Array.from({ length: count }, (_, row) => `u${row} ${text(row)}\n`).join('');

test('scores the example, dropped files and a track', async ({ app, page, folder }) => {
  const score = page.getByTestId('score');
  const section = (title: string | RegExp) =>
    page.locator('section', { has: page.getByRole('heading', { name: title }) });

  await app.view('Score');
  await app.button('Try an example').click();
  const ranking = section(/^Ranking/).getByRole('rowheader');
  await expect(ranking).toHaveText([/verbatim/, /streaming/, /formatted/]);
  await expect(section('Effect of the normaliser')).toContainText('The ranking changes under');
  await page.getByRole('combobox', { name: 'Normaliser' }).selectOption('Whisper English');
  await expect(ranking).toHaveText([/formatted/, /verbatim/, /streaming/]);
  await page.getByRole('radio', { name: /streaming/ }).check();
  await expect(section('Before you read this result')).toContainText('utt06');
  await page.getByRole('combobox', { name: 'Show' }).selectOption('Format failures');
  await expect(section('Row by row').getByRole('listitem')).toHaveText([/utt06.*No prediction/]);
  await expectAccessible(page);

  const shown = await score.textContent();
  await page.reload();
  await expect(score).toHaveText(shown!);
  await expect(section('Row by row').getByRole('listitem')).toHaveText([/utt06/]);

  const files = await folder('files', {
    'first.txt': numbered(50, () => 'one two three four'),
    'second.txt': numbered(50, (row) => (row < 25 ? 'one <b>too</b> three four' : 'one two three four')),
    'twice.txt': 'u1 one\nu1 two\n',
  });
  await app.open('./#/score');
  await expect(page.getByRole('heading', { name: /^Drop a reference/ })).toBeVisible();
  await app.drop(join(files, 'first.txt'), join(files, 'second.txt'));
  await expect(page.getByText('Which file holds the right answers?')).toBeVisible();
  await page.getByLabel('Role of first.txt').selectOption('Reference');
  await expect(score).toHaveText('12.50%');
  await app.button('Next').click();
  await expect(section('Row by row').getByRole('status')).toHaveText('25 rows, page 2 of 2');
  await expect(section('Row by row').locator('ins')).toHaveText(Array(5).fill('<b>too</b>'));
  await app.drop(join(files, 'twice.txt'));
  await expect(page.getByRole('alert')).toContainText(
    'twice.txt: the id "u1" is a duplicate, on lines 1 and 2',
  );

  await app.button('Clear').click();
  const track = await folder('track', {
    'refs/librispeech-clean.txt': numbered(10, () => 'a b c d e f g h i j'),
    'refs/iemocap.txt': 'u1 hap\nu2 sad\n',
    'mine/librispeech-clean.txt': numbered(10, (row) =>
      row < 2 ? 'a b c d e f g h i x' : 'A b c d e f g h i j.',
    ),
    'mine/iemocap.txt': 'u1 Happy\nu2 angry\n',
  });
  await app.drop(join(track, 'refs'), join(track, 'mine'));
  await expect(page.getByRole('row', { name: /test-clean/ })).toContainText('2.00 → 0.85');
  await expect(page.getByRole('row', { name: /IEMOCAP/ })).toContainText('50.00 → 0.72');
  await expect(page.getByRole('row', { name: /AISHELL-1/ })).toContainText('missing');
});
