/** Trains a sweep and its probes side by side, so that each batch is fetched once and each thread has a head. */
import { chunks, range } from '../../base/collections.ts';
import type { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { layerLogitsKeeping } from '../../heads/parts.ts';
import { initialValues, UtteranceHead, type UtteranceShape } from '../../heads/utterance.ts';
import { Scope, type Core, type Program } from '../../tensor/core/core.ts';
import { takeNext } from '../../tensor/core/rows.ts';
import type { Tensor } from '../../tensor/core/tensor.ts';
import { Candidate, nextMovers } from '../training/candidate.ts';
import type { Training } from '../training/setups.ts';
import type { Example, Examples } from './examples.ts';
import { ROWS_AT_ONCE, type FeatureTable } from './feature-table.ts';
import type { Answer, Question } from './question.ts';

/** A round is the steps between two looks at progress and cancelling. Its length changes no result. */
const ROUND_MS = 400;
const EVALUATION_ROWS = 1024;

export interface Entrant {
  head: UtteranceHead;
  candidate: Candidate;
  /** One training step, on the batch that the cursors point to. */
  program: Program;
  cursors: Tensor;
}

export class Lockstep {
  readonly sweep: Entrant[];
  readonly probes: Entrant[];
  private readonly core: Core;
  private readonly scope: Scope;
  /** The rows and the answers of a round's batches. */
  private readonly rows: Tensor;
  private readonly answers: Tensor;
  private readonly batchSize: number;
  private roundSteps = 1;

  constructor(
    private readonly table: FeatureTable,
    private readonly examples: Examples,
    private readonly question: Question,
    shape: UtteranceShape,
    { schedule, seed, probes }: Training,
    muted: readonly number[] = [],
  ) {
    const core = (this.core = table.tensor.core);
    const batchSize = (this.batchSize = schedule.batchSize);
    this.scope = new Scope(core);
    [this.rows, this.answers] = core.within(this.scope, () =>
      [1, shape.slotSizes.length].map((columns) => core.empty(ROWS_AT_ONCE, columns)),
    );
    const values = initialValues(shape, new Random('head', seed));
    values.layerLogits.values = layerLogitsKeeping(shape.layers, (layer) => !muted.includes(layer));
    const enter = (rate: number, layer?: number) =>
      core.within(this.scope, (): Entrant => {
        const head = new UtteranceHead(core, shape, values, rate, layer);
        const candidate = new Candidate(head.optimiser, rate, schedule, question.measure);
        const cursors = core.zeros(1, 2);
        const program = core.record(() => {
          const rows = takeNext(this.rows, cursors.view(0, 1, 1), batchSize);
          const answers = takeNext(this.answers, cursors.view(1, 1, 1), batchSize * this.answers.columns);
          head.train(table.tensor, rows, answers, candidate.lossSum);
        });
        return { head, candidate, program, cursors };
      });
    this.sweep = schedule.rates.map((rate) => enter(rate));
    this.probes = range(probes).map((layer) => enter(schedule.probe?.rate ?? 0, layer));
  }

  get entrants(): Entrant[] {
    return [...this.sweep, ...this.probes];
  }

  dispose(): void {
    this.scope.dispose();
  }

  async round(stage: Stage): Promise<void> {
    const { movers, from, until } = nextMovers(this.entrants);
    const count = Math.min(this.roundSteps, until - from);
    if (count > 0) await this.move(movers, from, count, stage);
    const due = movers.filter(({ candidate }) => candidate.isDue);
    if (due.length === 0) return;
    for (const [index, { answers, loss }] of (await this.evaluate(due, this.examples.dev, stage)).entries()) {
      await due[index].candidate.evaluated({ value: this.question.score(answers), loss });
    }
  }

  async evaluate(
    entrants: Entrant[],
    examples: Example[],
    stage: Stage,
  ): Promise<{ answers: Answer[]; loss: number }[]> {
    const { core, table } = this;
    const evaluations = entrants.map(() => ({ answers: [] as Answer[], loss: 0 }));
    for (const block of chunks(examples, EVALUATION_ROWS)) {
      const rows = await table.hold(
        block.map(({ excerpt }) => excerpt),
        stage,
      );
      core.tidy(() => {
        const [picks, answers] = [core.from(rows), core.from(this.answersOf(block))];
        entrants.forEach(({ head }, index) => {
          const { classes, values, loss } = head.predict(table.tensor, picks, answers);
          const predictedAt = (row: number) => (values ? [values[row]] : classes.map((slot) => slot[row]));
          evaluations[index].answers.push(
            ...block.map(({ expected, weight, set }, row) => ({
              expected,
              weight,
              set,
              predicted: predictedAt(row),
            })),
          );
          evaluations[index].loss += (loss * block.length) / examples.length;
        });
      });
      await stage.skip(0);
    }
    return evaluations;
  }

  private async move(movers: Entrant[], from: number, count: number, stage: Stage): Promise<void> {
    const start = performance.now();
    const batches = range(count).flatMap((offset) => this.examples.batchAt(from + offset));
    this.rows.write(
      await this.table.hold(
        batches.map(({ excerpt }) => excerpt),
        stage,
      ),
    );
    this.answers.write(this.answersOf(batches));
    this.core.replay(
      movers.map(({ program }) => program),
      count,
    );
    for (const { candidate, cursors } of movers) {
      candidate.history.step += count;
      cursors.write(new Int32Array(2));
    }
    const affordable = Math.floor((count * ROUND_MS) / (performance.now() - start));
    this.roundSteps = Math.max(1, Math.min(affordable, Math.floor(ROWS_AT_ONCE / this.batchSize)));
  }

  private answersOf(examples: Example[]): Float32Array | Int32Array {
    const answers = examples.flatMap(({ expected }) => expected);
    return this.question.head.regress ? Float32Array.from(answers) : Int32Array.from(answers);
  }
}
