/** Trains every part of a run on mean features. */
import { defined, sum } from '../../base/collections.ts';
import { Stage, type Job } from '../../base/job.ts';
import type { UtteranceShape } from '../../heads/utterance.ts';
import type { StoredRecord, Tensors } from '../../store/record.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import type { ModelCard } from '../../upstreams/upstream.ts';
import type { SamplesOf } from '../features/excerpt.ts';
import type { Platform } from '../platform.ts';
import type { SweepRun } from '../result.ts';
import { bestOf } from '../training/candidate.ts';
import { once, trainToEnd } from '../training/resume.ts';
import type { Training } from '../training/setups.ts';
import { watched } from '../training/watch.ts';
import { examplesOf, type Examples } from './examples.ts';
import { FeatureTable, type MeanSource } from './feature-table.ts';
import { Lockstep } from './lockstep.ts';
import type { Answer, Question } from './question.ts';

interface PartOutcome {
  sweep: SweepRun[];
  /** The chosen head's, for the scored clips and for test. They are the same unless test has no labels. */
  scored: Answer[];
  predicted: number[][];
  layerWeights: number[];
  layerScores: number[];
}

export type ScoredPart = Training & PartOutcome & { examples: Examples; head: Tensors };

export interface PooledPart {
  training: Training;
  shape: UtteranceShape;
  examples: Examples;
}

export interface PooledRun {
  question: Question;
  parts: PooledPart[];
  hiddenTest: boolean;
  tableRows: number;
  /** Layers that the weighted sum leaves out. */
  muted?: readonly number[];
  /** A wait after each round, for people who want to watch. */
  pauseMs?: number;
}

interface PooledContext {
  id: string;
  platform: Pick<Platform, 'store' | 'threads' | 'openScratch'>;
  cache: MeanSource;
  job: Job;
}

export function pooledPart(
  training: Training,
  { layers, width }: ModelCard,
  question: Question,
  balanced: boolean,
  samplesOf: SamplesOf,
): PooledPart {
  return {
    training,
    shape: {
      layers: layers.length,
      featureWidth: width,
      projection: training.schedule.width,
      ...question.head,
    },
    examples: examplesOf(training, question, balanced, samplesOf),
  };
}

/** With the chosen head's parameters as its tensors. */
async function outcomeOf(
  lockstep: Lockstep,
  examples: Examples,
  { question, hiddenTest }: PooledRun,
  stage: Stage,
): Promise<StoredRecord<PartOutcome>> {
  const { sweep, probes, entrants } = lockstep;
  for (const { candidate } of entrants) candidate.returnToBest();
  const chosen = bestOf(sweep);
  const scored = (await lockstep.evaluate(entrants, hiddenTest ? examples.dev : examples.test, stage)).map(
    ({ answers }) => answers,
  );
  const scores = scored.map(question.score);
  const [test] = await lockstep.evaluate([chosen], examples.test, stage);
  const layerWeights = chosen.head.layerWeights();
  const about: PartOutcome = {
    sweep: sweep.map((entrant, index) => entrant.candidate.sweepRun(entrant === chosen, scores[index])),
    scored: scored[sweep.indexOf(chosen)],
    predicted: test.answers.map(({ predicted }) => predicted),
    layerWeights,
    layerScores:
      probes.length === 0 && layerWeights.length === 1
        ? [scores[sweep.indexOf(chosen)]]
        : scores.slice(sweep.length),
  };
  return { about, tensors: await chosen.candidate.parameters() };
}

export async function trainParts(
  run: PooledRun,
  { id, platform, cache, job }: PooledContext,
): Promise<ScoredPart[]> {
  const stage = new Stage(
    job,
    'Training heads',
    sum(run.parts.map(({ training }) => training.headSteps)),
    'steps',
  );
  const core = await Core.create(platform.threads);
  let table: FeatureTable | undefined;
  try {
    table = core.within(new Scope(core), () => new FeatureTable(core, cache, run.tableRows, platform));
    const trained = [];
    for (const [index, { training, shape, examples }] of run.parts.entries()) {
      const key = `${id}/${index}`;
      const train = async () => {
        const lockstep = new Lockstep(defined(table), examples, run.question, shape, training, run.muted);
        const record = await trainToEnd(
          platform.store,
          key,
          lockstep.entrants.map(({ candidate }) => candidate),
          stage,
          watched(lockstep.sweep, stage, async () => {
            await lockstep.round(stage);
            if (run.pauseMs) await new Promise((resolve) => setTimeout(resolve, run.pauseMs));
          }),
          () => outcomeOf(lockstep, examples, run, stage),
        );
        lockstep.dispose();
        return record;
      };
      const { about, tensors } = await once(platform.store, key, stage, training.headSteps, train);
      trained.push({ ...training, ...about, examples, head: tensors });
    }
    return trained;
  } finally {
    core.dispose();
    await table?.close();
  }
}
