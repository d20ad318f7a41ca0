import { defined } from '../base/collections.ts';
import type { InputError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { listSome } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { openWithAdapter } from './adapters.ts';
import type { Model, Source } from './architecture.ts';
import { assemble, graphOf } from './assemble.ts';
import { openBaseline, type BaselineName } from './baselines.ts';
import { bareConfig } from './checkpoints/bare-config.ts';
import type { TensorCheckpoint } from './checkpoints/checkpoint.ts';
import { fairseqConfig } from './configs/fairseq.ts';
import { allFinite, identifyArchitecture, identifyGraph } from './hash.ts';
import { randomCheckpoint } from './random.ts';
import { ARCHITECTURES } from './registry.ts';
import { documentSettings } from './settings.ts';
import { NeedsAnswer, type OpenOptions, type Upstream } from './upstream.ts';
import { Weights } from './weights.ts';

export { BASELINES, type BaselineName } from './baselines.ts';

const NOT_A_WAVEFORM_NOTE =
  'Your choice to normalise the waveform was not applied: this model takes spectral features.';

const NOT_ONNX_NOTE =
  'Your choice of tensors as layers was not applied: it is for ONNX files, and this model’s own layers are all used.';

function recognise(source: Source): Model {
  for (const architecture of ARCHITECTURES) {
    const model = architecture(source);
    if (model) return model;
  }
  const { checkpoint, weights } = source;
  const stated =
    documentSettings(checkpoint, 'config.json')?.raw('model_type') ?? fairseqConfig(source)?.family;
  const clue = stated
    ? JSON.stringify(stated)
    : `tensors: ${listSome([...checkpoint.tensors.keys()], 3) || 'none'}`;
  throw weights.fault(
    `this is not an architecture that is known here (${clue}). Export the model to ONNX and open that file: any architecture works that way.`,
  );
}

async function nonFiniteFault({ checkpoint, weights }: Source): Promise<InputError> {
  for (const name of weights.inventory().used) {
    if (!allFinite(await defined(checkpoint.tensors.get(name)).load()))
      return weights.fault(`the tensor ${name} holds NaN or infinity, as after training has diverged`);
  }
  return weights.fault('one of its normalisations divides by zero or has a negative variance');
}

/** Understands a checkpoint that is already open. */
export async function upstreamOf(
  given: TensorCheckpoint,
  { normalize = given.adapted?.normalize, tuning, layerOutputs }: OpenOptions = {},
  job: Job = {},
): Promise<Upstream> {
  const options = { normalize, tuning };
  const isRandom = tuning?.method === 'random';
  if (given.tensors.size === 0 && !isRandom)
    throw new NeedsAnswer(
      `${given.name}: no weights were found (safetensors, PyTorch or ONNX), only ${given.path}.`,
      {
        kind: 'weights',
      },
    );
  const sourceOf = (checkpoint: TensorCheckpoint) => ({
    checkpoint,
    weights: new Weights(checkpoint),
    options,
  });
  const checkpoint = isRandom
    ? randomCheckpoint(given, tuning, (blank) => recognise(sourceOf(blank)))
    : given;
  const source = sourceOf(checkpoint);
  const model = recognise(source);
  // An architecture's notes are about how its weights were trained.
  model.notes = [
    ...(isRandom ? [] : (model.notes ?? [])),
    ...(checkpoint.adapted?.notes ?? []),
    ...(normalize && model.frontEnd.width > 1 ? [NOT_A_WAVEFORM_NOTE] : []),
    ...(layerOutputs ? [NOT_ONNX_NOTE] : []),
  ];
  const { used, ignored, parameters } = source.weights.inventory();
  const origin = {
    name: checkpoint.name,
    container: checkpoint.container,
    parameters,
    tensors: { used, ignored },
  };
  const upstream = await assemble(model, origin, async () => {
    if (isRandom) return identifyArchitecture(graphOf(model));
    const identity = await identifyGraph(graphOf(model), job);
    if (identity === undefined) throw await nonFiniteFault(source);
    return identity;
  });
  return { ...upstream, source: { given, checkpoint, options, inputFrames: model.frontEnd.inputFrames } };
}

/** Rejects with `NeedsAnswer` when the files leave something open, and with an InputError when they are faulty. */
export async function openUpstream(
  source: FileSet | BaselineName,
  options: OpenOptions = {},
  job: Job = {},
): Promise<Upstream> {
  if (typeof source === 'string') return openBaseline(source);
  const checkpoint = (await bareConfig(source)) ?? (await openWithAdapter(source, job));
  if (checkpoint.kind === 'tensors') return upstreamOf(checkpoint, options, job);
  const { openOnnxUpstream } = await import('./onnx/open.ts');
  return openOnnxUpstream(checkpoint, options, job);
}
