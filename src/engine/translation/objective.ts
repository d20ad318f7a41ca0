import { defined } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { formatCount, plural } from '../../base/format.ts';
import { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { sentenceIn, translationCost, translationHead, type Decoding } from '../../heads/decoder/head.ts';
import { SYMBOLS } from '../../heads/decoder/network.ts';
import { bleuSignature } from '../../metrics/bleu.ts';
import { chrfScore, chrfSignature } from '../../metrics/chrf.ts';
import { roundToDecimals } from '../../metrics/rounding.ts';
import { splitWords } from '../../metrics/tokens.ts';
import { tallyInterval, tallyScore } from '../../metrics/tally.ts';
import { newSpeakers } from '../design.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Objective } from '../frames/objective.ts';
import type { Recipe } from '../recipe.ts';
import { resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';
import type { Training } from '../training/setups.ts';
import { languageOf } from './references.ts';
import {
  breakdownsOf,
  MEASURES,
  talliesOf,
  type MeasureId,
  type Scoring,
  type Translated,
} from './scores.ts';

/** Above this share of scored clips, it is worth saying that their translations were trained on. */
const NOTABLE_SHARE = 0.1;

export interface Lesson extends Scoring {
  references: Map<Clip, string>;
  tokens: string[];
  decoding: Decoding;
  hiddenTest: boolean;
}

export function tokensFor(texts: readonly string[]): string[] {
  const characters = new Set<string>();
  for (const text of texts) for (const character of text) characters.add(character);
  return [...SYMBOLS, ...[...characters].sort(compareText)];
}

export const spell = (tokens: readonly string[], ids: readonly number[]) =>
  splitWords(ids.map((id) => tokens[id]).join('')).join(' ');

function notesOn(scored: Translated[], trainedOn: Set<string>, bleuRows: number[][]): string[] {
  const seen = scored.filter(({ reference }) => trainedOn.has(reference)).length;
  const distinct = (side: 'reference' | 'hypothesis') => new Set(scored.map((clip) => clip[side])).size;
  return [
    seen > NOTABLE_SHARE * scored.length &&
      `The translations of ${formatCount(seen)} of the ${plural(scored.length, 'scored clip')} also occur in training, so the score partly measures recall.`,
    distinct('hypothesis') < distinct('reference') / 4 &&
      `The head gave only ${plural(distinct('hypothesis'), 'different sentence')} for ${plural(scored.length, 'clip')}, so it takes little from the audio. A decoder needs many hours of speech.`,
    bleuRows.every(([, referenceLength]) => referenceLength < 4) &&
      'No reference has four tokens, so BLEU is 0 even for perfect translations. Read chrF.',
  ].filter((note) => note !== false);
}

export function objectiveOf(
  lesson: Lesson,
  training: Training,
  { seed, preset }: Recipe,
): Objective<readonly number[], string> {
  const { references, tokens, decoding, tokeniser, hiddenTest } = lesson;
  const { train, dev, test } = training;
  const idOf = new Map(tokens.map((token, id) => [token, id]));
  const referenceOf = ({ clip }: Excerpt) => defined(references.get(clip));
  const translated = (excerpts: Excerpt[], texts: string[]) =>
    excerpts.map((excerpt, at) => ({
      reference: referenceOf(excerpt),
      hypothesis: texts[at],
      language: languageOf(excerpt.clip),
    }));
  // Early on, and on little data, BLEU stays at 0, so it cannot guide `quick`.
  const criterion = preset === 'quick' ? 'chrf' : 'bleu';
  return {
    makeHead: (core, setup) => translationHead(decoding, core, setup),
    headCost: translationCost,
    outputs: tokens.length,
    about: { tokens, beam: decoding.beam, maxTokens: decoding.maxTokens },
    train,
    dev,
    test,
    target: (excerpt) => [...referenceOf(excerpt)].map((character) => defined(idOf.get(character))),
    read: (output) => spell(tokens, sentenceIn(output).ids),
    devMeasure: MEASURES[criterion],
    devScore: (texts) => tallyScore(talliesOf(criterion, translated(dev, texts), lesson)),
    conclude(devTexts, testTexts) {
      const [excerpts, texts] = hiddenTest ? [dev, devTexts] : [test, testTexts];
      const scored = translated(excerpts, texts);
      const tallies = { bleu: talliesOf('bleu', scored, lesson), chrf: talliesOf('chrf', scored, lesson) };
      const speakers = newSpeakers([training], hiddenTest ? 'dev' : 'test');
      const groups = resamplesSpeakers(speakers) ? excerpts.map(({ clip }) => clip.speaker) : undefined;
      const metricOf = (id: MeasureId) => ({
        ...MEASURES[id],
        value: tallyScore(tallies[id]),
        interval: tallyInterval(tallies[id], new Random('bootstrap', seed), groups),
      });
      const averaged = tallies.bleu.strata ? '. Each score is the mean over the source languages' : '';
      return {
        metrics: { bleu: metricOf('bleu'), chrf: metricOf('chrf') },
        ...resampling(speakers, 'clips', averaged),
        predictions: test.map((excerpt, at) => ({
          id: excerpt.id,
          expected: hiddenTest ? [] : [referenceOf(excerpt)],
          predicted: [testTexts[at]],
          speaker: excerpt.clip.speaker,
        })),
        tallies: hiddenTest ? undefined : tallies.bleu,
        breakdowns: hiddenTest ? undefined : breakdownsOf(scored, tallies, lesson.byLanguage),
        details: {
          kind: 'translations',
          tokeniser,
          signatures: { BLEU: bleuSignature(1, { tokeniser }), chrF: chrfSignature(1) },
          clips: test.map(({ clip }, at) => ({
            language: languageOf(clip),
            source: clip.labels.get('transcription'),
            chrf: hiddenTest ? undefined : roundToDecimals(chrfScore(tallies.chrf.rows[at]), 1),
          })),
        },
        notes: [
          ...notesOn(scored, new Set(train.map(referenceOf)), tallies.bleu.rows),
          ...speakerNotes(speakers),
        ],
      };
    },
  };
}
