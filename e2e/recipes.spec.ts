import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { classFolders } from '../testing/corpora.ts';
import { mockEndpoint } from '../testing/endpoint.ts';
import { COMMAND } from '../testing/paths.ts';
import { expect, scoresOf, test, TINY_MODEL } from './app.ts';
import { expectAccessible } from './checks.ts';

test('a recipe is drafted, mended, bound, validated, run as a grid, and run on the command line', async ({
  app,
  page,
  folder,
}) => {
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const editor = page.getByLabel('The recipe, as JSON');
  const grid = {
    task: 'classify',
    steps: 10,
    lr: [0.01],
    grid: { upstream: ['fbank', 'model'], width: [4, 8] },
  };
  const server = await mockEndpoint(() => JSON.stringify(grid));
  try {
    server.moves.push(JSON.stringify({ ...grid, loss: 'ctc' }));
    await app.view('Recipes');
    await expect(region('Runs')).toContainText('8 runs');
    await page.getByText('Draft a recipe from a paper').click();
    await page.getByLabel('Text of the paper').fill('We compare two widths.');
    await page.getByLabel('Address of an OpenAI').fill(server.url);
    await app.button('Draft a recipe').click();
    await expect(page.getByText('passed the static checks in 2 attempts')).toBeVisible();
  } finally {
    server.close();
  }
  await app.button('Take it into the editor').click();
  const text = await editor.inputValue();
  await editor.fill(text.replace('"steps"', '"stpes"'));
  await expect(region('Recipe')).toContainText('Did you mean steps?');
  await expect(app.button('Run')).toBeDisabled();
  await editor.fill(text);

  const clips = await folder('clips', classFolders(5));
  await app.dropOn(region('Files').getByRole('listitem').filter({ hasText: 'data ·' }), clips);
  await expect(region('Files')).toContainText('bound to clips');
  await app.dropOn(region('Files').getByRole('listitem').filter({ hasText: 'upstream ·' }), TINY_MODEL);
  await app.button('Validate').click();
  await expect(region('Runs')).toContainText(/A smoke run of \d+ clips.*Valid/s);
  await app.button('Run').click();
  await expect(page.getByText('Every row ran on the same data, for 10 steps')).toBeVisible();
  await expect(region('Queue')).toContainText('4 of 4 done');
  await expectAccessible(page);

  await region('Queue').getByRole('link', { name: 'fbank, width 4' }).click();
  const first = await app.result();
  const saved = join(dirname(clips), 'saved.json');
  writeFileSync(saved, await app.download('recipe.json'));
  const command = [COMMAND, 'run', saved, '--cache', 'cache', '--out', 'out', '--json'];
  const again = JSON.parse(
    execFileSync(process.execPath, command, { cwd: dirname(clips), stdio: 'pipe' }).toString(),
  );
  expect([again.id, again.metrics]).toEqual([first.id, first.metrics]);

  await page.getByRole('link', { name: 'Edit its recipe' }).click();
  await expect(editor).toHaveValue(/"runtime": "wasm"/);
  await expect(app.button('Run')).toBeEnabled();
  await app.drop(join(dirname(clips), 'out/recipe.json'), clips);
  await expect(region('Files')).toContainText('bound to clips');
  await app.button('Run').click();
  await expect(region('Queue')).toContainText('5 of 5 done');
  await region('Queue').getByRole('link').last().click();
  const reused = await app.result();
  expect([scoresOf(reused), reused.createdAt]).toEqual([scoresOf(first), first.createdAt]);
});
