/** PR, ASR, TS-ASR and SF: a head under CTC writes each clip's phones, letters, or letters and slot brackets. */
import { defined, groupBy } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Clip, Manifest } from '../../datasets/manifest.ts';
import { splitClips } from '../../datasets/split.ts';
import { blstmCtcCost, blstmCtcHead, linearCtcCost, linearCtcHead } from '../../heads/ctc.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { targetLettersCost, targetLettersHead } from '../../heads/target-speaker/letters.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import type { Frames } from '../../tensor/frames.ts';
import { loadLanguageModel } from '../../text/arpa.ts';
import { makeBeamDecoder } from '../../text/beam.ts';
import { letterTranscriber } from '../../text/letters.ts';
import { loadLexicon } from '../../text/lexicon.ts';
import { phoneTranscriber } from '../../text/phones.ts';
import { slotTranscriber, slotTypesIn } from '../../text/slots.ts';
import { greedyPath, transcriptionOf, type Target, type Transcriber } from '../../text/transcriber.ts';
import { designOf, excerptsIn, newSpeakers, oneSplit, usableClips } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Method, RunRequest } from '../method.ts';
import type { Recipe } from '../recipe.ts';
import type { Details } from '../result.ts';
import { ensureNoneEmptied, screen, upToSeconds } from '../screen.ts';
import { resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import { eased } from './eased.ts';
import type { Objective } from './objective.ts';
import { setUpFrames } from './setup.ts';
import { CER, PER, SLOT_CER, SLOT_F1, textMetric, WER, WER_LM, type TextMeasure } from './text-scores.ts';

/** CTC's memory grows with the square of a clip's length. */
export const MAX_SECONDS = 120;

const KINDS = {
  phones: { tokens: 'phones', measures: [PER], makeHead: linearCtcHead, headCost: linearCtcCost },
  letters: { tokens: 'words', measures: [WER, CER], makeHead: blstmCtcHead, headCost: blstmCtcCost },
  targetLetters: {
    tokens: 'words',
    measures: [WER, CER],
    makeHead: targetLettersHead,
    headCost: targetLettersCost,
  },
  slots: { tokens: 'slots', measures: [SLOT_F1, SLOT_CER], makeHead: blstmCtcHead, headCost: blstmCtcCost },
} as const;
type Kind = keyof typeof KINDS;

interface Reading {
  text: string;
  withModel?: string;
}

interface Spelling {
  kind: Kind;
  transcriber: Transcriber;
  targets: Map<Clip, Target>;
  missingWords: Extract<Details, { kind: 'transcripts' }>['missingWords'];
  hiddenTest: boolean;
  /** Set by the time that test is decoded, if there is a language model. */
  beam?: (logProbs: Frames) => string;
}

function objectiveOf(
  training: Training,
  spelling: Spelling,
  { seed, preset }: Recipe,
): Objective<ArrayLike<number>, Reading> {
  const { kind, transcriber, targets, missingWords, hiddenTest } = spelling;
  const { tokens, measures, makeHead, headCost } = KINDS[kind];
  const { train, dev, test } = training;
  const targetOf = ({ clip }: Excerpt) => defined(targets.get(clip));
  const speakers = newSpeakers([training], hiddenTest ? 'dev' : 'test');
  const pairs = (excerpts: Excerpt[], texts: string[]) =>
    excerpts.map((excerpt, index) => ({
      reference: targetOf(excerpt).text,
      hypothesis: texts[index],
      speaker: resamplesSpeakers(speakers) ? excerpt.clip.speaker : undefined,
    }));
  const greedy = (readings: Reading[]) => readings.map(({ text }) => text);
  const beamed = (readings: Reading[]) =>
    readings[0].withModel === undefined ? undefined : readings.map(({ withModel }) => defined(withModel));
  // Early on, and on little data, WER is stuck at 100% or is best when nothing is written, so it cannot guide `quick`.
  const criterion = tokens === 'words' && preset === 'quick' ? CER : measures[0];
  const { name, unit, lowerIsBetter } = criterion;
  return {
    makeHead: (core, setup) => makeHead(core, setup, preset === 'quick'),
    headCost,
    outputs: transcriber.tokens.length,
    about: { tokens: transcriber.tokens },
    train,
    dev,
    test,
    target: (excerpt) => targetOf(excerpt).ids,
    targetLength: (excerpt) => targetOf(excerpt).ids.length,
    read: (logProbs, isFinal) => ({
      text: transcriber.decode(greedyPath(logProbs)),
      withModel: isFinal ? spelling.beam?.(logProbs) : undefined,
    }),
    devMeasure: { name, unit, lowerIsBetter },
    devScore: (readings) => textMetric(criterion, pairs(dev, greedy(readings))).value,
    conclude(devReadings, testReadings) {
      const [excerpts, readings] = hiddenTest ? [dev, devReadings] : [test, testReadings];
      const scored = (measure: TextMeasure, texts?: string[]) =>
        texts ? [[measure.id, textMetric(measure, pairs(excerpts, texts), seed)] as const] : [];
      const metrics = [
        ...measures.flatMap((measure) => scored(measure, greedy(readings))),
        ...scored(WER_LM, beamed(readings)),
      ];
      return {
        // There is no slot-value error where no scored clip has a slot.
        metrics: Object.fromEntries(metrics.filter(([, { value }]) => Number.isFinite(value))),
        ...resampling(speakers),
        predictions: test.map((excerpt, index) => ({
          id: excerpt.id,
          expected: hiddenTest ? [] : [targetOf(excerpt).text],
          predicted: [testReadings[index].text],
          speaker: excerpt.clip.speaker,
        })),
        details: { kind: 'transcripts', tokens, missingWords, withLanguageModel: beamed(testReadings) },
        notes: speakerNotes(speakers),
      };
    },
  };
}

/** Gives the transcriber for some training clips. */
async function transcriberMaker(
  kind: Kind,
  { manifest, lexicon }: RunRequest,
): Promise<(train: Clip[]) => Transcriber> {
  if (KINDS[kind].tokens === 'words') return (train) => letterTranscriber(train.map(transcriptionOf));
  if (kind === 'slots')
    return (train) =>
      slotTranscriber(manifest.slotTypes ?? slotTypesIn(manifest.clips), train.map(transcriptionOf));
  const phones = phoneTranscriber(await loadLexicon(lexicon));
  return () => phones;
}

/** Missing words are no fault of the dataset, so their clips do not stop a run. */
function usableTranscripts(manifest: Manifest, transcriber: Transcriber) {
  const faultOf = (clip: Clip) => {
    const target = transcriber.encode(clip);
    return 'fault' in target && !target.missingWords ? target.fault : undefined;
  };
  return usableClips(manifest, (clip) => clip.labels.has('transcription'), faultOf);
}

export async function transcription(task: Task, request: RunRequest): Promise<Method<RoundedStates>> {
  const { upstream, manifest, recipe, languageModel } = request;
  const kind = task.kind as Kind;
  const columns = labelColumnsFor(task, manifest, recipe.label);
  const transcriberFor = await transcriberMaker(kind, request);
  const { clips, badClips, hiddenTest } = usableTranscripts(manifest, transcriberFor([]));
  const split = splitClips(clips, { labels: [], seed: recipe.seed });
  const transcriber = transcriberFor(split.parts.train);

  const encoded = new Map(
    clips
      .filter((clip) => !hiddenTest || clip.split !== 'test')
      .map((clip) => [clip, transcriber.encode(clip)]),
  );
  const targets = new Map([...encoded].filter((entry): entry is [Clip, Target] => !('fault' in entry[1])));
  const wordsMissingIn = (clip: Clip) =>
    (encoded.get(clip) as { missingWords?: string[] } | undefined)?.missingWords ?? [];
  const whole = designOf(task, oneSplit(split), [], recipe, { badClips, hiddenTest });
  const spelt = screen(
    whole.parts,
    () =>
      ({ clip }) =>
        wordsMissingIn(clip).length > 0
          ? `${clip.id}: the lexicon lacks ${listSome(wordsMissingIn(clip))}.`
          : undefined,
  );
  ensureNoneEmptied(manifest.name, whole.parts, spelt);
  const missingWords = [...groupBy(clips.flatMap(wordsMissingIn), String)]
    .map(([word, uses]) => ({ word, clips: uses.length }))
    .sort((a, b) => b.clips - a.clips || compareText(a.word, b.word));
  const spelling: Spelling = { kind, transcriber, targets, missingWords, hiddenTest };
  const changed = [...targets.values()].filter((target) => target.changed).length;
  // The ends of a file of gigabytes tell it from another.
  const modelHash = languageModel && [
    languageModel.size,
    await sha256(await languageModel.read(0, 1e6)),
    await sha256(await languageModel.read(Math.max(0, languageModel.size - 1e6))),
  ];

  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: { ...whole, parts: spelt.parts, leftOut: spelt.removed },
    answerOf: (clip) => targets.get(clip)?.text,
    screen: upToSeconds(task, MAX_SECONDS),
    setUp(parts, samplesOf) {
      const crowded = excerptsIn(parts, ['train']).filter(
        ({ clip }) => defined(targets.get(clip)).ids.length > samplesOf(clip) / upstream.card.stride,
      ).length;
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, spelling, recipe),
        settings: [transcriber.tokens, modelHash],
        deviations: () =>
          deviationsOf(
            [
              KINDS[kind].tokens === 'words' &&
                recipe.preset === 'quick' &&
                'Dev CER chose the head, not dev WER.',
              kind === 'targetLetters' &&
                recipe.preset === 'quick' &&
                'The embedding started at 1, the first map trained at a tenth of the rate and the speaker encoder at 3%, and no time mask was longer than a twentieth of its batch’s longest clip.',
              kind === 'phones' &&
                !request.lexicon &&
                'Pronunciations are CMUdict’s, not those of the official lexicon files.',
              spelt.removed.length > 0 &&
                `${plural(spelt.removed.length, 'clip')} with ${plural(missingWords.length, 'word')} that the lexicon lacks had to be left out.`,
              !transcriber.officialVocabulary &&
                `The vocabulary has ${plural(transcriber.tokens.length, 'token')}, and is not the official one.`,
              changed > 0 &&
                `${plural(changed, 'transcript')} had to be normalised to upper case without punctuation.`,
            ],
            [
              crowded > 0 &&
                `As in the protocol, nothing was learnt from ${plural(crowded, 'training clip')} with more tokens than frames.`,
            ],
          ),
      });
      const ready: typeof setup.ready = async (platform, job) => {
        await setup.ready?.(platform, job);
        if (languageModel)
          spelling.beam = makeBeamDecoder(await loadLanguageModel(languageModel, job), transcriber);
      };
      const isEased = recipe.preset === 'quick' && KINDS[kind].makeHead === blstmCtcHead;
      return { ...(isEased ? eased(setup, parts, upstream.card.width) : setup), ready };
    },
  };
}
