import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { range } from '../src/base/collections.ts';
import { libriSpeech, quesst14, snips, voxCeleb1Trials, whamNoise } from '../testing/corpora-frames.ts';
import { toneWav, type Corpus } from '../testing/corpora.ts';
import { expect, SHORT, test, type App } from './app.ts';

const WORDS = 'BAD BED BIT MAP MEN NET PAN PET PIN SAD SET SIT TAB TEN DIM'.split(' ');

/** The section of the report that only this kind of task has. */
const section = ({ page }: App, name: string) =>
  page.locator('article.report section', { has: page.getByRole('heading', { name, exact: true }) });

test.beforeEach(({ app }) => app.button('FBANK').click());

test('PR takes CMUdict or a dropped lexicon, and shows what missing words cost', async ({
  app,
  page,
  folder,
}) => {
  const spelt = WORDS.filter((word) => word !== 'DIM').map((word) => `${word} ${[...word].join(' ')}`);
  const lexicon = join(await folder('words', { 'my-lexicon.txt': spelt.join('\n') }), 'my-lexicon.txt');
  await app.drop(await folder('speech', libriSpeech()));
  await app.task('Phoneme recognition').check();
  await expect(page.getByLabel('Label to predict')).toBeHidden();
  await expect(app.step('Dataset')).toContainText(/Transcribed\s*68 clips/);
  await expect(app.step('Task')).toContainText(/within the budget.*CMUdict’s/s);

  await app.drop(lexicon);
  await page.getByText(/^Clips that will be left out/).click();
  await expect(app.step('Task')).toContainText('the lexicon lacks DIM.');
  await app.set({ ...SHORT, 'Frame budget': '0' });
  await expect(app.step('Task')).toContainText('About 100% of the frames will not be stored');
  const { recipe, details, data } = await app.run();
  expect(recipe).toMatchObject({ lexicon: ['my-lexicon.txt'], budgetGb: 0 });
  expect(details).toMatchObject({ missingWords: [{ word: 'DIM', clips: data.excluded.length }] });
  await expect(section(app, 'Alignments')).toBeVisible();
});

test('ASR decodes with a dropped language model, which no other task is given', async ({ app, folder }) => {
  const grams = ['</s>', ...WORDS].map((word) => `-1.2\t${word}\n`).join('');
  const arpa = `\\data\\\nngram 1=${WORDS.length + 2}\n\n\\1-grams:\n-99\t<s>\n${grams}\n\\end\\\n`;
  const model = join(await folder('lm', { 'words.arpa.gz': gzipSync(arpa) }), 'words.arpa.gz');
  await app.drop(await folder('speech', libriSpeech()), model);
  await app.task('Phoneme recognition').check();
  await expect(app.step('Task')).toContainText('Kept for speech recognition');
  await expect(app.step('Run')).toContainText('fbank on speech (PR)');
  await app.task('Speech recognition').check();
  await app.set(SHORT);
  expect(Object.keys((await app.run()).metrics)).toEqual(['wer', 'cer', 'wer_lm']);
  await expect(section(app, 'Alignments')).toBeVisible();
  expect(await app.download('Predictions (CSV)')).toMatch(/^id,.*,predicted_with_language_model\n/);
});

test('SF', async ({ app, folder }) => {
  await app.drop(await folder('snips', snips()));
  await expect(app.task('Slot filling')).toBeChecked();
  await app.set(SHORT);
  expect(Object.keys((await app.run()).metrics)).toEqual(['slot_type_f1', 'slot_value_cer']);
  await expect(section(app, 'Alignments')).toContainText(/thing|person/);
});

test('ASV', async ({ app, folder }) => {
  await app.drop(await folder('voices', voxCeleb1Trials()));
  await expect(app.task('Speaker verification')).toBeChecked();
  await expect(app.step('Dataset')).toContainText(/Trials\s*66/);
  await app.set({ ...SHORT, Steps: '4' });
  expect((await app.run()).metrics).toHaveProperty('eer');
  await expect(section(app, 'DET curve').getByRole('img').first()).toBeVisible();
  expect((await app.download('Predictions (CSV)')).trim().split('\n')).toHaveLength(1 + 66);
});

test('SD mixes speakers with noise that is dropped in its place', async ({ app, page, folder }) => {
  await app.drop(await folder('speech', libriSpeech()));
  await app.task('Speaker diarization').check();
  await expect(app.step('Run')).toContainText('(SD)');
  await app.dropOn(page.getByRole('group', { name: 'Noise' }), await folder('hiss', whamNoise()));
  await expect(app.button('Remove the noise')).toBeVisible();
  await app.set(SHORT);
  const { recipe, data } = await app.run();
  expect([recipe.data, recipe.noise]).toEqual(['speech', 'hiss']);
  expect(data.splitRule).toContain("Noise keeps its folder's splits.");
  await expect(section(app, 'Speaker timelines').getByRole('img').first()).toBeVisible();
  expect(await app.download('Predictions (RTTM)')).toMatch(/^SPEAKER \S+ 1 \d/);
});

test('QbE', async ({ app, folder }) => {
  await app.drop(await folder('quesst', quesst14()));
  await expect(app.task('Query by example')).toBeChecked();
  expect((await app.run()).metrics.map.value).toBeGreaterThan(45);
  await expect(section(app, 'Best match').getByRole('img').first()).toBeVisible();
});

test('regression finds the column of numbers', async ({ app, page, folder }) => {
  const corpus: Corpus = { 'metadata.csv': 'file_name,label,pitch\n' };
  for (const take of range(60)) {
    corpus[`${take}.wav`] = toneWav(`${take}`, [take % 6]);
    corpus['metadata.csv'] += `${take}.wav,${take % 2 ? 'odd' : 'even'},${1.5 * (take % 6)}\n`;
  }
  await app.drop(await folder('pitches', corpus));
  await app.task('Regression').check();
  await expect(page.getByLabel('Label to predict')).toHaveValue('pitch');
  await app.set({ ...SHORT, Steps: '200' });
  const { metrics } = await app.run();
  expect(metrics.pearson.value).toBeGreaterThan(0.8);
  await expect(section(app, 'Predicted against expected').getByRole('img').first()).toBeVisible();
  await app.view('Results');
  await expect(page.getByRole('list', { name: 'Your results' })).toContainText(
    Object.values(metrics)[0].name,
  );
});
