import { expect, test } from 'vitest';
import { conversations, libriSpeech, voxCeleb1Trials } from '../../../testing/corpora-frames.ts';
import { mlSuperbCorpus } from '../../../testing/corpora-ml-superb.ts';
import { asvspoof2019 } from '../../../testing/corpora-spoof.ts';
import * as corpora from '../../../testing/corpora.ts';
import { tinySpeech } from '../../../testing/corpora-xtreme.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { fbank, request } from '../../../testing/runs.ts';
import type { Job } from '../../base/job.ts';
import { loadHead } from '../heads/stored.ts';
import type { RecipeInput } from '../recipe.ts';
import { Workbench } from '../workbench.ts';
import { conditionId, parseSettings } from './conditions.ts';
import { deleteCurve, listCurves } from './curve.ts';
import { Degrader } from './degrader.ts';
import { headSubject, headTest } from './head.ts';
import { runStress } from './run.ts';

const ONE = { snrsDb: [-20], rt60sSeconds: [], telephone: false, overlapsDb: [], sample: 'all' };

async function trained(corpus: corpora.Corpus, choices: Partial<RecipeInput>) {
  const platform = testPlatform();
  const { store } = platform;
  const given = await request(corpus, { steps: 3, lr: [1e-2], probeLayers: false, ...choices });
  const result = await new Workbench(platform).run(given);
  const head = (await loadHead(store, result))!;
  const heard: string[] = [];
  async function stress(changes: object = {}, job: Job = {}, onHeard = () => {}) {
    const settings = parseSettings({ ...ONE, ...changes });
    const test = await headTest(store, result, given, settings, {});
    const degrader = await Degrader.open(test, settings);
    const hear = degrader.hear.bind(degrader);
    degrader.hear = (sound, condition) => (
      heard.push(conditionId(condition)),
      onHeard(),
      hear(sound, condition)
    );
    return runStress(
      store,
      { test, degrader, subject: headSubject(platform, head, fbank, test, settings) },
      job,
    );
  }
  return { store, result, stress, heard };
}

function ratings() {
  const clips = corpora.classFolders(8);
  const rows = Object.keys(clips).map((path, at) => `${path},${1000 + 7 * at}`);
  return { ...clips, 'metadata.csv': ['file_name,rating', ...rows].join('\n') };
}

test.each([
  ['ks', corpora.speechCommands],
  ['ic', corpora.fluentSpeechCommands],
  ['er', corpora.iemocap],
  ['regress', ratings],
  ['spoof', asvspoof2019],
  ['asr', libriSpeech],
  ['asv', voxCeleb1Trials],
  ['sd', conversations],
])('the clean point of %s is the result’s own score and interval', async (task, corpus) => {
  const { result, stress } = await trained(corpus(), { task });
  const { points, notes } = await stress({ snrsDb: [], overlapsDb: [0] });
  const [{ value, interval }] = Object.values(result.metrics);
  expect(points.map(conditionId)).toEqual(['clean', 'overlap_0db']);
  expect([points[0].value, points[0].interval]).toEqual([
    expect.closeTo(value, 3),
    interval?.map((end) => expect.closeTo(end, 3)),
  ]);
  expect(notes.join()).not.toContain('own score');
});

test.each(['ml-lid', 'ml-superb-2', 'ml-joint'])('%s is stressed under its own scorer', async (task) => {
  const corpus = mlSuperbCorpus(tinySpeech(['en', 'fr', 'da'], 8));
  const { result, stress } = await trained(corpus, { task, steps: 1, width: 8, lr: [1e-3] });
  const { points } = await stress();
  expect(points[0].value).toBeCloseTo(Object.values(result.metrics)[0].value, 9);
});

test('noise lowers a score; a paused run carries on; further levels join the curve', async () => {
  const { store, stress, heard } = await trained(corpora.iemocap(), { task: 'er', steps: 60 });
  const whole = await stress();
  expect(whole.points[1].value).toBeLessThan(whole.points[0].value!);
  const clips = whole.test.count;
  await deleteCurve(store, whole.id);

  const pause = new AbortController();
  heard.length = 0;
  const paused = stress({}, { signal: pause.signal }, () => heard.length > 1.5 * clips && pause.abort());
  await expect(paused).rejects.toThrow(/abort/i);
  heard.length = 0;
  expect((await stress()).points).toEqual(whole.points);
  expect(new Set(heard)).toEqual(new Set(['noise_-20db']));
  expect(heard.length).toBeLessThan(0.7 * clips);
  expect(await store.keys('training')).toEqual([]);

  await stress({ snrsDb: [0], telephone: true });
  const { curves } = await listCurves(store);
  expect(curves.map(({ points }) => points.map(conditionId))).toEqual([
    ['clean', 'noise_0db', 'noise_-20db', 'telephone'],
  ]);
  expect((await stress({ sample: 10 })).notes.join()).toContain('own score, on all clips');
});
