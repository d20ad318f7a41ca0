import { defined, groupBy, mean, sum } from '../../base/collections.ts';
import { listSome } from '../../base/format.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { charactersCost, charactersHead } from '../../heads/encoders/head.ts';
import type { Alphabet, Writing } from '../../text/alphabet.ts';
import { ctcLoss } from '../../text/likelihood.ts';
import { greedyPath } from '../../text/transcriber.ts';
import { newSpeakers } from '../design.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Conclusion, Objective } from '../frames/objective.ts';
import type { Recipe } from '../recipe.ts';
import { resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import { asHeard, readWriting } from './markings.ts';
import { CHARACTERS, LANGUAGE, scoreLanguages, WORDS, type Heard } from './scores.ts';
import { languageOf } from './selection.ts';
import type { Track } from './tracks.ts';

/** The class of a clip for which the head named no language. */
export const NO_LANGUAGE = 'no language';
const LOSS = { name: 'CTC loss', unit: '', lowerIsBetter: true };

export interface Lesson {
  track: Track;
  alphabet: Alphabet;
  writings: Map<Clip, Writing>;
  hiddenTest: boolean;
}

interface Reading {
  ids: number[];
  /** On dev, where it chooses the head. */
  loss: number;
}

export function targetOf({ track, alphabet, writings }: Lesson, { clip }: Excerpt): number[] {
  return alphabet.encode(defined(writings.get(clip)), track.architecture.encoder === 'blstm');
}

function hear({ track, alphabet, writings }: Lesson, { clip }: Excerpt, { ids }: Reading): Heard {
  return {
    reference: writings.get(clip)?.text ?? '',
    ...asHeard(track, readWriting(track, alphabet, ids), languageOf(clip)),
    apart: track.apart?.(clip),
    dataset: clip.labels.get('dataset'),
  };
}

/** The accuracy of always naming the commonest training language. */
function chanceOf(train: Excerpt[], scored: Heard[]): number | undefined {
  const [[commonest]] = [...groupBy(train, ({ clip }) => languageOf(clip))].sort(
    (a, b) => b[1].length - a[1].length,
  );
  const usual = scored.filter(({ apart }) => !apart);
  return usual.length > 0
    ? (100 * usual.filter(({ language }) => language === commonest).length) / usual.length
    : undefined;
}

function conclude(
  lesson: Lesson,
  training: Training,
  scored: Heard[],
  tested: Heard[],
  seed: number,
): Conclusion {
  const { track, alphabet, hiddenTest } = lesson;
  const { rule, scoring, tag } = track;
  const speakers = newSpeakers([training], hiddenTest ? 'dev' : 'test');
  const excerpts = hiddenTest ? training.dev : training.test;
  const voiced = scored.map((clip, index) => ({
    ...clip,
    speaker: resamplesSpeakers(speakers) ? excerpts[index].clip.speaker : undefined,
  }));
  const { tallies, ...scores } = scoreLanguages(scoring, voiced, seed);
  const trained = new Set(tag ? alphabet.languages : training.train.map(({ clip }) => languageOf(clip)));
  const languages = [...new Set(scored.map(({ language }) => language))];
  const unheard = languages.filter((language) => !trained.has(language));
  const averaging =
    scoring.byLanguage && languages.length > 1 ? '. Each language is scored alone, and counts the same' : '';
  return {
    ...scores,
    tallies: hiddenTest ? undefined : tallies,
    ...resampling(speakers, 'clips', averaging),
    chance: rule ? undefined : chanceOf(training.train, scored),
    predictions: training.test.map(({ id, clip }, index) => {
      const { reference, hypothesis, language, named = NO_LANGUAGE } = tested[index];
      const [expected, predicted] = rule ? [reference, hypothesis] : [language, named];
      return { id, expected: hiddenTest ? [] : [expected], predicted: [predicted], speaker: clip.speaker };
    }),
    details: rule
      ? {
          kind: 'transcripts',
          tokens: scoring.counts[0] === WORDS ? 'words' : 'characters',
          missingWords: [],
          languages: tested.map(({ language, named = NO_LANGUAGE }) => ({
            spoken: language || undefined,
            heard: tag && named,
          })),
        }
      : { kind: 'classes' },
    notes: [
      ...speakerNotes(speakers),
      ...(unheard.length > 0
        ? [`No training clip is in ${listSome(unheard.map((name) => name || 'an unnamed language'))}.`]
        : []),
    ],
  };
}

export const isEased = ({ architecture }: Track, preset: Recipe['preset']) =>
  preset === 'quick' && architecture.encoder === 'blstm';

export function objectiveOf(
  lesson: Lesson,
  training: Training,
  { seed, preset }: Recipe,
): Objective<ArrayLike<number>, Reading> {
  const { track, alphabet, hiddenTest } = lesson;
  const { architecture } = track;
  const { train, test } = training;
  const dev = track.scoresDev ? test.filter(({ clip }) => !track.apart?.(clip)) : training.dev;
  const heard = (excerpts: Excerpt[], readings: Reading[]) =>
    excerpts.map((excerpt, index) => hear(lesson, excerpt, readings[index]));
  // On little data, dev's loss rises while errors still fall, and WER is stuck near 100%. Neither can guide `quick`.
  const byLoss = training.schedule.averaged !== undefined;
  const criterion = !track.rule ? LANGUAGE : preset === 'quick' ? CHARACTERS : track.scoring.counts[0];
  const { name, unit, lowerIsBetter } = byLoss ? LOSS : criterion;
  const onDev = new Set(dev);
  return {
    makeHead: (core, setup) => charactersHead(architecture, core, setup, isEased(track, preset)),
    headCost: (shape) => charactersCost(architecture, shape),
    outputs: alphabet.tokens.length,
    about: { tokens: alphabet.tokens, architecture },
    train,
    dev,
    test,
    target: (excerpt) => targetOf(lesson, excerpt),
    read: (logProbs, _, excerpt) => ({
      ids: greedyPath(logProbs),
      loss: byLoss && onDev.has(excerpt) ? ctcLoss(logProbs, targetOf(lesson, excerpt)) : 0,
    }),
    devMeasure: { name, unit, lowerIsBetter },
    devScore(readings) {
      if (byLoss) return mean(readings.map(({ loss }) => loss));
      const counted = heard(dev, readings).map(criterion.of);
      return (100 * sum(counted.map(({ part }) => part))) / sum(counted.map(({ whole }) => whole));
    },
    conclude(devReadings, testReadings) {
      const tested = heard(test, testReadings);
      return conclude(lesson, training, hiddenTest ? heard(dev, devReadings) : tested, tested, seed);
    },
  };
}
