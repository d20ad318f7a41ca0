import { expect, test } from 'vitest';
import { fleursCorpus, minds14Corpus, spokenTable, tinySpeech } from '../../../testing/corpora-xtreme.ts';
import { run } from '../../../testing/runs.ts';
import { mean } from '../../base/collections.ts';
import { macroF1 } from '../../metrics/f1.ts';
import type { Result } from '../result.ts';

const rowsOf = ({ breakdowns }: Result, name: string) => breakdowns!.find(({ by }) => by === name)!.rows;
const speech = tinySpeech(undefined, 12);

test('fleurs-lid scores each language and group, and says that speakers are unknown', async () => {
  const result = await run(fleursCorpus(speech), { task: 'fleurs-lid', steps: 2 });
  const { value } = macroF1(
    result.predictions.map(({ expected, predicted }) => ({ expected: expected[0], answer: predicted[0] })),
  );
  expect(result.metrics.macro_f1.value).toBeCloseTo(value);
  expect(mean(rowsOf(result, 'Language').map(({ scores }) => scores.macro_f1!))).toBeCloseTo(value);
  expect(
    rowsOf(result, 'Group')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['Eastern Europe', 'Western Europe']);
  expect(result.notes[0]).toContain('Speakers are not known');
});

test('lid makes a split where each language has one speaker, and says what the speaker gives away', async () => {
  const shared = speech.map((row) => ({ ...row, speaker: row.language === 'pl' ? 'b' : 'a' }));
  const result = await run(spokenTable(shared, false), { task: 'lid' });
  expect(rowsOf(result, 'Speaker overlap').map(({ name, scores }) => [name, scores.by_speaker])).toEqual([
    ['Heard in training, in one language', 100],
    ['Heard in training, in several languages', 50],
  ]);
  expect(result.notes[0]).toMatch(/2 of the 2 scored speakers \(a, b\).* 66\.7%/);
});

test('new speakers raise no caution', async () => {
  const apart = speech.map((row) => ({ ...row, speaker: row.language + row.split }));
  const result = await run(spokenTable(apart), { task: 'lid', steps: 2 });
  expect(rowsOf(result, 'Speaker overlap')).toMatchObject([{ name: 'New', group: '3 speakers' }]);
  expect(result.notes.join()).not.toContain('Heard in training');
});

test('minds14 predicts intents, and scores each locale', async () => {
  const result = await run(minds14Corpus(speech), { task: 'minds14' });
  expect(result.slots[0].classes).toEqual(['balance', 'freeze', 'pay_bill']);
  expect(
    rowsOf(result, 'Language')
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['en-US', 'fr-FR', 'pl-PL']);
  expect(Object.keys(result.metrics)).toEqual(['accuracy', 'macro_f1', 'accuracy_over_languages']);
});
