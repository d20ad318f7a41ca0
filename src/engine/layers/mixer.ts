/**
 * Scores a trained head under other layer weights. The head is linear, so its output is the weighted sum of what it
 * makes of each layer, and that is worked out once.
 */
import { mean, range, sum } from '../../base/collections.ts';
import { slotsQuestion } from '../pooled/classes.ts';
import { scaleQuestion } from '../pooled/number.ts';
import type { Answer, Outputs, Question } from '../pooled/question.ts';
import { spoofQuestion } from '../spoof/question.ts';
import { sharesOf } from './profile.ts';

export interface Contributions {
  answers: Pick<Answer, 'expected' | 'weight' | 'set'>[];
  /** [clips, layers, outputs]. */
  values: Float32Array;
  /** How many clips the split has, of which these may be a sample. */
  of: number;
}

export interface MixedFold {
  layerWeights: number[];
  bias: Float32Array;
  dev: Contributions;
  /** With no clips where test has no labels. */
  test: Contributions;
}

export interface Mixer {
  outputs: Outputs;
  folds: MixedFold[];
}

export function questionOf(outputs: Outputs): Question {
  if ('detects' in outputs) return spoofQuestion;
  return 'slots' in outputs ? slotsQuestion(outputs.slots) : scaleQuestion(outputs);
}

/** The mean over the folds. */
export function learnedWeights({ folds }: Mixer): number[] {
  return folds[0].layerWeights.map((_, layer) => mean(folds.map(({ layerWeights }) => layerWeights[layer])));
}

function answersOf(
  { answers, values }: Contributions,
  weights: number[],
  bias: Float32Array,
  { slotSizes, regress, detector }: Question['head'],
): Answer[] {
  const count = bias.length;
  const logits = new Float64Array(count);
  const starts = range(slotSizes.length).map((slot) => sum(slotSizes.slice(0, slot)));
  const largestFrom = (start: number, slot: number) => {
    let best = start;
    for (let i = start; i < start + slotSizes[slot]; i++) if (logits[i] > logits[best]) best = i;
    return best - start;
  };
  return answers.map(({ expected, weight, set }, clip) => {
    logits.set(bias);
    for (let layer = 0; layer < weights.length; layer++) {
      const from = (clip * weights.length + layer) * count;
      const share = weights[layer];
      for (let i = 0; i < count; i++) logits[i] += share * values[from + i];
    }
    return {
      expected,
      weight: weight / answers.length,
      set,
      predicted: regress || detector ? [logits[count - 1]] : starts.map(largestFrom),
    };
  });
}

/**
 * `levels` stand in for the learned weights, and are scaled to sum to one. With folds, each head's own weights change
 * in that proportion. A score is NaN where there are no clips.
 */
export function mixedScores(mixer: Mixer, levels: readonly number[]): { dev: number; test: number } {
  const question = questionOf(mixer.outputs);
  const learned = learnedWeights(mixer);
  const [dev, test] = (['dev', 'test'] as const).map((split) => {
    const answers = mixer.folds.flatMap((fold) => {
      const own = levels.map((level, layer) =>
        learned[layer] > 0 ? (level * fold.layerWeights[layer]) / learned[layer] : level,
      );
      return answersOf(fold[split], sharesOf(own), fold.bias, question.head);
    });
    return answers.length > 0 ? question.score(answers) : NaN;
  });
  return { dev, test };
}
