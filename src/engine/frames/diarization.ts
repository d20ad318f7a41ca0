/** SD: an LSTM says for each frame which of a recording's speakers are talking. */
import { SAMPLE_RATE } from '../../audio/decode.ts';
import { defined, groupBy, range, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { SPLITS, type Clip, type Turn } from '../../datasets/manifest.ts';
import { rememberingLast } from '../../datasets/mixing/remember.ts';
import { mixSpeakers } from '../../datasets/mixtures.ts';
import { splitClips } from '../../datasets/split.ts';
import { diarizationCost, diarizationHead } from '../../heads/diarization.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { diarizationErrors, wrongTime } from '../../metrics/der.ts';
import { ratioInterval } from '../../metrics/interval.ts';
import { activityOf, frameAccuracy, turnsFrom, type TurnRule } from '../../metrics/turns.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import type { Frames } from '../../tensor/frames.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { designOf, excerptsIn, oneSplit, usableClips } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { boundsOf, type Excerpt, type SamplesOf } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Method, RunRequest } from '../method.ts';
import { resampling } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import type { Objective } from './objective.ts';
import { setUpFrames } from './setup.ts';

const DER = { name: 'Diarization error rate', unit: '%', lowerIsBetter: true };
export const CHUNK_FRAMES = 2000;
const MAX_SPEAKERS = 4;
const FEW_RECORDINGS = 5;
const THRESHOLDS = [0.3, 0.4, 0.5, 0.6, 0.7];
const MEDIAN_WIDTHS = [1, 11];

const speakerCount = ({ turns = [] }: Clip) => new Set(turns.map(({ speaker }) => speaker)).size;

/** Cuts recordings into the chunks that run alone. A last one that is too short for the upstream is not run. */
function chunker({ card: { stride }, minSamples }: Upstream, samplesOf: SamplesOf) {
  const made = new Map<Clip, Excerpt[]>();
  const size = CHUNK_FRAMES * stride;
  return ({ id, clip }: Excerpt): Excerpt[] => {
    const count = Math.max(1, Math.ceil((samplesOf(clip) - minSamples + 1) / size));
    if (!made.has(clip))
      made.set(
        clip,
        range(count).map((n) => ({ id: `${id}#${n + 1}`, clip, crop: { start: n * size, samples: size } })),
      );
    return defined(made.get(clip));
  };
}

/** Each chunk's frames in its place. Where the upstream gave fewer than the audio holds, the last is repeated. */
export function joinChunks(chunks: Frames[], frames: number): Frames {
  const { width } = chunks[0];
  const data = new Float32Array(frames * width);
  for (let frame = 0; frame < frames; frame++) {
    const number = Math.min(chunks.length - 1, Math.floor(frame / CHUNK_FRAMES));
    const own = Math.min(chunks[number].frames - 1, frame - number * CHUNK_FRAMES);
    data.set(chunks[number].data.subarray(own * width, (own + 1) * width), frame * width);
  }
  return { data, frames, width };
}

interface Recording {
  clip: Clip;
  probabilities: Frames;
}

function errorsOf(recordings: Recording[], rule: TurnRule) {
  const each = recordings.map(({ clip, probabilities }) => {
    const hypothesis = turnsFrom(probabilities, rule);
    const errors = diarizationErrors(clip.turns ?? [], hypothesis);
    return { part: wrongTime(errors), whole: errors.speech, hypothesis, mapping: errors.mapping };
  });
  return { rule, each, der: (100 * sum(each.map(({ part }) => part))) / sum(each.map(({ whole }) => whole)) };
}

interface Layout {
  tracks: number;
  hiddenTest: boolean;
  chunksOf(excerpt: Excerpt): Excerpt[];
  samplesOf: SamplesOf;
}

