/** Nothing finished is lost, nothing stale is used, and the result is an undisturbed run's. */
import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../src/base/random.ts';
import { libriSpeech, whamNoise } from '../testing/corpora-frames.ts';
import { classFolders } from '../testing/corpora.ts';
import { backdate, FAULT_SEEDS, labelTable, overwrite, retrained } from '../testing/faults.ts';
import { fixturePath } from '../testing/paths.ts';
import { App, expect, scoresOf, SHORT, test, TINY_MODEL, tinyFile } from './app.ts';
import { hold } from './hold.ts';

const start = (app: App) =>
  app
    .step('Run')
    .getByRole('button', { name: /^(Run|Resume)$/ })
    .click();

/** Runs or resumes what is set up, as far as a share of a stage. */
async function runUntil(app: App, stage: string, share: number) {
  await expect(app.step('Run')).toContainText(', about');
  return hold(app.page, stage, share, () => start(app));
}

for (const seed of FAULT_SEEDS) {
  test(`a pooled run outlasts a full quota, dead workers and a closed tab (seed ${seed})`, async ({
    app,
    page,
    context,
    folder,
  }) => {
    const random = new Random(seed, 'pooled');
    const [tones, settings] = [await folder('tones', classFolders(60)), { ...SHORT, Steps: '60' }];
    const [session, { origin }] = [await context.newCDPSession(page), new URL(page.url())];
    await session.send('Storage.overrideQuotaForOrigin', {
      origin,
      quotaSize: 40_000 + random.below(40_000),
    });
    await app.drop(TINY_MODEL, tones);
    await app.set(settings);
    await app.button('Run').click();
    const alert = page.getByRole('alert');
    await expect(alert).toContainText('storage is full. Finished work is kept');
    await page.getByRole('link', { name: 'Free some space' }).click();
    await expect(page.getByRole('region', { name: 'What is stored' })).toBeVisible();
    await session.send('Storage.overrideQuotaForOrigin', { origin });
    await app.view('Benchmark');

    await (await runUntil(app, 'Extracting', random.next())).close();
    await expect(alert).toContainText(/worker stopped \(the browser ended it.*start again/);
    const [early, later, last] = [0, 1, 2].map((third) => (third + random.next()) / 3.1);
    await (await runUntil(app, 'Training', early)).throwError('out of order');
    await expect(alert).toContainText(/worker stopped.*out of order/);
    await (await runUntil(app, 'Training', later)).killThread();
    await expect(alert).toContainText('the browser ended it');
    await runUntil(app, 'Training', last);

    // Meanwhile another tab can neither run the same job nor delete what it uses.
    const second = await new App(await context.newPage()).open();
    await second.drop(TINY_MODEL, tones);
    await second.set(settings);
    await second.button('Run').click();
    await expect(second.page.getByRole('alert')).toContainText('Another tab is running this same job');
    await second.view('Storage');
    await second.button(/^Delete the mean features/).click();
    await second.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await expect(second.page.getByRole('alert')).toContainText('Work is under way in this tab or another');
    await second.button('Keep').click();
    await page.close();

    // No test can answer the browser's request for access. It is not made while a tab that took the drop is open.
    const third = await new App(await context.newPage()).open();
    await third.button('Resume').click();
    const resumed = await third.result();
    expect(resumed.execution.extractedClips).toBe(0);

    await second.view('Results');
    await second.delete(/^Delete/);
    await second.view('Storage');
    await second.delete(/^Delete the mean features/);
    await second.view('Benchmark');
    const undisturbed = await second.run();
    expect(undisturbed.execution.cachedClips).toBe(0);
    expect(scoresOf(resumed)).toEqual(scoresOf(undisturbed));
  });

  test(`a run on frames outlasts the loss of its folder, a pause and a reload (seed ${seed})`, async ({
    app,
    page,
    folder,
  }) => {
    const random = new Random(seed, 'frames');
    const [speech, noise] = [await folder('speech', libriSpeech()), await folder('hiss', whamNoise())];
    await app.button('FBANK').click();
    await app.pick('Choose folder of the dataset', speech);
    await app.task('Speaker diarization').check();
    await app.pick('Choose folder of the noise', noise);
    await app.set({ ...SHORT, Steps: '30' });

    // Moved, since permissions do not bind the root user that CI may be. A browser reports both as a failed read.
    let held = await runUntil(app, 'Extracting', random.next() / 2);
    renameSync(speech, `${speech}-away`);
    await held.release();
    await expect(page.getByRole('alert')).toContainText(/moved or locked after it was dropped/);
    await expect(app.button('Try again')).toBeVisible();
    renameSync(`${speech}-away`, speech);
    await app.button('Try again').click();

    held = await runUntil(app, 'Training', 0.1 + 0.8 * random.next());
    await app.button('Pause').click();
    await held.release();
    await expect(app.step('Run')).toContainText('Stopped. Finished work is kept.');

    await page.reload();
    await app.view('Storage');
    const stored = page.getByRole('region', { name: 'What is stored' });
    for (const title of [/Frames of \d+ clips\s+speech/, /Unfinished training\s+speech/])
      await expect(stored.getByRole('group', { name: 'fbank' })).toContainText(title);
    await app.view('Benchmark');
    await app.button('Resume').click();
    await expect(page.getByRole('main')).toContainText('the run carries on: speech, hiss.');
    await app.drop(speech, noise);
    const resumed = await app.result();
    expect(resumed).toMatchObject({ recipe: { noise: 'hiss' }, execution: { extractedClips: 0 } });

    await app.view('Storage');
    await app.delete(/^Delete the frames/);
    await app.delete(/^Delete the checked audio/);
    await expect(stored.getByRole('listitem')).toHaveText([/Result and head/]);
    await app.view('Benchmark');
    const undisturbed = await app.run();
    expect(undisturbed.execution.cachedClips).toBe(0);
    expect(scoresOf(resumed)).toEqual(scoresOf(undisturbed));
  });
}

test('a table or a checkpoint that changed since its drop is not used, nor is a damaged result', async ({
  app,
  page,
  folder,
}, info) => {
  const clips = classFolders(8);
  const paths = Object.keys(clips);
  const [tones, model] = [
    await folder('tones', { ...clips, 'metadata.csv': labelTable(paths) }),
    info.outputPath('model'),
  ];
  cpSync(TINY_MODEL, model, { recursive: true });
  const [table, weights] = [join(tones, 'metadata.csv'), join(model, 'model.safetensors')];
  [table, weights].forEach(backdate);
  await app.drop(model, tones);
  await app.set(SHORT);
  const { hashes } = await app.run();

  await app.view('Benchmark');
  for (const [path, content, name, again] of [
    [table, labelTable(paths, true), 'metadata.csv', tones],
    [weights, retrained(tinyFile('model.safetensors')), 'model.safetensors', model],
  ] as const) {
    await expect(app.step('Run')).toContainText(', about');
    overwrite(path, content);
    await start(app);
    await expect(page.getByRole('alert')).toContainText(`${name}: it was changed`);
    await app.drop(again);
    await expect(page.getByRole('alert')).toBeHidden();
  }
  await start(app);
  const { id, hashes: now } = await app.result();
  expect([now.data === hashes.data, now.upstream === hashes.upstream]).toEqual([false, false]);

  // One digit of the stored score changes, and nothing else.
  await page.evaluate(async (id) => {
    const done = <T>(request: IDBRequest<T>) =>
      new Promise<T>((end) => (request.onsuccess = () => end(request.result)));
    const database = await done(indexedDB.open('superb-workbench'));
    const results = () => database.transaction('results', 'readwrite').objectStore('results');
    const blob: Blob = await done(results().get(id));
    const text = (await blob.text()).replace(/(?<="value":)\d/, (digit) => (digit === '9' ? '8' : '9'));
    await done(results().put(new Blob([text], { type: blob.type }), id));
  }, id);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('This result is damaged. Run it again');
});

test("a resumed run's answers do not pass to another model", async ({ app, page, folder }) => {
  const tones = await folder('tones', classFolders(8));
  await app.pick(
    'Choose files of the model',
    ['model.safetensors', 'config.json'].map((name) => join(TINY_MODEL, name)),
  );
  await app.button('Yes, normalise').click();
  await app.pick('Choose folder of the dataset', tones);
  await runUntil(app, 'Training', 0);

  await page.reload();
  await app.button('Resume').click();
  await app.drop(fixturePath('upstreams', 'hf-hubert-large', 'bare'), tones);
  await expect(page.getByRole('main')).toContainText('These are not the files or settings of that run.');
  await expect(app.step('Model')).toContainText('do_normalize in preprocessor_config.json');
});
