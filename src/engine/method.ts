/** What the runner needs to know about one kind of task. */
import type { FileSet, InputFile } from '../base/files.ts';
import type { Job } from '../base/job.ts';
import type { BadClip, Clip, Manifest } from '../datasets/manifest.ts';
import type { FrameHeadSetup } from '../heads/frame-head.ts';
import type { StoredRecord } from '../store/record.ts';
import type { Schedule } from '../tasks/schedule.ts';
import type { Task } from '../tasks/task.ts';
import type { Upstream } from '../upstreams/upstream.ts';
import type { Design, Part } from './design.ts';
import type { FeatureCache, Reduction } from './features/cache.ts';
import type { Conditioning, Excerpt, SamplesOf } from './features/excerpt.ts';
import type { Surveyed } from './features/survey.ts';
import type { DeviceChoice } from './frames/device.ts';
import type { Head } from './heads/stored.ts';
import type { Platform } from './platform.ts';
import type { Recipe } from './recipe.ts';
import type { Deviation, Result, Slot, Tuned } from './result.ts';
import type { Screened, withoutLeaks } from './screen.ts';
import type { Layout } from './tuning/layout.ts';

export interface Delivery {
  result: Result;
  head?: Head;
  /** Whether the store has both. */
  isStored: boolean;
}

/** A recipe, with what it names already open. */
export interface RunRequest {
  upstream: Upstream;
  manifest: Manifest;
  recipe: Recipe;
  /** If this store has measured the same model, data and settings, that result is given and nothing is trained. */
  reuse?: boolean;
  /** Takes the result to where the user wants it. If this fails or is killed, running again trains nothing. */
  deliver?: (delivery: Delivery) => Promise<void>;
  /** What its tuning trains. The runner sets it. */
  layout?: Layout;
  lexicon?: InputFile[];
  languageModel?: InputFile;
  noise?: FileSet;
  textEncoder?: FileSet;
}

/** All that is settled before any audio is read. */
export interface Method<Value> {
  /** The request's own, or what stands in for them in this task. */
  upstream: Upstream;
  manifest: Manifest;
  columns: string[];
  conditioning: Conditioning;
  reduction: Reduction<Value>;
  /** Where the upstream trains too: the part of it whose features are cached. */
  frozen?: Upstream;
  design: Design;
  /** What a clip is trained and scored against, for the data's hash. */
  answerOf(clip: Clip): unknown;
  /** Where clips are scored against each other: the ids of a few that a smoke run must take with this one. */
  partnersOf?(clip: Clip): string[];
  /**
   * Takes out clips that this task cannot use, given what is left of the others. They are bad clips. It is asked before
   * any audio is read, and again after.
   */
  screen?(parts: Part[], surveyed?: (clip: Clip) => Surveyed): Screened;
  /** Reads whatever else a clip has, such as its clean sources, after the survey. It gives those that are bad. */
  examine?(parts: Part[], platform: Platform, job: Job): Promise<Map<Clip, BadClip>>;
  /** Takes the place of the usual search for the same audio in two splits. */
  withoutLeaks?: typeof withoutLeaks;
  /** For a plan, the lengths are estimates. */
  setUp(parts: Part[], samplesOf: SamplesOf): Setup<Value>;
}

export type MethodMaker = (task: Task, request: RunRequest, job: Job) => Promise<Method<unknown>>;

export interface Setup<Value> {
  protocol: string;
  /** Of the parts that give the result. Absent where nothing is trained. */
  schedule?: Schedule;
  /** Anything else that changes the result, for its id. */
  settings?: unknown;
  slots: Slot[];
  /** Those of this kind of task alone. */
  deviations: Deviation[];
  /** All whose features are needed, those most worth storing first. */
  excerpts: Excerpt[];
  cost: Cost;
  /** Given by a setup that trains what the request's `layout` says. */
  trainable?: Tuned['trainable'];
  tuning?: Omit<Tuned, 'hashes'>;
  /** Opens or checks what `execute` will need, so that a fault is found before the long work. */
  ready?(platform: Platform, job: Job): Promise<void>;
  execute(context: Context<Value>): Promise<Outcome>;
}

/** Of all that follows extraction. */
export interface Cost {
  /** Multiply-adds of a matrix product that would take as long on these threads. */
  macs(threads: number): number;
  memoryBytes: number;
  storedBytes: number;
  /** How many samples go through the upstream for crops that are drawn anew. */
  redrawnSamples: number;
  /** How often an excerpt that is neither in the store nor in memory is computed. */
  passes: number;
}

export interface Context<Value> {
  /** Of the result to come. */
  id: string;
  platform: Platform;
  cache: FeatureCache<Value>;
  job: Job;
  /** Initial values for heads on frames, where a method measures some from the features. */
  measured?: FrameHeadSetup['given'];
}

export type Scores = Pick<
  Result,
  | 'metrics'
  | 'intervalMethod'
  | 'bySpeaker'
  | 'chance'
  | 'tuning'
  | 'layerWeights'
  | 'speakerLayerWeights'
  | 'layerScores'
  | 'devMeasure'
  | 'sweep'
  | 'folds'
  | 'shareCurve'
  | 'predictions'
  | 'tallies'
  | 'details'
  | 'breakdowns'
  | 'notes'
>;

export interface Outcome {
  scores: Scores;
  /** Stored beside the result, by name: its heads, and outputs that are too large for it. */
  records: Record<string, StoredRecord<unknown>>;
  /** Of heads that train on frames. */
  device?: DeviceChoice;
}
