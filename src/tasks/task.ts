import type { Split } from '../datasets/manifest.ts';
import type { TrialOptions } from '../datasets/target-speaker/set.ts';

/** A task is data. Its kind says which head, loss and metric the runner takes. */
export type TaskKind =
  /** One class per slot, or one number, from each clip's mean features. */
  | 'classes'
  | 'number'
  | 'spoof'
  /** From each clip's frames. */
  | 'phones'
  | 'letters'
  | 'slots'
  | 'verification'
  | 'diarization'
  | 'characters'
  | 'translation'
  | 'masking'
  | 'conversion'
  | 'extraction'
  | 'activity'
  | 'targetLetters'
  /** From each clip's mean features, against other clips or against texts. */
  | 'retrieval'
  /** Nothing is trained. */
  | 'search';

/** In the order in which they are offered. */
export const FAMILIES = [
  'SUPERB',
  'Your own questions',
  'ML-SUPERB',
  'XTREME-S',
  'SUPERB-SG',
  'TS-SUPERB',
  'Spoof-SUPERB',
] as const;

/** A choice that only some tasks have. */
export interface TaskOption {
  name: string;
  /** By value, each in words. The first is the default. Absent where the value is free text, which `hint` explains. */
  values?: Record<string, string>;
  hint?: string;
}

/** The rate rises in a line over `steps`. Then it stays, falls in a line to zero, or falls as the root of the step. */
export interface WarmUp {
  steps: number;
  /** With `root`, the factor is `sqrt(steps / step)`. With `jump` it is `1 / sqrt(step)`, as s3prl has it. */
  then: 'constant' | 'line' | 'root' | 'jump';
}

/** The published schedule. */
export interface OfficialTraining {
  width: number;
  steps: number;
  evaluateEvery: number;
  batchSize: number;
  /** Set where a batch is as many clips of like length as pad to this many frames. `batchSize` is then typical. */
  batchFrames?: number;
  /** Batches to a step. */
  accumulate: number;
  /** Shuffled passes, unless it is one of s3prl's orders by length. */
  order?: 'sliding' | 'buckets';
  /** Where the protocol names its own, and does not sweep SUPERB's seven. */
  rates?: number[];
  warmUp?: WarmUp;
  /** The head that is scored is the mean of this many of the best on dev. */
  averaged?: number;
  /** The head that is scored is the mean of all that were the best on dev in their time. */
  averagesImprovements?: true;
}

/** How `quick` scales that schedule to the data. */
export interface QuickTraining {
  rates: number[];
  batchSize: number;
  epochs: number;
  leastSteps: number;
  /** Set on a deep head: its width grows with the hours of training audio, from this. */
  leastWidth?: number;
  /** The share of the steps over which the rate rises. It then falls in a line to zero. */
  warmUpShare?: number;
}

export const FURTHER_INPUTS = ['lexicon', 'languageModel', 'noise', 'textEncoder'] as const;
export type FurtherInput = (typeof FURTHER_INPUTS)[number];

export interface Task {
  id: string;
  name: string;
  /** Where that is not the id in capitals. */
  shortName?: string;
  kind: TaskKind;
  family: (typeof FAMILIES)[number];
  /** By the name that a recipe's `options` give them. */
  options?: Record<string, TaskOption>;
  /** The further input that it can read. */
  input?: FurtherInput;
  /** One line, for choosing among tasks. */
  summary: string;
  /** The columns that the task reads, where the user names none. Without them, the dataset's likeliest column. */
  labels?: string[];
  training?: {
    /** The head and its loss, in words, given its width. */
    describe(width: number, options: Record<string, string>): string;
    official: OfficialTraining;
    /** What the task's options change in that. */
    officialWith?(options: Record<string, string>): Partial<OfficialTraining>;
    quick: QuickTraining;
    /** Every layer's probe trains at this rate, so that their scores compare. */
    probeRate: number;
  };
  /** The corpus that published figures come from; with folds, the sizes are the first fold's. */
  corpus?: { layout: string; name: string; clips: Partial<Record<Split, number>> };
  /** Other layouts of dataset for which it is the task to suggest. */
  suggestedFor?: string[];
  /** Applied to every clip. */
  gainDb?: number;
  /** Every clip is cut to its first samples, or repeated, to this length. */
  repeatTo?: number;
  /** Longer training clips are cut to a random window of this length. */
  cropSamples?: number;
  /** Whether training and dev draw each class equally often. */
  balanced?: true;
  /** For one column of classes that is scored by language too: the class is the language, or the clips give theirs. */
  languages?: 'predicted' | 'given';
  /** For `masking`: how many clean signals a clip holds. */
  sources?: 1 | 2;
  /** For a task that listens for one enrolled speaker: how its mixtures are made, and what each must come with. */
  trials?: Pick<TrialOptions, 'form' | 'needs'>;
  /**
   * For `translation`: the language to write where the data has several, and whether each source language is scored
   * alone, on texts as they are written. Otherwise the texts are prepared as SUPERB-SG does.
   */
  translation?: { into: string; byLanguage: boolean };
  /** Ways in which we always differ from the protocol, too small to keep a result from being ranked. */
  knownDifferences?: string[];
}
