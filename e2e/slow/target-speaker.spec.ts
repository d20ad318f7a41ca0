import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { loadAudio } from '../../src/audio/decode.ts';
import { meanSquare } from '../../src/audio/stress/mix.ts';
import { openPath } from '../../src/cli/files.ts';
import { chunks, groupBy, range } from '../../src/base/collections.ts';
import { Random } from '../../src/base/random.ts';
import { joinSamples } from '../../src/audio/join.ts';
import { readDataset } from '../../src/datasets/read.ts';
import type { Prediction } from '../../src/engine/result.ts';
import { wilsonInterval } from '../../src/metrics/accuracy.ts';
import { editDistance } from '../../src/metrics/edits.ts';
import { libri2MixTrials, sparseLibriMix, type Spoken } from '../../testing/corpora-trials.ts';
import type { Corpus } from '../../testing/corpora.ts';
import { dataPath, modelPath } from '../../testing/paths.ts';
import { runOn } from '../command.ts';

const DIGITS = 'ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE'.split(' ');

const MODEL = modelPath('facebook/wav2vec2-base-960h');

const STRETCH = 20_000;

test.skip(
  !['LibriSpeech', 'fsdd'].every((name) => existsSync(dataPath(name))),
  'It needs LibriSpeech and the spoken digits.',
);
test.describe.configure({ timeout: 60 * 60_000 });

const levelled = (wave: Float32Array) => {
  const gain = 0.04 / Math.sqrt(meanSquare(wave));
  return wave.map((sample) => gain * sample);
};

/**
 * Short stretches of ten readers, who are in every split with other utterances. Dev and test take one stretch of
 * each utterance, so that no enrolment there shares an utterance with its mixture.
 */
async function readers(): Promise<Spoken[]> {
  const { clips } = await readDataset(await openPath(dataPath('LibriSpeech', 'train-clean-5'), {}));
  const voices = [...groupBy(clips, ({ speaker }) => speaker).values()].slice(0, 10);
  const stretches = voices.flatMap((own, voice) =>
    own.map(async ({ audio }, take) => {
      const wave = await loadAudio(audio);
      const split = take < 3 ? 'test' : take < 5 ? 'dev' : 'train';
      return range(split === 'train' ? Math.floor(wave.length / STRETCH) : 1).map((at): Spoken => ({
        id: `${voice + 1}-${take}-${at}`,
        split,
        text: '',
        wave: levelled(wave.subarray(at * STRETCH, (at + 1) * STRETCH)),
      }));
    }),
  );
  return (await Promise.all(stretches)).flat();
}

/** Runs of so many digits. The six voices are in every split, with the corpus's own takes. */
async function digits(count: number): Promise<Spoken[]> {
  const { clips } = await readDataset(await openPath(dataPath('fsdd'), {}));
  const voices = [...new Set(clips.map(({ speaker }) => speaker))];
  const runs = [
    ...groupBy(new Random(0).shuffled(clips), ({ speaker, split }) => `${speaker} ${split}`).values(),
  ].flatMap((own) =>
    chunks(own, count).slice(0, { train: Infinity, dev: 3, test: Math.ceil(15 / count) }[own[0].split!]),
  );
  return Promise.all(
    runs.map(async (run, at) => ({
      id: `${voices.indexOf(run[0].speaker) + 1}-1-${at}`,
      split: run[0].split!,
      text: run.map(({ labels }) => DIGITS[Number(labels.get('digit'))]).join(' '),
      wave: levelled(
        joinSamples([
          new Float32Array(1600),
          ...(await Promise.all(run.map(({ audio }) => loadAudio(audio)))),
        ]),
      ),
    })),
  );
}

async function headline(name: string, corpus: Corpus, flags: string, upstream = 'fbank') {
  const result = await runOn(name, corpus, flags, '--upstream', upstream);
  const [low, high] = Object.values(result.metrics)[0].interval!;
  return { ...result, low, high, details: result.details as any };
}

test('tse beats the mixture', async () => {
  const corpus = libri2MixTrials(await readers(), 'min');
  const { low } = await headline('real', corpus, '--task tse --width 32 --steps 900 --lr 3e-3');
  expect(low).toBeGreaterThan(0);
});

test('pse beats the mixture', async () => {
  const corpus = sparseLibriMix(await readers());
  const { low } = await headline('real', corpus, '--task pse --width 32 --steps 1200 --lr 3e-3');
  expect(low).toBeGreaterThan(0);
});

test('pvad beats shuffled labels', async () => {
  const corpus = sparseLibriMix(await readers());
  const path = 'metadata/train/metadata.json';
  // Each training mixture keeps its files, and so its speakers, and takes another's times in either order.
  const [listed, random] = [JSON.parse(String(corpus[path])), new Random(0)];
  const others = random.shuffled<any>(listed);
  const shuffled = listed.map((own: any, at: number) => {
    const times = random.shuffled([others[at].s1, others[at].s2]);
    const [s1, s2] = [own.s1, own.s2].map(([{ file }], source) =>
      times[source].map((one: any) => ({ ...one, file })),
    );
    return { ...own, s1, s2 };
  });
  const flags = '--task pvad --width 16 --steps 700 --lr 3e-3';
  const own = await headline('real', corpus, flags);
  const control = await headline('shuffled', { ...corpus, [path]: JSON.stringify(shuffled) }, flags);
  console.log('The target’s precision:', own.details.precisions[0], control.details.precisions[0]);
  expect(own.low).toBeGreaterThan(control.high);
  // Finding silence would do for that, but not for the target's class.
  expect(own.details.precisions[0]).toBeGreaterThan(control.details.precisions[0] + 10);
});

test('ts-asr beats shuffled labels', async () => {
  test.skip(!existsSync(MODEL), 'It needs the real model.');
  const spoken = await digits(3);
  const texts = new Random(0).shuffled(
    spoken.filter(({ split }) => split === 'train').map(({ text }) => text),
  );
  const shuffled = spoken.map((one) => (one.split === 'train' ? { ...one, text: texts.pop()! } : one));
  const flags = '--task ts-asr --width 64 --steps 3000 --lr 5e-3';
  const own = await headline('real', libri2MixTrials(spoken, 'max'), flags, MODEL);
  const control = await headline('shuffled', libri2MixTrials(shuffled, 'max'), flags, MODEL);
  expect(own.high).toBeLessThan(control.low);
  // Spelling any digit's name would do for that.
  expect(own.metrics.cer.interval![1]).toBeLessThan(control.metrics.cer.interval![0]);

  // A mixture's two trials are neighbours. A head that is deaf to the enrolment is as near to either's words.
  const gains = chunks(own.predictions, 2).map(([a, b]) => {
    const errors = (said: Prediction, heard: Prediction) =>
      editDistance([...said.expected[0]], [...heard.predicted[0]]);
    return errors(a, b) + errors(b, a) - errors(a, a) - errors(b, b);
  });
  const [nearer, further] = [1, -1].map((sign) => gains.filter((gain) => sign * gain > 0).length);
  console.log('Mixtures that are nearer to the enrolled speaker, and further:', nearer, further);
  expect(wilsonInterval(nearer / (nearer + further), nearer + further)[0]).toBeGreaterThan(0.5);
});
