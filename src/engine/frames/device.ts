/** Where heads on frames train: `auto` takes a GPU that agrees with the CPU and is faster. */
import { z } from 'zod';
import { InputError, messageOf } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage } from '../../base/job.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import { Core } from '../../tensor/core/core.ts';
import { ifRoom } from '../if-room.ts';
import type { Context } from '../method.ts';
import type { Platform } from '../platform.ts';
import type { Recipe } from '../recipe.ts';
import type { Batches } from './batches.ts';
import { Heat } from './heat.ts';
import { Resident } from './resident.ts';

const Choice = z.object({ device: z.enum(['wasm', 'webgpu']), reason: z.string() });
export type DeviceChoice = z.infer<typeof Choice> & { asked?: boolean };

/** The first step compiles and fetches frames, and the second may still run cold, so the quickest counts. */
const TRIAL_STEPS = 3;
const TRIAL_RATE = 1e-4;
/** On the trial's summed loss, as a share of it. */
const TOLERANCE = 1e-3;

export function createCore(platform: Platform, { device }: Pick<DeviceChoice, 'device'>): Promise<Core> {
  return device === 'wasm' ? Core.create(platform.threads) : Core.createOnGpu(platform.gpu);
}

/** Repeats the first step. */
async function trial(
  device: DeviceChoice['device'],
  batches: Batches,
  { platform, cache, job, measured }: Context<RoundedStates>,
) {
  const stage = new Stage(job, `Trying the head on ${device}`, TRIAL_STEPS, 'steps');
  const core = await createCore(platform, { device });
  try {
    await batches.objective.upstream?.load(core, job);
    const resident = new Resident(core, cache, core.capacityBytes / 3);
    const heat = new Heat(core, resident, batches, [{ rate: TRIAL_RATE, steps: TRIAL_STEPS }], measured);
    let seconds = Infinity;
    for (let step = 0; step < TRIAL_STEPS; step++) {
      const start = performance.now();
      await heat.step(heat.entrants, 0, stage);
      await core.finished();
      seconds = Math.min(seconds, (performance.now() - start) / 1000);
      await stage.advance();
    }
    const [loss] = await heat.entrants[0].candidate.lossSum.fetch();
    return { loss, seconds };
  } finally {
    core.dispose();
  }
}

async function compare(batches: Batches, context: Context<RoundedStates>): Promise<DeviceChoice> {
  const cpu = await trial('wasm', batches, context);
  try {
    const gpu = await trial('webgpu', batches, context);
    if (!(Math.abs(gpu.loss - cpu.loss) <= TOLERANCE * cpu.loss))
      return { device: 'wasm', reason: 'wasm, as webgpu disagreed with it.' };
    const device = gpu.seconds < cpu.seconds ? 'webgpu' : 'wasm';
    return {
      device,
      reason: `${device}: a step took ${cpu.seconds.toFixed(3)} s on wasm and ${gpu.seconds.toFixed(3)} s on webgpu, and they agreed.`,
    };
  } catch (error) {
    context.job.signal?.throwIfAborted();
    return { device: 'wasm', reason: `wasm, as webgpu failed (${messageOf(error)}).` };
  }
}

/** What the recipe asks for, and the GPU if it may be used. Refuses a GPU that is not there. */
export async function wantedDevice({ trainOn, runtime }: Recipe, platform: Platform) {
  const wanted = trainOn ?? (runtime === 'onnx' ? 'auto' : runtime);
  const gpu = wanted === 'wasm' ? undefined : await platform.gpu.find();
  if (wanted === 'webgpu' && !gpu)
    throw new InputError(
      `${trainOn ? 'trainOn' : 'runtime'}: there is no WebGPU device to train on. Train on wasm instead.`,
    );
  return { wanted, gpu };
}

export async function chooseDevice(
  recipe: Recipe,
  batches: Batches,
  context: Context<RoundedStates>,
): Promise<DeviceChoice> {
  const { platform } = context;
  const { wanted, gpu } = await wantedDevice(recipe, platform);
  if (wanted !== 'auto') return { device: wanted, reason: `${wanted} was asked for.`, asked: true };
  if (!gpu || gpu.software) return { device: 'wasm', reason: 'wasm, as there is no GPU.' };

  const key = `training/${await sha256(JSON.stringify([platform.deviceName, gpu.name, recipe.task, recipe.tuning, batches.shape, batches.training.schedule.batchSize]))}`;
  const remembered = Choice.safeParse(decodeJson((await platform.store.get('settings', [key]))[0])).data;
  if (remembered) return remembered;
  const choice = await compare(batches, context);
  await ifRoom(platform.store.put('settings', [[key, encodeJson(choice)]]));
  return choice;
}
