/** The rows of `features.bench.ts` as a user does them in the app. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, TINY_MODEL, type App } from '../e2e/app.ts';
import { mockEndpoint } from '../testing/endpoint.ts';

export type Step = (app: App, data: string) => Promise<unknown>;

const SHORT = { 'Learning rates': '0.01', Steps: '20', 'Head width': '32' };

interface Choices {
  label?: string;
  tinyModel?: boolean;
  tuning?: string;
}

/** A task is given by its name if it is always shown, and otherwise by its id. */
const setUp =
  (task: string, folder = 'speech', { label, tinyModel, tuning }: Choices = {}): Step =>
  async (app, data) => {
    if (!tinyModel) await app.button('FBANK').click();
    await app.drop(...(tinyModel ? [TINY_MODEL] : []), join(data, folder));
    await (/^[A-Z]/.test(task) ? app.task(new RegExp(`^${task}`)).check() : app.chooseTask(task));
    if (label) await app.page.getByLabel(/^Label to/).selectOption(label);
    if (tuning) await app.page.getByLabel('Upstream', { exact: true }).selectOption(tuning);
    if (task !== 'Query by example') await app.set(SHORT);
  };

const run =
  (...choices: Parameters<typeof setUp>): Step =>
  async (app, data) => {
    await setUp(...choices)(app, data);
    await app.button('Run').click();
    await app.page.locator('article.report').waitFor();
  };
const POOLED = { label: 'language', tinyModel: true };
const pooled = run('Classification', 'speech', POOLED);

const score =
  (reference: string, predictions: string, metric?: string): Step =>
  async (app, data) => {
    await app.view('Score');
    await app.button('Try an example').waitFor();
    await app.drop(join(data, reference), join(data, predictions));
    const shown = app.page.getByTestId('score');
    await shown.waitFor();
    if (!metric) return;
    const first = await shown.innerText();
    await app.page.getByRole('combobox', { name: 'Metric' }).selectOption(metric);
    await expect(shown).not.toHaveText(first);
  };

const makeTask: Step = async (app, data) => {
  await app.view('Instructions');
  await app.button('Built-in sample').waitFor();
  await app.drop(join(data, 'speech'));
  await app.page.getByLabel('Name, as Task_Dataset').fill('Language_Tones');
  await app.page.getByRole('combobox', { name: /^Label/ }).selectOption('language');
  await app.page.getByRole('main').getByRole('checkbox').uncheck();
  await app.button('Check the task').click();
  await app.downloadBytes('Export');
};

const exportInApp: Step = async (app) => {
  await app.view('Storage');
  await app.page.evaluate(() => void (window.showSaveFilePicker = undefined));
  await app.page.getByRole('region', { name: 'Workspace' }).getByRole('checkbox').first().check();
  writeFileSync(test.info().outputPath('all.zip'), await app.downloadBytes('Export workspace'));
};

/** Only the last step of a row is timed. */
export const SCREENS: Record<string, Step[]> = {
  inspect: [
    async (app, data) => {
      await app.drop(join(data, 'speech'));
      await app.task(/^Classification/).waitFor();
    },
  ],
  pooled: [pooled],
  asr: [run('Speech recognition')],
  asv: [run('Speaker verification')],
  sd: [run('Speaker diarization', 'voices')],
  qbe: [run('Query by example', 'voices', { label: 'language' })],
  'ml-superb': [run('ml-joint', 'ml-superb')],
  translation: [run('st')],
  retrieval: [run('retrieval')],
  separation: [run('ss', 'voices')],
  'target-speaker': [run('tse', 'voices')],
  conversion: [run('vc', 'parallel')],
  spoof: [run('spoof', 'spoof')],
  tuning: [run('Classification', 'speech', { ...POOLED, tuning: 'lora' })],
  suite: [
    async (app, data) => {
      await setUp('Classification', 'speech', { label: 'language' })(app, data);
      await app.button('Queue several…').click();
      for (const name of [/^\s*MFCC/, /^\s*Phoneme recognition/])
        await app.page.getByRole('dialog').getByLabel(name).check();
      await app.button('Add 4 runs').click();
      await app.step('Run').getByText('4 runs waiting').waitFor();
      await app.view('Suite');
      await app.button('Run all').click();
      await app.page.getByText('4 of 4 done').waitFor();
    },
  ],
  validate: [
    pooled,
    async (app) => {
      await app.page.getByRole('link', { name: 'Edit its recipe' }).click();
      await app.button('Validate').click();
      await expect(app.page.getByRole('region', { name: 'Runs' })).toContainText(/A smoke run of.*Valid/s);
    },
  ],
  'export-features': [
    pooled,
    async (app) => {
      await app.open(`#/try/${app.page.url().split('/').at(-1)}`);
      await app.downloadBytes('features.safetensors');
    },
  ],
  layers: [
    pooled,
    async (app) => {
      await app.view('Layers');
      await app.page.getByText('t-SNE keeps near clips together').waitFor();
      await app.page.getByRole('table', { name: 'Linear CKA' }).waitFor();
    },
  ],
  stress: [
    pooled,
    async (app) => {
      await app.page.getByRole('link', { name: 'Stress it' }).click();
      await app.page.getByLabel('Sample (a number').fill('all');
      await app
        .step('Run')
        .getByText(/conditions on all/)
        .waitFor();
      await app.button('Run').click();
      await app.page.getByRole('table').getByText('Second speaker, 0 dB').waitFor();
    },
  ],
  search: [
    async (app, data) => {
      await app.view('Search');
      await app.dropOn(app.button('Try the sample'), join(data, 'speech'));
      await app.page.getByText(/recordings, .* indexed/).waitFor();
      await app.drop(join(data, 'query.wav'));
      await app.page.getByRole('region', { name: 'Hits' }).getByRole('heading').first().waitFor();
      await expect(app.page.getByRole('region', { name: 'Hits' })).toHaveAttribute('aria-busy', 'false');
    },
  ],
  'score wer': [score('ref.txt', 'hyp.txt')],
  'score bleu': [score('ref.txt', 'hyp.txt', 'BLEU')],
  'score der': [score('ref.rttm', 'hyp.rttm')],
  'score signal': [score('original', 'toy-6kbps')],
  codec: [
    async (app, data) => {
      await app.open('#/codec');
      await app.page.getByText('Drop the folders anywhere').waitFor();
      await app.drop(join(data, 'original'), join(data, 'toy-6kbps'));
      await app.button('Run').click();
      await app.page.getByRole('table', { name: /^Signal metrics/ }).waitFor();
    },
  ],
  compare: [
    async (app, data) => {
      await app.view('Results');
      await app.button('Import results').waitFor();
      await app.drop(join(data, 'results'));
      await app.page.getByText(/Imported \d+ results/).waitFor();
      await app.view('Compare');
      await app.page.locator('.verdict').waitFor();
    },
  ],
  'instruct make': [makeTask],
  'instruct run': [
    makeTask,
    async (app) => {
      const endpoint = await mockEndpoint(() => 'en');
      const system = app.page.getByRole('region', { name: 'System', exact: true });
      await app.button('Add to the run').click();
      await system.getByRole('radio', { name: 'Endpoint' }).check();
      await system.getByLabel('Address of').fill(endpoint.url);
      await app.button('Run').click();
      await app.page.getByRole('region', { name: 'Scores' }).waitFor();
      endpoint.close();
    },
  ],
  'workspace export': [pooled, exportInApp],
};
