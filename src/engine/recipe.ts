import { z } from 'zod';
import { InputError } from '../base/errors.ts';
import { PRESETS } from '../tasks/schedule.ts';
import { knownTask } from '../tasks/registry.ts';
import { RecipeFaults, shapeFaults } from './recipes/faults.ts';
import { resolveOptions } from './recipes/options.ts';
import { tuningSchema } from './tuning/schema.ts';

export const RUNTIMES = ['auto', 'wasm', 'webgpu', 'onnx'] as const;
export const TRAINING_DEVICES = ['auto', 'wasm', 'webgpu'] as const;

const FORMAT_VERSION = 1;

/** As the user named it. The engine is handed it already open. */
const named = z.string().min(1);
const optionValue = z.union([z.string(), z.number()], { error: 'must be text.' }).transform(String);

export const recipeSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION).default(FORMAT_VERSION),
  upstream: named.describe('fbank, mfcc, a checkpoint, a well-known name or a Hugging Face id.'),
  data: named.describe('A corpus, a folder with a folder for each class, or a table.'),
  task: z.string().toLowerCase(),
  label: z.string().optional().describe('The column to predict, where the task does not fix it.'),
  options: z.record(z.string(), optionValue).optional().describe('The task’s own choices.'),
  tuning: tuningSchema
    .optional()
    .describe('Trains the upstream too, or its architecture from random weights.'),
  preset: z.enum(PRESETS).default('quick').describe('A schedule scaled to the data, or the published one.'),
  lr: z
    .array(z.number().positive().max(10))
    .min(1)
    .max(16)
    .optional()
    .describe('The head’s learning rates to sweep, in place of the preset’s.'),
  steps: z
    .int()
    .min(1)
    .max(10_000_000)
    .optional()
    .describe('Fixes the steps of every learning rate and layer probe, and turns early stopping off.'),
  width: z.int().min(1).max(4096).optional().describe('The head’s width.'),
  seed: z.int().min(0).default(1337).describe('For the split and for training.'),
  runtime: z.enum(RUNTIMES).default('auto').describe('What runs the upstream.'),
  shares: z
    .array(z.number().positive().max(1))
    .min(1)
    .max(16)
    .default([1])
    .describe('Shares of the training clips. The largest gives the result, and all make a curve.'),
  skipBadClips: z
    .boolean()
    .default(false)
    .describe('Leave out, and list, clips that cannot be used, instead of stopping.'),
  trainOn: z
    .enum(TRAINING_DEVICES)
    .optional()
    .describe('Where heads that take frames train. Unless given, where the runtime says.'),
  budgetGb: z
    .number()
    .min(0)
    .optional()
    .describe('How much of the store the frames may take. No score depends on it.'),
  probeLayers: z
    .boolean()
    .optional()
    .describe('Whether each layer is also scored alone. By default, only linear heads do so.'),
  lexicon: z.array(named).min(1).optional().describe('Files of pronunciations, in place of CMUdict.'),
  languageModel: named.optional().describe('An ARPA file to decode with.'),
  noise: named.optional().describe('A folder of noise for the mixtures that are made.'),
  textEncoder: named.optional().describe('A sentence encoder, by folder or Hugging Face id.'),
  normalize: z
    .boolean()
    .optional()
    .describe('Whether waveforms are scaled to zero mean and unit variance, whatever the checkpoint says.'),
  layerOutputs: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('The tensors of an ONNX file to use as layers.'),
});

/** Everything that the user chose for one evaluation. */
export type Recipe = z.output<typeof recipeSchema>;
export type RecipeInput = z.input<typeof recipeSchema>;

export function refuseNewer(input: unknown): void {
  const newer = z.object({ formatVersion: z.int().gt(FORMAT_VERSION) }).safeParse(input).data;
  if (newer)
    throw new InputError(
      `This recipe has format ${newer.formatVersion}, from a newer release. Update SUPERB Workbench to run it.`,
    );
}

/** Checks the fields and fills in defaults. */
export function parseRecipe(input: unknown): Recipe {
  refuseNewer(input);
  const { data } = recipeSchema.safeParse(input);
  if (!data) throw new RecipeFaults(shapeFaults(recipeSchema, input));
  const task = knownTask(data.task);
  const { options, faults = [] } = task ? resolveOptions(task, data.options) : {};
  if (faults.length > 0) throw new RecipeFaults(faults);
  return options || data.options ? { ...data, options } : data;
}
