/** What a head on frames learns, and how its outputs are scored. */
import type { Job } from '../../base/job.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape } from '../../heads/frame-head.ts';
import type { Tensors } from '../../store/record.ts';
import type { Core } from '../../tensor/core/core.ts';
import type { Frames } from '../../tensor/frames.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Context, Scores } from '../method.ts';
import type { Measure } from '../result.ts';

export type Conclusion = Pick<
  Scores,
  | 'metrics'
  | 'intervalMethod'
  | 'bySpeaker'
  | 'chance'
  | 'predictions'
  | 'tallies'
  | 'details'
  | 'breakdowns'
  | 'notes'
> & {
  /** Test outputs that a submission needs, and that are too large for a result. */
  outputs?: Tensors;
};

/** Gives `take` the chosen head's output for each test excerpt in turn, as a stage with that title. */
export type Replay = (
  title: string,
  take: (output: Frames, excerpt: Excerpt, index: number) => Promise<void>,
) => Promise<void>;

/** Gives what it changes in the conclusion. */
export type Deliver = (
  conclusion: Conclusion,
  replay: Replay,
  context: Context<unknown>,
) => Promise<Partial<Conclusion>>;

/** `Reading` is the little that is kept of the head's output for one excerpt. */
export interface Objective<Target, Reading> {
  makeHead(core: Core, setup: FrameHeadSetup): FrameHead<Target>;
  headCost(shape: FrameHeadShape): FrameHeadCost;
  /** Set where the heads train the upstream too. `load` puts what they need on a core; `memoryBytes` refuses too much. */
  upstream?: {
    parameters: number;
    memoryBytes(shape: FrameHeadShape): number;
    load(core: Core, job: Job): Promise<void>;
  };
  outputs: number;
  /** Stored with the head, to say what its outputs mean. */
  about: object;
  /** What the head sees. `dev` chooses the step and the learning rate. */
  train: Excerpt[];
  dev: Excerpt[];
  test: Excerpt[];
  /** Training takes a random run of at most this many frames from each excerpt. */
  spanFrames?: number;
  /** Whether the loss is a mean over frames, and not over clips. */
  meanOverFrames?: true;
  /** For a head that takes an excerpt's samples beside its frames. */
  waveOf?(excerpt: Excerpt): Promise<Float32Array<ArrayBuffer>>;
  /** Of the frames from `start`, which is 0 without `spanFrames`. */
  target(excerpt: Excerpt, frames: number, start: number): Target | Promise<Target>;
  /** Set where training draws each class equally often. */
  classOf?(excerpt: Excerpt): string;
  /** For batches of like length. */
  targetLength?(excerpt: Excerpt): number;
  /** `isFinal` for the chosen head on the scored clips, which is worth slower decoding. */
  read(output: Frames, isFinal: boolean, excerpt: Excerpt): Reading | Promise<Reading>;
  devMeasure: Measure;
  devScore(dev: Reading[]): number;
  conclude(dev: Reading[], test: Reading[]): Conclusion;
  /** For outputs that are too large to keep for every head. It runs once, when the result's head is known. */
  deliver?: Deliver;
}
