/** A trained head as the subject of a stress test. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { defined, groupBy, sum } from '../../base/collections.ts';
import type { FileSet } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import type { Manifest } from '../../datasets/manifest.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import type { Store } from '../../store/store.ts';
import { takesEnrolment } from '../../tasks/mixing.ts';
import { enrolmentId } from '../../tasks/target-speaker.ts';
import { measureRate } from '../../tensor/core/rate.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { cutIntoWindows, type Samples } from '../features/windows.ts';
import { Predictor, type NamedClip } from '../heads/predictor.ts';
import type { Head } from '../heads/stored.ts';
import { ifRoom } from '../if-room.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';
import type { Result } from '../result.ts';
import { openScoredAudio } from '../scored-audio.ts';
import { resampling } from '../training/notes.ts';
import { conditionsOf, type StressSettings } from './conditions.ts';
import { rescoringOf, type Rescoring } from './rescore.ts';
import type { Round, Subject } from './subject.ts';
import { drawSample, type Sound, type TestSet } from './test-set.ts';
import { modelNameOf } from '../summary.ts';

/** Answers are kept after each such batch. */
const BATCH_SAMPLES = 30 * SAMPLE_RATE;
/** What another runtime's rounding may move a score by, as a share of it. */
const TOLERANCE = 1e-4;

export interface HeadTest extends TestSet {
  rescoring: Rescoring;
  places: number[];
  /** For a head that listens for one speaker. It is never degraded. */
  enrolmentOf?(id: string): Promise<NamedClip>;
}

/** Refuses a dataset that is not the result's. `noise` is that of its mixtures, if it had any. */
export async function headTest(
  store: Store,
  result: Result,
  data: { manifest: Manifest; noise?: FileSet },
  settings: StressSettings,
  job: Job,
): Promise<HeadTest> {
  const rescoring = rescoringOf(result);
  const { cases, noun } = rescoring;
  const audio = await openScoredAudio(store, result, data, job);
  const { clips } = data.manifest;
  const speakers = new Map([...result.predictions, ...clips].map(({ id, speaker }) => [id, speaker]));
  const soundOf = (id: string): Sound => ({
    id,
    speaker: speakers.get(id),
    load: async () => [await audio.load(id)],
  });
  const soundsOf = (some: typeof cases) => [...new Set(some.flatMap((one) => one.clips))].map(soundOf);
  const places = drawSample(
    cases.map(({ stratum }) => stratum),
    settings,
  );
  return {
    name: result.data.name,
    noun,
    count: places.length,
    total: cases.length,
    hash: await sha256(JSON.stringify([result.hashes.testSet, places])),
    sounds: soundsOf(places.map((place) => cases[place])),
    pools: [soundsOf(cases), clips.filter(({ background }) => !background).map(({ id }) => soundOf(id))],
    rescoring,
    places,
    enrolmentOf: takesEnrolment(result.task.id)
      ? async (id) => ({ name: enrolmentId(id), samples: await audio.load(enrolmentId(id)) })
      : undefined,
  };
}

/** By clip id. Takes up the answers of a round that was paused. */
async function answersIn(store: Store, predictor: Predictor, test: HeadTest, round: Round) {
  const { rescoring, sounds } = test;
  const { stage, key, job } = round;
  const kept = await store.get('training', await store.keys('training', `${key}/`));
  const answers = new Map(
    kept.flatMap((bytes) => (decodeJson(bytes) as [string, unknown][] | undefined) ?? []),
  );
  await stage.skip(answers.size);

  const folds = new Map(rescoring.cases.flatMap(({ clips, fold }) => clips.map((id) => [id, fold] as const)));
  const left = sounds.filter(({ id }) => !answers.has(id));
  for (const [fold, own] of groupBy(left, ({ id }) => folds.get(id))) {
    let batch: NamedClip[] = [];
    for (const sound of own) {
      batch.push({
        name: sound.id,
        samples: (await round.hear(sound))[0],
        enrolment: await test.enrolmentOf?.(sound.id),
      });
      if (sum(batch.map(({ samples }) => samples.length)) < BATCH_SAMPLES && sound !== own.at(-1)) continue;
      const readings = await predictor.predict(batch, { signal: job.signal }, fold);
      const given = readings.map((reading, at) => [batch[at].name, rescoring.answerOf(reading)] as const);
      await ifRoom(store.put('training', [[`${key}/${answers.size}`, encodeJson(given)]]));
      for (const [id, answer] of given) answers.set(id, answer);
      await stage.advance(batch.length);
      batch = [];
    }
  }
  return answers;
}

export function headSubject(
  platform: Platform,
  head: Head,
  upstream: Upstream,
  test: HeadTest,
  settings: StressSettings,
  runtime?: Recipe['runtime'],
): Subject {
  const { result } = head;
  const { rescoring, places, sounds, noun } = test;
  const clipCount = sounds.length * conditionsOf(settings).length;
  const predictor = new Predictor(platform, head, upstream, { runtime, clipCount });
  const [[metricId, own]] = Object.entries(result.metrics);
  const { bySpeaker } = result;
  const groups = new Map(sounds.map(({ id, speaker }) => [id, bySpeaker ? speaker : undefined]));
  const speakers = new Set(places.flatMap((place) => groups.get(rescoring.cases[place].clips[0]) ?? []));
  const isWhole = test.count === test.total;
  return {
    facts: {
      name: modelNameOf(result),
      description: `The head of result ${result.id.slice(0, 8)}: ${result.task.name}.`,
      hash: result.id,
      resultId: result.id,
    },
    scoring: rescoring.scorer ?? metricId,
    close: () => predictor.dispose(),
    async score(round) {
      const answers = await answersIn(platform.store, predictor, test, round);
      const { value, interval } = rescoring.score({
        answerFor: (id) => defined(answers.get(id)),
        pick: (all) => places.map((place) => all[place]),
        groupOf: (id) => (speakers.size > 1 ? groups.get(id) : undefined),
        random: new Random('bootstrap', result.recipe.seed),
      });
      const agrees = isWhole && Math.abs(value - own.value) <= TOLERANCE * Math.abs(own.value);
      const stated = `${Number(own.value.toPrecision(4))}${own.unit}`;
      return {
        metric: { ...own, value, interval },
        signature: `metric:${metricId}`,
        intervalMethod: (isWhole ? result : resampling(speakers, `${noun}s`)).intervalMethod,
        notes: agrees
          ? []
          : [`The result’s own score, on ${isWhole ? 'the same' : 'all'} ${noun}s, is ${stated}.`],
      };
    },
  };
}

/** About how long the upstream takes for some clips on the CPU. */
export async function secondsFor(
  { threads }: Platform,
  upstream: Upstream,
  clips: Samples[],
): Promise<number> {
  const windows = clips.flatMap((clip) => cutIntoWindows(upstream, clip));
  const macs = sum(windows.map(({ length }) => upstream.cost(length).macs));
  const start = performance.now();
  for (const window of windows) upstream.frontEnd(window);
  return (performance.now() - start) / 1000 + macs / (await measureRate(threads));
}
