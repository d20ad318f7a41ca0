/** Trains every part of a run on frames, in as few heats as memory allows. */
import { chunks, range, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatBytes } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import type { StoredRecord, Tensors } from '../../store/record.ts';
import type { Core } from '../../tensor/core/core.ts';
import { DeviceLost, GpuFull } from '../../tensor/webgpu/host.ts';
import type { Context } from '../method.ts';
import type { SweepRun } from '../result.ts';
import { beats, bestOf, type DevScore } from '../training/candidate.ts';
import { once, trainToEnd } from '../training/resume.ts';
import { watched } from '../training/watch.ts';
import { PIECE_BYTES, type Batches } from './batches.ts';
import { delivered } from './deliver.ts';
import { createCore, type DeviceChoice } from './device.ts';
import { Heat, type Entry } from './heat.ts';
import type { Conclusion } from './objective.ts';
import { Resident } from './resident.ts';

const HEAT_BYTES = 1.2e9;
const MAX_HEAD_BYTES = 2e9;
export const RESIDENT_BYTES = 1.6e9;
const LOSSES_ENDURED = 3;
const OUTPUT = 'output.';

interface HeatOutcome {
  sweep: SweepRun[];
  layerScores: number[];
  /** The best of its sweep, if it has one. The record's tensors are that head's parameters and outputs. */
  winner?: { best: Required<DevScore>; layerWeights: number[]; conclusion: Omit<Conclusion, 'outputs'> };
}

export interface PartOutcome extends Omit<HeatOutcome, 'winner'>, Omit<Conclusion, 'outputs'> {
  layerWeights: number[];
  parameters: Tensors;
  outputs: Tensors;
}

/** Of one head's values, gradients and moments; refused when that is too much. */
export function headBytes({ objective, shape }: Batches): number {
  const bytes = 16 * objective.headCost(shape).parameters;
  if (bytes <= MAX_HEAD_BYTES) return bytes;
  throw new InputError(
    `width: a head of width ${shape.width} would need ${formatBytes(bytes)} of memory, and the limit is ${formatBytes(MAX_HEAD_BYTES)}. Use a smaller width.`,
  );
}

export function heatsOf(batches: Batches): Entry[][] {
  const { schedule, probes } = batches.training;
  const { rates, steps, probe } = schedule;
  const entries = [
    ...rates.map((rate) => ({ rate, steps })),
    ...range(probes).flatMap((layer) => (probe ? { ...probe, layer } : [])),
  ];
  const together = Math.floor(HEAT_BYTES / headBytes(batches));
  // Heads that train the upstream share little work, and each may need all the memory.
  return chunks(entries, batches.objective.upstream ? 1 : Math.max(1, together));
}

async function outcomeOf(
  heat: Heat,
  { objective }: Batches,
  stage: Stage,
): Promise<StoredRecord<HeatOutcome>> {
  const { sweep } = heat;
  const winner = sweep.length > 0 ? bestOf(sweep) : undefined;
  const finalists = heat.entrants.filter(
    (entrant) => entrant === winner || !entrant.candidate.history.dropped,
  );
  for (const { candidate } of finalists) candidate.returnToBest();
  const dev = await heat.read(finalists, objective.dev, stage, winner);
  const test =
    objective.test === objective.dev ? dev : await heat.read(finalists, objective.test, stage, winner);
  const conclusions = new Map(
    finalists.map((entrant, index) => [entrant, objective.conclude(dev[index], test[index])]),
  );
  const headline = (entrant: (typeof sweep)[number]) =>
    Object.values(conclusions.get(entrant)?.metrics ?? {}).at(0)?.value;
  const about = {
    sweep: sweep.map((entrant) => entrant.candidate.sweepRun(entrant === winner, headline(entrant))),
    layerScores: heat.entrants.flatMap((entrant) =>
      entrant.layer === undefined ? [] : (headline(entrant) ?? NaN),
    ),
  };
  const won = winner && conclusions.get(winner);
  if (!won) return { about, tensors: {} };
  const { outputs = {}, ...conclusion } = won;
  return {
    about: {
      ...about,
      winner: { best: winner.candidate.best, layerWeights: await winner.head.layerWeights(), conclusion },
    },
    tensors: {
      ...(await winner.candidate.parameters()),
      ...Object.fromEntries(Object.entries(outputs).map(([name, value]) => [OUTPUT + name, value])),
    },
  };
}

