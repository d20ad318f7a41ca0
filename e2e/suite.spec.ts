import { Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { libriSpeech } from '../testing/corpora-frames.ts';
import { classFolders } from '../testing/corpora.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';

test('two models by two tasks outlive a reload, a pause and a failure, and end in standings and predict.zip', async ({
  app,
  page,
  folder,
}) => {
  const queue = page.getByRole('region', { name: 'Queue' });
  const states = queue.locator('.chip');
  const tones = await folder('tones', { ...classFolders(), 'low/corrupt.wav': 'RIFF, and then nonsense' });
  const speech = await folder('speech', libriSpeech());

  await test.step('runs are added singly and as a grid, and one that cannot work is refused at once', async () => {
    await app.button('MFCC').click();
    await app.pick('Choose folder of the dataset', tones);
    await app.set(SHORT);
    await app.button('Add to queue').click();
    await expect(app.step('Run')).toContainText('1 run waiting');

    await app.drop(TINY_MODEL, speech);
    await expect(app.step('Run')).toContainText('safetensors on speech');
    await app.task('Phoneme recognition').check();
    await expect(app.step('Run')).toContainText('safetensors on speech (PR)');
    await app.button('Queue several…').click();
    for (const name of ['FBANK', 'Speech recognition', 'Speaker diarization', 'Slot filling'])
      await page
        .getByRole('dialog')
        .getByLabel(new RegExp(`^\\s*${name}`))
        .check();
    await app.button('Add 8 runs').click();
    await expect(app.step('Run')).toContainText('7 runs waiting');
    await expect(app.step('Run')).toContainText(/Slot filling with FBANK was not added.*"slots"/);
    await app.view('Suite');
    for (const model of ['safetensors', 'fbank'])
      await app.button(`Remove ${model} on speech (SD) from the queue`).click();
    await expect(states).toHaveCount(5);
  });

  // No test can answer the browser's request for access to dropped files, so they are given again.
  await page.reload();
  await expect(queue).toContainText(/0 of 5 done · about .* left.*again.*: tones, safetensors, speech/s);
  await app.drop(await folder('other/tones', classFolders(5)), TINY_MODEL, speech);
  await expect(queue).not.toContainText('again');
  await app.button('Run all').click();
  await app.button('Pause').click();
  await expect(queue).toContainText('Stopped.');
  await app.button('Run all').click();
  await expect(states).toHaveText(['Failed', 'Done', 'Done', 'Done', 'Done']);
  await expect(queue.getByRole('alert')).toContainText('not the files that were queued');
  await app.drop(tones);
  await app.button('Run all').click();
  await expect(queue.getByRole('alert')).toContainText('low/corrupt.wav');

  const standings = page.getByRole('group', { name: 'Upstreams by task' });
  await expect(standings.getByRole('row', { name: /safetensors/ }).getByRole('link')).toHaveCount(2);
  await expect(standings).toContainText('HuBERT Base');
  const zip = new Uint8Array(await app.downloadBytes('predict.zip of fbank'));
  const entries = await new ZipReader(new Uint8ArrayReader(zip)).getEntries();
  expect(entries.map(({ filename }) => filename)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/pr_public\/predict/),
      expect.stringMatching(/asr_public\/predict/),
    ]),
  );
  expect(await app.download('standings.html')).toMatch(/^(?!.*href="#\/).*safetensors/s);

  await app.button('Queue again without these clips').click();
  await app.button('Run all').click();
  await expect(queue).toContainText('5 of 5 done');
  await queue.getByRole('link', { name: /^mfcc/ }).click();
  expect((await app.result()).data.excluded).toHaveLength(1);
});
