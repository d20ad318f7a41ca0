import type { BadClip, Split, Trial, Turn } from '../datasets/manifest.ts';
import type { Tallies } from '../metrics/tally.ts';
import type { ModelCard } from '../upstreams/upstream.ts';
import type { Recipe } from './recipe.ts';
import type { SpoofDetails } from './spoof/details.ts';
import type { TranslationsDetails } from './translation/details.ts';
import type { RetrievalDetails } from './retrieval/details.ts';
import type { SoundsDetails } from './sounds/details.ts';
import type { ActivityDetails } from './target-speaker/details.ts';

export const RESULT_FORMAT_VERSION = 1;

export interface Measure {
  /** For people: "Word error rate". */
  name: string;
  /** `%`, or empty. */
  unit: string;
  lowerIsBetter: boolean;
}

export interface Metric extends Measure {
  value: number;
  /** 95%. */
  interval?: [low: number, high: number];
}

export interface CurvePoint {
  step: number;
  /** The mean training loss since the point before. Null once training has diverged. */
  loss: number | null;
  /** In the result's `devMeasure`. */
  dev: number;
}

/** One learning rate's training, scored at its best step on dev. */
export interface SweepRun {
  /** From 1; absent where the task has no folds. */
  fold?: number;
  lr: number;
  /** Whether this run was the best on dev, and so gave (its fold's part of) the score. */
  chosen: boolean;
  bestStep: number;
  dev: number;
  /** The result's first metric, shown for information. Absent where test has no labels, or this run was dropped. */
  test?: number;
  curve: CurvePoint[];
}

/** One thing that is predicted. IC has three; other tasks have one. */
export interface Slot {
  name: string;
  classes: string[];
}

export interface Prediction {
  id: string;
  /** A class name for each slot, one transcript, or one number. Empty where test has no labels. */
  expected: string[];
  predicted: string[];
  speaker?: string;
  fold?: number;
}

export interface Deviation {
  /** One sentence. */
  description: string;
  /** Whether it keeps the result from being compared with published figures. */
  matters: boolean;
}

/** The scores of some parts of the test set: its languages, say, or its attacks. */
export interface Breakdown {
  /** What the rows are: "Language". */
  by: string;
  about?: string;
  /** By metric id. */
  measures: Record<string, Measure>;
  rows: { name: string; clips: number; group?: string; scores: Partial<Record<string, number>> }[];
}

/** What trained in an upstream that was not frozen. */
export interface Tuned {
  description: string;
  /** Parameters. */
  trainable: { upstream: number; head: number };
  /** Of the adapted upstream, by fold; where the task has none, there is only 1. */
  hashes: Record<string, string>;
}

/** What a task gives besides its predictions. */
export type Details =
  | { kind: 'classes' }
  | { kind: 'numbers' }
  | ActivityDetails
  | SoundsDetails
  | RetrievalDetails
  | TranslationsDetails
  | SpoofDetails
  | {
      kind: 'transcripts';
      /** What the space-separated parts of a prediction are. With `slots`, some are brackets such as `B-genre`. */
      tokens: 'phones' | 'words' | 'slots' | 'characters';
      /** Words that the lexicon lacks, with the clips that each cost, most first. */
      missingWords: { word: string; clips: number }[];
      /** With a language model: its transcript for each of the predictions. */
      withLanguageModel?: string[];
      /** For each of the predictions: its language, and where the head names one, that. */
      languages?: { spoken?: string; heard?: string }[];
    }
  | { kind: 'verification'; trials: (Trial & { score: number })[] }
  | {
      kind: 'diarization';
      threshold: number;
      medianWidth: number;
      /** `der` is null for a recording in which nobody speaks. Our speakers are named after their match, if any. */
      recordings: {
        id: string;
        seconds: number;
        reference: Turn[];
        hypothesis: Turn[];
        der: number | null;
      }[];
    }
  | {
      kind: 'search';
      /** The layer chosen on dev, and each layer's score there. */
      layer: number;
      devLayerScores: number[];
      /** The term-weighted value against the threshold, on test. */
      curve: { threshold: number; value: number }[];
      documents: string[];
      /** Each test query's best documents. */
      queries: { id: string; targets: number; hits: { id: string; score: number; relevant: boolean }[] }[];
      /** One query against its best document: distances from 0 to 1, a row per query frame, and the path through them. */
      example: {
        query: string;
        document: string;
        rows: number;
        columns: number;
        distances: number[];
        path: [number, number][];
      };
    };