async function trainPart(
  core: Core,
  resident: Resident,
  batches: Batches,
  key: string,
  { platform, measured }: Context<RoundedStates>,
  stage: Stage,
): Promise<PartOutcome> {
  const { objective, training } = batches;
  const outcomes: HeatOutcome[] = [];
  let best: StoredRecord<HeatOutcome> | undefined;
  for (const [index, entries] of heatsOf(batches).entries()) {
    const outcome = await once(
      platform.store,
      `${key}-${index}`,
      stage,
      sum(entries.map(({ steps }) => steps)),
      async () => {
        const heat = new Heat(core, resident, batches, entries, measured);
        const record = await trainToEnd(
          platform.store,
          `${key}-${index}`,
          heat.entrants.map(({ candidate }) => candidate),
          stage,
          watched(heat.sweep, stage, () => heat.round(stage)),
          () => outcomeOf(heat, batches, stage),
        );
        heat.dispose();
        return record;
      },
    );
    outcomes.push(outcome.about);
    const { winner } = outcome.about;
    if (
      winner &&
      beats(winner.best, best?.about.winner?.best, objective.devMeasure, training.schedule.breakTiesByLoss)
    )
      best = outcome;
  }
  if (!best?.about.winner) throw new Error('A sweep has no learning rate.');
  const { about, tensors } = best;
  const named = (isOutput: boolean) =>
    Object.entries(tensors).filter(([name]) => name.startsWith(OUTPUT) === isOutput);
  return {
    ...best.about.winner.conclusion,
    layerWeights: best.about.winner.layerWeights,
    sweep: outcomes.flatMap((outcome) =>
      outcome.sweep.map((run) => ({ ...run, chosen: run.chosen && outcome === about })),
    ),
    layerScores: outcomes.flatMap(({ layerScores }) => layerScores),
    parameters: Object.fromEntries(named(false)),
    outputs: Object.fromEntries(named(true).map(([name, value]) => [name.slice(OUTPUT.length), value])),
  };
}

/**
 * A GPU that is lost is asked for again, and training carries on from its last saved state. If one that `auto` chose
 * turns out too small, the CPU carries on, and `choice` is changed to say so.
 */
export async function trainParts(
  parts: Batches[],
  choice: DeviceChoice,
  context: Context<RoundedStates>,
): Promise<PartOutcome[]> {
  const { id, platform, cache, job } = context;
  const { upstream } = parts[0].objective;
  for (let losses = 0; ; losses++) {
    const stage = new Stage(
      job,
      upstream ? 'Training the upstream and the head' : 'Training heads',
      sum(parts.map(({ training }) => training.headSteps)),
      'steps',
    );
    const core = await createCore(platform, choice);
    try {
      await stage.without(async () => upstream?.load(core, job));
      const spare = core.capacityBytes - 2 * PIECE_BYTES - headBytes(parts[parts.length - 1]);
      const resident = new Resident(
        core,
        cache,
        upstream ? 0 : Math.min(RESIDENT_BYTES, spare, (platform.memoryBytes ?? Infinity) / 4),
      );
      const outcomes = [];
      for (const [index, batches] of parts.entries())
        outcomes.push(await trainPart(core, resident, batches, `${id}/${index}`, context, stage));
      const last = parts.length - 1;
      return outcomes.with(last, await delivered(core, resident, parts[last], outcomes[last], context));
    } catch (error) {
      if (error instanceof GpuFull && choice.device === 'webgpu' && !choice.asked)
        Object.assign(choice, { device: 'wasm', reason: 'wasm, as the GPU ran out of memory.' });
      else if (!(error instanceof DeviceLost)) throw error;
      else if (losses === LOSSES_ENDURED)
        throw new InputError(
          `The GPU failed ${losses + 1} times (${error.message}). Finished work is kept: run again, or train on wasm.`,
        );
    } finally {
      core.dispose();
    }
  }
}