function objectiveOf(
  training: Training,
  { tracks, hiddenTest, chunksOf, samplesOf }: Layout,
  { upstream, recipe }: RunRequest,
): Objective<Float32Array, Frames> {
  const { stride } = upstream.card;
  const frameSeconds = stride / SAMPLE_RATE;
  const [train, dev, test] = [training.train, training.dev, training.test].map((excerpts) =>
    excerpts.flatMap(chunksOf),
  );

  function target(excerpt: Excerpt, frames: number): Float32Array {
    const first = boundsOf(excerpt, samplesOf(excerpt.clip))[0] / stride;
    return activityOf(excerpt.clip.turns ?? [], first + frames, frameSeconds, tracks).subarray(
      first * tracks,
    );
  }
  const recordingsOf = (chunks: Excerpt[], outputs: Frames[]): Recording[] =>
    [...groupBy(range(chunks.length), (index) => chunks[index].clip)].map(([clip, own]) => ({
      clip,
      probabilities: joinChunks(
        own.map((index) => outputs[index]),
        Math.floor(samplesOf(clip) / stride),
      ),
    }));

  return {
    makeHead: diarizationHead,
    headCost: diarizationCost,
    outputs: tracks,
    about: { tracks },
    train,
    dev,
    test,
    meanOverFrames: true,
    target,
    read: (output) => output,
    devMeasure: { name: 'Frame accuracy', unit: '%', lowerIsBetter: false },
    devScore: (outputs) =>
      sum(outputs.map((output, index) => frameAccuracy(output, target(dev[index], output.frames)))) /
      outputs.length,
    conclude(devOutputs, testOutputs) {
      const [devRecordings, recordings] = [recordingsOf(dev, devOutputs), recordingsOf(test, testOutputs)];
      const onTest = recipe.preset === 'official' && !hiddenTest;
      const { rule } = THRESHOLDS.flatMap((threshold) =>
        MEDIAN_WIDTHS.map((medianWidth) =>
          errorsOf(onTest ? recordings : devRecordings, { threshold, medianWidth, frameSeconds }),
        ),
      ).reduce((best, other) => (other.der < best.der ? other : best));
      const tested = errorsOf(recordings, rule);
      const scored = hiddenTest ? errorsOf(devRecordings, rule) : tested;
      const named = ({ hypothesis, mapping }: (typeof tested.each)[number]): Turn[] =>
        hypothesis.map((turn) => ({
          ...turn,
          speaker: mapping.get(turn.speaker) ?? `track-${Number(turn.speaker) + 1}`,
        }));
      return {
        metrics: {
          der: {
            ...DER,
            value: scored.der,
            interval:
              scored.each.length > 1
                ? ratioInterval(scored.each, new Random('bootstrap', recipe.seed))
                : undefined,
          },
        },
        ...resampling(undefined, 'recordings'),
        predictions: [],
        details: {
          kind: 'diarization',
          threshold: rule.threshold,
          medianWidth: rule.medianWidth,
          recordings: recordings.map(({ clip }, index) => {
            const { part, whole } = tested.each[index];
            return {
              id: clip.id,
              seconds: samplesOf(clip) / SAMPLE_RATE,
              reference: clip.turns ?? [],
              hypothesis: named(tested.each[index]),
              der: whole > 0 ? (100 * part) / whole : null,
            };
          }),
        },
        notes: [
          ...(scored.each.length < FEW_RECORDINGS
            ? [
                `The score rests on ${plural(scored.each.length, 'recording')}, too few for an interval to say how others would score.`,
              ]
            : []),
          ...(onTest
            ? [
                'As in the protocol, the threshold and the median filter were chosen on test, which flatters the score.',
              ]
            : []),
          ...(test.length > recordings.length
            ? [
                `As in the protocol, recordings ran in chunks of ${CHUNK_FRAMES * frameSeconds} s, and a speaker may change tracks between chunks.`,
              ]
            : []),
        ],
        outputs: Object.fromEntries(
          recordings.map(({ probabilities: { data, frames, width } }, index) => [
            index,
            { shape: [frames, width], data },
          ]),
        ),
      };
    },
  };
}

const mixturesOf = rememberingLast(mixSpeakers);

export async function diarization(task: Task, request: RunRequest, job: Job): Promise<Method<RoundedStates>> {
  const { upstream, recipe } = request;
  const columns = labelColumnsFor(task, request.manifest, recipe.label);
  const manifest = await mixturesOf(request.manifest, { seed: recipe.seed, noise: request.noise }, job);
  const faultOf = (clip: Clip) => {
    if (!clip.turns) return 'no RTTM line says who speaks in it.';
    return speakerCount(clip) > MAX_SPEAKERS
      ? `it has ${speakerCount(clip)} speakers, and the head tells up to ${MAX_SPEAKERS} apart.`
      : undefined;
  };
  const { clips, ...found } = usableClips(manifest, (clip) => clip.turns !== undefined, faultOf);
  const split = splitClips(clips, { labels: [], seed: recipe.seed });
  const rule = request.manifest.clips.some((clip) => clip.turns) ? split.rule : manifest.rule;
  const madeOfficially = (manifest.given && request.manifest.libriMix !== undefined) || undefined;
  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit({ ...split, rule, given: split.given && manifest.given }), [], recipe, {
      ...found,
      madeOfficially,
    }),
    answerOf: (clip) => clip.turns,
    setUp(parts, samplesOf) {
      const hasSpeech = ({ clip }: Excerpt) => clip.turns?.some(({ start, end }) => end > start);
      const mute = SPLITS.find(
        (name) => !(found.hiddenTest && name === 'test') && !excerptsIn(parts, [name]).some(hasSpeech),
      );
      if (mute) throw new InputError(`${manifest.name}: by its turns, nobody speaks in ${mute}.`);
      const chunkSamples = CHUNK_FRAMES * upstream.card.stride;
      const tracks = excerptsIn(parts, ['train', 'dev']).reduce(
        (most, { clip }) => Math.max(most, speakerCount(clip)),
        2,
      );
      const layout = {
        tracks,
        hiddenTest: found.hiddenTest,
        chunksOf: chunker(upstream, samplesOf),
        samplesOf,
      };
      return setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, layout, request),
        chunkSamples,
        deviations: ({ train }) =>
          deviationsOf(
            [
              tracks > 2 && `The head has ${tracks} speaker tracks, not 2.`,
              recipe.preset === 'quick' &&
                'The threshold and the median filter were chosen on dev, not on test.',
            ],
            [
              train.some(({ clip }) => samplesOf(clip) > 2 * chunkSamples) &&
                'A turn that spans a whole chunk is labelled there, where s3prl leaves it out.',
            ],
          ),
      });
    },
  };
}
