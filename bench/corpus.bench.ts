/** Corpora of the official size, through the production app and the command line. docs/datasets.md has the settings. */
import { expect, test, type App } from '../e2e/app.ts';
import { formatCount } from '../src/base/format.ts';
import type { Result } from '../src/engine/result.ts';
import { cheapModel, largeCorpus, SPEAKERS } from './large-corpus.ts';
import { timeCommand } from './settings.ts';
import { watchStages } from './stages.ts';

const SIZES = (process.env.WORKBENCH_CORPUS_CLIPS ?? '15000,50000,150000').split(',').map(Number);
/** Passes over the training clips. `quick` makes up to 40, which 0 asks for. */
const EPOCHS = Number(process.env.WORKBENCH_CORPUS_EPOCHS ?? 2);
const BATCH_CLIPS = 32;
const TIMES_CHANCE = 100;
const NO_LIMIT = { timeout: 0 };

test.skip(process.platform !== 'linux', 'Reads memory from /proc.');
test.describe.configure(NO_LIMIT);
// Without a GPU, drawing an endless progress bar costs as much as the work behind it.
test.beforeEach(({ page }) => page.emulateMedia({ reducedMotion: 'reduce' }));

function commandLine(what: string, ...values: string[]) {
  const { seconds, answer } = timeCommand(...values);
  console.log(`${what}: ${seconds.toFixed(1)} s`);
  return answer;
}

const scanned = (app: App, clips: number) =>
  app
    .step('Dataset')
    .getByText(`${formatCount(clips)}, `)
    .first()
    .waitFor(NO_LIMIT);

type Stages = Awaited<ReturnType<typeof watchStages>>;

/** From the drop to the report. */
async function identify(app: App, stages: Stages, clips: number, settings: Record<string, string>) {
  await app.drop(await cheapModel());
  await app.step('Model').getByText('13 × 768').first().waitFor();
  await app.drop(largeCorpus(clips).layout);
  await scanned(app, clips);
  stages.begin('Planning');
  await app.set(settings);
  await app.step('Run').getByText('Speaker identification,').waitFor(NO_LIMIT);
  await app.button('Run').click();
  await app.page.locator('article.report, [role=alert]').waitFor(NO_LIMIT);
  stages.begin('Saving result.json');
  return app.result();
}

for (const clips of SIZES) {
  const size = `${formatCount(clips)} clips`;

  test(`inspect: ${size}`, () => {
    for (const form of ['layout', 'table'] as const)
      expect(commandLine(`inspect, ${form}, ${size}`, 'inspect', largeCorpus(clips)[form]).clips).toBe(clips);
  });

  for (const way of ['drop', 'picker', 'file input']) {
    test(`scan by ${way}: ${size}`, async ({ app, page }) => {
      const { table } = largeCorpus(clips);
      page.setDefaultTimeout(0);
      if (way === 'picker') await app.answerFolderPicker(table);
      const stages = await watchStages(page);
      stages.begin('Handing over');
      if (way === 'drop') await app.drop(table);
      else if (way === 'picker') await app.button('Choose large folder').click();
      else await app.pick('Choose folder of the dataset', table);
      await scanned(app, clips);
      await stages.print(`Table by ${way}, ${size}`);
    });
  }

  test(`cancel a scan: ${size}`, async ({ app, page }) => {
    await app.drop(largeCorpus(clips).layout);
    await page.getByText(/^[\d,]{5,} files$/).waitFor();
    const start = performance.now();
    await app.button('Cancel').click();
    await app.button('Built-in sample').click();
    await app.step('Dataset').getByText('Understood as').waitFor();
    console.log(`From Cancel to another dataset, ${size}: ${Math.round(performance.now() - start)} ms`);
  });

  test(`sid: ${size}`, async ({ app, page }) => {
    const steps = Math.ceil((EPOCHS * largeCorpus(clips).trainClips) / BATCH_CLIPS);
    const stages = await watchStages(page);
    const result = await identify(app, stages, clips, steps > 0 ? { Steps: String(steps) } : {});
    for (const [view, selector] of [
      ['Compare', '[aria-label=Leaderboard] tbody'],
      [`Errors`, '[aria-label=List]'],
    ]) {
      stages.begin(view);
      await page.evaluate(
        (hash) => (location.hash = hash),
        view === 'Errors' ? `#/errors/${result.id}` : '#/compare',
      );
      await page.locator(selector).first().waitFor();
    }
    await stages.print(`SID, ${size}`);
    console.log(`  ${result.task.protocol}\n  Accuracy: ${result.metrics.accuracy.value.toFixed(2)}%`);
    expect(result.slots[0].classes).toHaveLength(SPEAKERS);
    expect(result.metrics.accuracy.value).toBeGreaterThan((100 * TIMES_CHANCE) / SPEAKERS);
  });

  test(`feature folder: ${size}`, async ({ app, page }, info) => {
    const cache = info.outputPath('cache');
    const short = ['--lr', '0.01', '--steps', '200', '--width', '32'];
    const inputs = ['--upstream', await cheapModel(), '--data', largeCorpus(clips).layout, '--task', 'sid'];
    const places = ['--cache', cache, '--out', info.outputPath('out')];
    const served: Result = commandLine(`run, ${size}`, 'run', ...inputs, ...short, ...places);

    await app.view('Storage');
    await app.answerFolderPicker(cache);
    const stages = await watchStages(page);
    await app.button('Choose a folder').click();
    await page.getByText(`Mean features of ${size}`).waitFor(NO_LIMIT);
    await app.view('Benchmark');
    const result = await identify(app, stages, clips, {
      'Learning rates': '0.01',
      Steps: '200',
      'Head width': '32',
    });
    await stages.print(`Feature folder, ${size}`);
    expect(result.execution).toMatchObject({ extractedClips: 0, cachedClips: clips });
    expect(result.id).toBe(served.id);
    const [here, there] = [result, served].map(({ metrics }) => metrics.accuracy.value.toFixed(2));
    console.log(`  Accuracy: ${here}%, and ${there}% on the command line`);
  });
}
