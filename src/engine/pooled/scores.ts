/** From trained parts to the scores of a result. */
import { defined, groupBy, mean } from '../../base/collections.ts';
import { clipCounts, clipsOf, excerptsIn, mainParts, newSpeakers } from '../design.ts';
import type { Scores } from '../method.ts';
import { edgeNotes, resamplesSpeakers, resampling, speakerNotes } from '../training/notes.ts';
import type { PooledRun, ScoredPart } from './train.ts';

const meanOfEach = (rows: number[][]) => rows[0].map((_, column) => mean(rows.map((row) => row[column])));

export function scoresOf(
  parts: ScoredPart[],
  { question, hiddenTest }: PooledRun,
  seed: number,
  balanced: boolean,
): Scores {
  const split = hiddenTest ? 'dev' : 'test';
  const main = mainParts(parts);
  const speakers = newSpeakers(main, split);

  /** Each fold counts the same, whatever its size. */
  const answersOf = (folds: ScoredPart[]) =>
    folds.flatMap((part) =>
      part.scored.map((answer, row) => ({
        ...answer,
        weight: folds.length === 1 ? answer.weight : answer.weight / part.scored.length,
        speaker: resamplesSpeakers(speakers) ? part[split][row].clip.speaker : undefined,
        clip: part[split][row].clip,
      })),
    );
  const byShare = [...groupBy(parts, (part) => part.share)].map(([share, own]) => ({
    share,
    trainClips: clipCounts(own[0]).train,
    metrics: question.metrics(answersOf(own), seed),
  }));

  function chanceOf({ examples, scored }: ScoredPart): number {
    const answers = examples.train.map(({ expected }) => expected);
    if (balanced) return 100 / new Set(answers.map(String)).size;
    if (!question.guess) return 50;
    const predicted = question.guess(answers);
    return question.score(scored.map((answer) => ({ ...answer, predicted })));
  }

  const scores: Scores = {
    metrics: byShare[byShare.length - 1].metrics,
    ...resampling(speakers, 'clips', question.intervalNote),
    chance: mean(main.map(chanceOf)),
    layerWeights: meanOfEach(main.map((part) => part.layerWeights)),
    layerScores: meanOfEach(main.map((part) => part.layerScores)),
    devMeasure: question.measure,
    sweep: main.flatMap(({ sweep, fold }) => sweep.map((run) => ({ fold, ...run }))),
    folds:
      main[0].fold === undefined
        ? undefined
        : main.map(({ fold, scored }) => ({ fold: defined(fold), score: question.score(scored) })),
    shareCurve: byShare.map(({ metrics, ...point }) => ({ ...point, score: Object.values(metrics)[0] })),
    predictions: main.flatMap(({ examples, predicted, fold }) =>
      examples.test.map(({ excerpt, expected }, row) => ({
        id: excerpt.id,
        expected: hiddenTest ? [] : question.decode(expected),
        predicted: (question.decodeAnswer ?? question.decode)(predicted[row]),
        speaker: excerpt.clip.speaker,
        fold,
      })),
    ),
    details: question.details,
    notes: [...edgeNotes(main.map((part) => part.sweep)), ...speakerNotes(speakers)],
  };
  return question.conclude?.(scores, answersOf(main), clipsOf(excerptsIn(main, ['train'])), seed) ?? scores;
}
