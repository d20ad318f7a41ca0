import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { asvspoof2019, inTheWild, spoofSuperb, tinyTrials } from '../../../testing/corpora-spoof.ts';
import { corpusFiles, type Corpus } from '../../../testing/corpora.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { textOf } from '../../../testing/result.ts';
import { deviations, run } from '../../../testing/runs.ts';
import { rawBoost } from '../../audio/rawboost.ts';
import { mean } from '../../base/collections.ts';
import { renderReport } from '../../cli/report.ts';
import { readDataset } from '../../datasets/read.ts';
import { SPOOF_SETS } from '../../datasets/spoofing/sets.ts';
import { UtteranceHead } from '../../heads/utterance.ts';
import { tallyScore } from '../../metrics/tally.ts';
import { suggestTask } from '../../tasks/suggest.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import { casesOf } from '../compare/cases.ts';
import { checkResult } from '../compare/schema.ts';
import { condition } from '../features/excerpt.ts';
import { Candidate } from '../training/candidate.ts';
import { scoreFiles } from './score-files.ts';

const fixture = JSON.parse(readFileSync(fixturePath('heads/spoof.json'), 'utf8'));
const core = await Core.create();
const task = 'spoof';

test('the head, its weighted loss and its penalty follow PyTorch when a step is replayed', () => {
  const { pooled, labels, picks, start, losses, scores } = fixture.head;
  core.tidy(() => {
    const detector = { classWeights: [0.1, 0.9], penalty: 0.1 };
    const head = new UtteranceHead(
      core,
      { layers: 3, featureWidth: 5, projection: 6, slotSizes: [2], detector },
      start,
      1e-2,
    );
    const [table, rows, keys, loss] = [
      core.from(Float32Array.from(pooled), 15),
      core.zeros(7, 1),
      core.zeros(7, 1),
      core.zeros(1, 1),
    ];
    const step = core.record(() => head.train(table, rows, keys, loss));
    const ours = picks.map((batch: number[]) => {
      rows.write(Int32Array.from(batch));
      keys.write(Int32Array.from(batch, (row) => labels[row]));
      loss.write(new Float32Array(1));
      core.replay([step], 1);
      return loss.read()[0];
    });
    expectClose(ours, losses, 1e-4);
    const all = [labels.keys(), labels].map((values) => core.from(Int32Array.from(values)));
    expectClose(head.predict(table, all[0], all[1]).values!, scores, 1e-4);
  });
});

test('RawBoost gives what SciPy’s filters do, from the same draws', () => {
  const { wave, draws, boosted } = fixture.boost;
  expectClose(
    rawBoost(Float32Array.from(wave), () => draws.shift()),
    boosted,
    1e-4,
  );
  expect(draws).toEqual([]);
});

test('a clip is cut to its start, or repeated', () => {
  const fitted = (repeatTo: number) => [...condition(Float32Array.of(1, 2, 3), { gainDb: 0, repeatTo })];
  expect([fitted(2), fitted(7)]).toEqual([
    [1, 2],
    [1, 2, 3, 1, 2, 3, 1],
  ]);
});

test('the heads that improved on dev are averaged, and no others', async () => {
  const [values, state] = core.within(new Scope(core), () => [core.zeros(1, 1), core.zeros(1, 1)]);
  const schedule: any = { averagesImprovements: true, steps: 9, evaluateEvery: 1 };
  const candidate = core.within(
    new Scope(core),
    () =>
      new Candidate({ values, state, parameters: {} }, 1, schedule, {
        name: '',
        unit: '',
        lowerIsBetter: true,
      }),
  );
  for (const [value, dev] of [
    [1, 9],
    [2, 5],
    [50, 5],
    [60, 7],
    [6, 4],
  ]) {
    values.write(Float32Array.of(value));
    candidate.history.step++;
    await candidate.evaluated({ value: dev });
  }
  candidate.returnToBest();
  expect(values.read()[0]).toBe(3);
});

