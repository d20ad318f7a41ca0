import type { Random } from '../base/random.ts';
import type { InitialValue } from '../tensor/autograd/adam.ts';
import type { Tape } from '../tensor/autograd/tape.ts';
import type { Clips } from '../tensor/core/clips.ts';
import type { Tensor } from '../tensor/core/tensor.ts';
import type { Frames } from '../tensor/frames.ts';

/** What the trained layers of an upstream take for one clip, and how many of each piece's output frames count. */
export interface Feed {
  pieces: Frames[];
  kept: number[];
}

/** One clip's hidden states, rounded to 16 bits: a value is its integer times its frame and layer's scale. */
export interface RoundedStates {
  frames: number;
  /** [frames, layers, width rounded up to a multiple of 8], padded with zeros. */
  integers: Int16Array<ArrayBuffer>;
  /** [frames, layers]. */
  scales: Float32Array<ArrayBuffer>;
  /** Where the upstream trains too. The layers above are then only its frozen ones. */
  feed?: Feed;
}

/** The same in a core's memory, where it can stay for many steps. Two integers share each 32-bit value. */
export interface ResidentStates {
  frames: number;
  integers: Tensor;
  scales: Tensor;
  feed?: Feed;
  /** During a pass: the trained layers, and the row in them of each of this clip's frames. */
  upper?: { layers: Tensor[]; rows: number[] };
}

/** Some frames of a resident clip. */
export interface Span {
  states: ResidentStates;
  start: number;
  frames: number;
  /** Of the audio, where the span is a whole clip. */
  samples?: number;
  /** For a head that takes the audio too. */
  wave?: Float32Array<ArrayBuffer>;
  /** For a head that listens for one speaker. */
  enrolment?: Span;
}

export const wholeSpan = (states: ResidentStates): Span => ({ states, start: 0, frames: states.frames });

export interface FrameHeadShape {
  /** Of the states that it is given. With one layer there is nothing to weigh. */
  layers: number;
  featureWidth: number;
  /** The head's own width: the protocol's, or less. */
  width: number;
  /** Tokens, speakers or activity tracks. */
  outputs: number;
}

/** The layers of an upstream that train with a head. Their weights join its parameters. */
export interface UpperLayers {
  initial(random: Random): Record<string, InitialValue>;
  run(pass: { tape: Tape; random?: Random }, parameters: Record<string, Tensor>, pieces: Frames[]): Clips[];
}

export interface FrameHeadSetup extends FrameHeadShape {
  rate: number;
  /** For the initial values. */
  random: Random;
  /** Those that take the place of drawn ones, by name. */
  given?: Record<string, Float32Array>;
  upper?: UpperLayers;
}

export interface FrameHeadCost {
  /** Of training: the forward pass and the backward one. Inference takes a third. */
  macsPerFrame: number;
  /** What `accumulate` holds at its peak for each frame of its batch. */
  bytesPerFrame: number;
  /** Each takes 16 bytes for good, and at most 8 more during `accumulate`. */
  parameters: number;
}

/** A head that trains on frames, with its layer weights and its optimiser. It runs on any back end. */
export interface FrameHead<Target> {
  /** All that training needs in order to carry on, and the leading part of it that holds the parameters. */
  readonly state: Tensor;
  readonly values: Tensor;
  readonly parameters: Readonly<Record<string, Tensor>>;
  /** Adds `share` times the batch's loss to `loss`, and its gradient to those since the last update. */
  accumulate(
    batch: readonly Span[],
    targets: readonly Target[],
    share: number,
    random: Random,
    loss: Tensor,
  ): void;
  /** Clips the gradient, takes one step and starts a new gradient. */
  update(rateFactor?: number): void;
  /**
   * With no dropout or augmentation: log-probabilities of tokens, activity probabilities, or one embedding.
   * A head that takes long awaits `between` now and then, so that it can be cancelled.
   */
  infer(batch: readonly Span[], isFinal?: boolean, between?: () => Promise<void>): Promise<Frames[]>;
  layerWeights(): Promise<number[]>;
}