/** The outcome of one evaluation: `result.json`. Rates and accuracies are in percent. */
export interface Result {
  formatVersion: typeof RESULT_FORMAT_VERSION;
  /** A hash of the upstream, the data and the recipe's settings: the same run has the same id. */
  id: string;
  /** ISO 8601. */
  createdAt: string;
  task: {
    id: string;
    name: string;
    /** The head and its training, in a sentence or two. */ protocol: string;
  };
  recipe: Recipe;
  hashes: { upstream: string; data: string; testSet: string };
  /** As it was before any tuning. */
  upstream: ModelCard;
  tuning?: Tuned;
  /** Absent where nothing is trained. */
  headWidth?: number;
  data: {
    name: string;
    description: string;
    /** Where the split came from, in a sentence. */
    splitRule: string;
    /** Where the seed drew the split or the clips: the same for all seeds on one dataset. Otherwise null. */
    drawnFrom: string | null;
    /** Of the first fold, where there are folds. */
    clips: Record<Split, number>;
    audioSeconds: number;
    /** Every clip that was left out: unusable, or a copy of held-out audio. */
    excluded: BadClip[];
  };
  /** The headline comes first. Where test has no labels, these are dev's, and their ids begin with `dev_`. */
  metrics: Record<string, Metric>;
  /** How the interval was made, in a sentence. */
  intervalMethod: string;
  /** Whether it resampled speakers, as paired tests and stress tests then do. */
  bySpeaker: boolean;
  /** The first metric of a head that ignores the audio, where that is defined. */
  chance?: number;
  /** One number per layer of `upstream.layers`; means over the folds. Empty where layers were not weighed or probed. */
  layerWeights: number[];
  layerScores: number[];
  /** Of the two sums of an enrolment's layers, where the head has a speaker encoder. */
  speakerLayerWeights?: { keys: number[]; values: number[] };
  /** The mean length of each layer's vectors as the head gets them (clips' means, or frames), on a seeded sample. */
  layerNorms?: number[];
  /** What chose the step and the learning rate. */
  devMeasure: Measure;
  /** Empty where nothing is trained. */
  sweep: SweepRun[];
  /** Present where the task has folds. */
  folds?: { fold: number; score: number }[];
  /** Rising by share; the last is the result's own score. */
  shareCurve: { share: number; trainClips: number; score: Metric }[];
  /** Empty unless the task gives classes. */
  slots: Slot[];
  /** Empty where `details` holds trials, recordings or queries instead. */
  predictions: Prediction[];
  /** Of the first metric. Absent where it follows from `predictions` or `details`. */
  tallies?: Tallies;
  details: Details;
  breakdowns?: Breakdown[];
  deviations: Deviation[];
  /** Advice on reading this result, such as that the best learning rate was at the edge of the sweep. */
  notes: string[];
  execution: {
    /** Those that made the features, in this run or an earlier one. */
    runtimes: string[];
    /** Why this run's runtime was chosen; absent if nothing had to be extracted. */
    runtimeChoice?: string;
    /** Where heads that take frames trained, and why. */
    trainedOn?: 'wasm' | 'webgpu';
    trainingChoice?: string;
    threads: number;
    extractedClips: number;
    cachedClips: number;
    seconds: { features: number; training: number; total: number };
  };
}
