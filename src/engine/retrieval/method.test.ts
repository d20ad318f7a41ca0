import { expect, it } from 'vitest';
import { fleursCorpus, spokenTable, tinySpeech } from '../../../testing/corpora-xtreme.ts';
import { folderFiles } from '../../../testing/files.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { run, tiny } from '../../../testing/runs.ts';
import { TINY_TEXT_ENCODER } from '../../../testing/text-encoders.ts';
import { tallyScore } from '../../metrics/tally.ts';
import { checkResult } from '../compare/schema.ts';

const platform = testPlatform();
const rows = tinySpeech().map((row) => {
  const bytes = row.audio();
  return { ...row, audio: () => bytes };
});
const textEncoder = await folderFiles(TINY_TEXT_ENCODER);
const few = rows.filter(({ id }) => id.length === 2);

it('finds the same sentence in English, and weighs the languages alike', async () => {
  const uneven = rows.filter(({ id, language }) => language !== 'pl' || !['s3', 's7'].includes(id));
  const result = await run(fleursCorpus(uneven), { task: 'retrieval', steps: 20 }, { platform });
  const { metrics, breakdowns, details, chance, tallies } = result;
  expect(details).toMatchObject({ keys: { of: 'speech', language: 'en_us', mean: 8 } });
  expect(chance).toBe(12.5);
  expect(metrics.precision_at_1.interval[0]).toBeGreaterThan(40);
  const [groups, languages] = breakdowns.map((breakdown) => breakdown.rows);
  expect(groups.map(({ name }) => name)).toEqual(['Western Europe', 'Eastern Europe']);
  expect(languages.map(({ name, clips }) => `${name} ${clips}`)).toEqual(['fr_fr 8', 'pl_pl 6']);
  const [french, polish] = languages.map(({ scores }) => scores.precision_at_1);
  expect(metrics.precision_at_1.value).toBeCloseTo((french + polish) / 2);
  expect(tallyScore(tallies)).toBeCloseTo(metrics.precision_at_1.value);
  expect(checkResult(JSON.parse(JSON.stringify(result))).id).toBe(result.id);
});

it('learns a map to texts in another language, on a table with no split', async () => {
  const recipe = { task: 'text-retrieval', textEncoder: 'tiny', options: { keys: 'FR' }, lr: [1e-2] };
  const { metrics, chance, details, predictions, data } = await run(spokenTable(rows, false), recipe, {
    platform,
    inputs: { textEncoder },
  });
  expect(data.splitRule).toContain('by sentence');
  expect(details).toMatchObject({ learnedMap: true, keys: { of: 'text', language: 'fr' } });
  expect(metrics.precision_at_1.value).toBeGreaterThan(2 * chance);
  const french = rows.filter(({ language }) => language === 'fr').map(({ text }) => text);
  expect(french).toEqual(expect.arrayContaining(predictions.map(({ predicted }) => predicted[0])));
});

it('does not train on a sentence that is tested', async () => {
  const leaky = few.map((row) =>
    row.id === 's3' && row.language === 'pl' ? { ...row, split: 'train' as const } : row,
  );
  const { data, sweep } = await run(
    spokenTable(leaky),
    { task: 'retrieval', options: { map: 'none' } },
    { platform },
  );
  expect(data.excluded.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('its sentence s3 is held out'),
  ]);
  expect(sweep).toEqual([]);
});

it.each([
  [{ task: 'text-retrieval' }, few, 'needs a text encoder'],
  [{ task: 'retrieval', options: { keys: 'de' } }, few, 'options.keys: must be one of en, fr, pl'],
  [{ task: 'retrieval' }, few.filter(({ language }) => language === 'fr'), 'it has only fr'],
  [{ task: 'retrieval' }, few.map((row) => ({ ...row, id: row.language + row.id })), 'nothing to retrieve'],
])('refuses %j with the cause', async (recipe, some, cause) => {
  await expect(run(spokenTable(some), recipe, { platform })).rejects.toThrow(cause);
});

it('refuses to fine-tune', async () => {
  const recipe = { task: 'retrieval', tuning: { method: 'lora' } } as const;
  await expect(run(spokenTable(few), recipe, { upstream: tiny })).rejects.toThrow(
    'cannot be trained with retrieval. Fine-tune it on another task',
  );
});
