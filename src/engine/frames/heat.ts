/** Heads that train side by side on one core, so that each batch's frames are fetched once. */
import type { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { wholeSpan, type FrameHead, type FrameHeadSetup, type Span } from '../../heads/frame-head.ts';
import { layerLogitsKeeping } from '../../heads/parts.ts';
import { Scope, type Core } from '../../tensor/core/core.ts';
import { combine } from '../../tensor/core/pointwise.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import { lengthOf, withEnrolments, type Excerpt } from '../features/excerpt.ts';
import { Candidate, nextMovers } from '../training/candidate.ts';
import { dropLosers } from '../training/dropping.ts';
import type { Batches, Piece } from './batches.ts';
import type { Resident } from './resident.ts';
import { rateFactor } from '../../tasks/schedule.ts';

/** A learning rate of the sweep, or with `layer` a probe. */
export interface Entry {
  rate: number;
  steps: number;
  layer?: number;
}

export interface Entrant extends Entry {
  head: FrameHead<unknown>;
  candidate: Candidate;
  /** Apart from the candidate's sum, so that a step that is cut short leaves no trace. */
  stepLoss: Tensor;
}

export class Heat {
  readonly entrants: Entrant[];
  private readonly scope: Scope;

  constructor(
    private readonly core: Core,
    private readonly resident: Resident,
    private readonly batches: Batches,
    entries: Entry[],
    given?: FrameHeadSetup['given'],
  ) {
    const { objective, training, shape } = batches;
    this.scope = new Scope(core);
    this.entrants = core.within(this.scope, () =>
      entries.map((entry) => {
        const { rate, steps, layer } = entry;
        const random = new Random('head', training.seed);
        const head = objective.makeHead(core, { ...shape, rate, random, given });
        for (const [name, logits] of Object.entries(head.parameters)) {
          // A speaker encoder has weighted sums of its own.
          if (layer !== undefined && /layerLogits$/i.test(name))
            logits.write(layerLogitsKeeping(shape.layers, (other) => other === layer)).needsGrad = false;
        }
        return {
          ...entry,
          head,
          candidate: new Candidate(head, rate, training.schedule, objective.devMeasure, steps),
          stepLoss: core.zeros(1, 1),
        };
      }),
    );
  }

  get sweep(): Entrant[] {
    return this.entrants.filter(({ layer }) => layer === undefined);
  }

  dispose(): void {
    this.scope.dispose();
  }

  /** One step of the heads that are furthest behind, and their evaluation if it is due. */
  async round(stage: Stage): Promise<void> {
    const { objective } = this.batches;
    const { movers, from, until } = nextMovers(this.entrants);
    if (until > from) await this.step(movers, from, stage);
    const due = movers.filter(({ candidate }) => candidate.isDue);
    if (due.length === 0) return;
    for (const [index, readings] of (await this.read(due, objective.dev, stage)).entries()) {
      await due[index].candidate.evaluated({ value: objective.devScore(readings) });
    }
    dropLosers(
      this.sweep.map(({ candidate }) => candidate),
      this.batches.training.schedule,
      objective.devMeasure,
    );
  }

  async step(movers: Entrant[], step: number, stage: Stage): Promise<void> {
    const { objective } = this.batches;
    for (const piece of this.batches.at(step)) {
      const spans = await this.spansOf(piece, stage);
      const targets = await Promise.all(
        piece.excerpts.map((excerpt, index) =>
          objective.target(excerpt, spans[index].frames, spans[index].start),
        ),
      );
      for (const { head, stepLoss } of movers) {
        head.accumulate(spans, targets, piece.share, new Random('augment', piece.seed), stepLoss);
        await this.core.finished();
        await stage.skip(0);
      }
    }
    for (const { head, candidate, stepLoss } of movers) {
      head.update(rateFactor(this.batches.training.schedule, step));
      combine(candidate.lossSum, 'add', candidate.lossSum, stepLoss);
      stepLoss.write(new Float32Array(1));
      candidate.history.step++;
    }
  }

  /** Each entrant's reading of each excerpt. */
  async read(
    entrants: Entrant[],
    excerpts: Excerpt[],
    stage: Stage,
    final?: Entrant,
    read = this.batches.objective.read.bind(this.batches.objective),
  ): Promise<unknown[][]> {
    const readings = entrants.map((): unknown[] => []);
    for (const piece of this.batches.cut(excerpts)) {
      const spans = await this.wholeSpans(piece, stage);
      for (const [index, entrant] of entrants.entries()) {
        const isFinal = entrant === final;
        for (const [clip, output] of (
          await entrant.head.infer(spans, isFinal, () => stage.skip(0))
        ).entries()) {
          readings[index].push(await read(output, isFinal, piece[clip]));
          await stage.skip(0);
        }
      }
    }
    return readings;
  }

  private async spansOf({ excerpts, seed }: Piece, stage: Stage): Promise<Span[]> {
    const random = new Random('span', seed);
    return (await this.wholeSpans(excerpts, stage)).map((whole) => {
      const frames = Math.min(whole.frames, this.batches.objective.spanFrames ?? Infinity);
      const samples = frames < whole.frames ? undefined : whole.samples;
      return { ...whole, start: random.below(whole.frames - frames + 1), frames, samples };
    });
  }

  private async wholeSpans(excerpts: Excerpt[], stage: Stage): Promise<Span[]> {
    const { objective, samplesOf } = this.batches;
    const inputs = withEnrolments(excerpts);
    const held = await this.resident.hold(inputs, stage);
    const spanOf = (input: Excerpt) => wholeSpan(held[inputs.indexOf(input)]);
    const waves = await Promise.all(excerpts.map(async (excerpt) => objective.waveOf?.(excerpt)));
    return excerpts.map((excerpt, index) => ({
      ...spanOf(excerpt),
      samples: lengthOf(excerpt, samplesOf),
      wave: waves[index],
      enrolment: excerpt.enrolment && spanOf(excerpt.enrolment),
    }));
  }
}