test('one head is scored on all ten sets, lying side by side', async () => {
  const corpus = spoofSuperb();
  const manifest = await readDataset(corpusFiles(corpus));
  expect([manifest.badClips, manifest.notes, suggestTask(manifest).id]).toEqual([[], [], task]);
  const result: any = await run(corpus, { task });
  const { details, metrics, tallies, breakdowns } = result;
  expect(details.sets.map(({ name }: any) => name)).toEqual(Object.keys(SPOOF_SETS));
  expect(metrics.eer.value).toBeCloseTo(mean(details.sets.map(({ eer }: any) => eer)));
  expect(tallyScore(tallies)).toBeCloseTo(metrics.eer.value);
  const plain = breakdowns[0].rows.filter(({ name }: any) => /a01/i.test(name));
  expect(plain.map(({ scores }: any) => scores.eer)).toEqual(Array(8).fill(0));
  expect(casesOf(checkResult(JSON.parse(JSON.stringify(result)))).graded).toBe(false);
  expect(scoreFiles(result)[1]).toEqual({
    name: 'scores-2-asvspoof-2021-la.txt',
    text: expect.stringMatching(/^LA_E_1000000 - bonafide -?\d\S+\nLA_E_1000001 - spoof /),
  });
  expect(deviations(result)).toMatch(/In-the-Wild has 9 trials here[^]*not augmented/);
  const html = renderReport(result);
  expect(html).not.toMatch(/NaN|undefined/);
  expect(textOf(html)).toMatch(
    /In-the-Wild 9 .*DET curve.*In-the-Wild: 3 bona fide and 6 spoofed.*By attack/,
  );
});

test('an unknown key and missing audio are named, and never taken from another set', async () => {
  const corpus = spoofSuperb();
  delete corpus['ASVspoof2021_LA_eval/flac/LA_E_1000001.flac'];
  delete corpus['release_in_the_wild/1000001.wav'];
  corpus['ASVspoof5.eval.track_1.tsv'] = String(corpus['ASVspoof5.eval.track_1.tsv']).replace(
    ' spoof',
    ' spof',
  );
  expect((await readDataset(corpusFiles(corpus))).badClips.map(({ reason }) => reason)).toEqual([
    'keys/LA/CM/trial_metadata.txt, line 2: LA_E_1000001 was not found.',
    'ASVspoof5.eval.track_1.tsv, line 2: E_1000001 has "spof" where bonafide or spoof belongs.',
    'release_in_the_wild/meta.csv, row 3: 1000001.wav was not found.',
  ]);
});

test('official training draws RawBoost anew, stores none of it, and can score a sample', async () => {
  const platform = testPlatform();
  const choices = { task, preset: 'official' as const, steps: 1, lr: [1e-3], options: { sample: '3' } };
  const result = await run({ ...asvspoof2019(), ...inTheWild() }, choices, { platform });
  expect(result.data.clips).toEqual({ train: 6, dev: 6, test: 6 });
  expect(await platform.store.keys('features', `${result.hashes.upstream}/mean`)).toHaveLength(12);
  expect(deviations(result)).toContain('RawBoost was applied');
  expect(result.task.protocol).toContain('improved on dev are averaged');
});

function table(words: string[]): Corpus {
  const trials = tinyTrials('own', ['train', 'dev', 'test']);
  const rows = trials.map(
    ({ split, attack }, at) =>
      `${at}.wav,${split},${attack ?? 'none'},${words[Number(!!attack)]},${attack ? 'made' : 'found'}`,
  );
  const audio = Object.fromEntries(trials.map((trial, at) => [`${at}.wav`, trial.audio]));
  return { ...audio, 'metadata.csv': ['file_name,split,attack,truth,set', ...rows].join('\n') };
}

test('a table may use other words, and sets of one kind are pooled', async () => {
  const { notes, breakdowns } = await run(table(['Real', 'Fake']), { task });
  expect(notes[0]).toContain('all trials are scored as one set');
  expect(breakdowns![0].rows.find(({ name }) => name === 'A01')!.scores.eer).toBe(0);
  await expect(run(table(['0', '1']), { task })).rejects.toThrow('needs a column that says "bonafide"');
});
