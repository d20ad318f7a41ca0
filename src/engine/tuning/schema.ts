/** A recipe's `tuning`: how the upstream trains along with the head. */
import { z } from 'zod';

export const TUNING_METHODS = ['lora', 'adapters', 'partial', 'full', 'random'] as const;
export const LORA_TARGETS = ['attention', 'feed-forward', 'all'] as const;

/** The upstream's learning rate. The head's are the recipe's own `lr`. */
const rate = (usual: number) => z.number().positive().max(1).default(usual);
const size = (most: number) => z.int().min(1).max(most);
const layer = z.int().min(0).max(1000);
/** The first and the last that train, counted as a model lists them: 0 is the front end, and 1 the first block. */
const layers = z
  .tuple([layer, layer], { error: 'must be the first and the last layer, such as 9 and 12.' })
  .refine(([first, last]) => first <= last, 'must not end before it begins.');

export const tuningSchema = z.discriminatedUnion(
  'method',
  [
    z.strictObject({
      method: z.literal('lora'),
      lr: rate(1e-3),
      layers: layers.optional(),
      targets: z.enum(LORA_TARGETS).default('attention'),
      rank: size(1024).default(16),
      /** The update is scaled by alpha / rank. By default that is 1. */
      alpha: z.number().positive().max(10_000).optional(),
      dropout: z.number().min(0).max(0.9).default(0),
    }),
    z.strictObject({
      method: z.literal('adapters'),
      lr: rate(1e-3),
      layers: layers.optional(),
      bottleneck: size(4096).default(64),
    }),
    z.strictObject({ method: z.literal('partial'), lr: rate(1e-4), layers }),
    z.strictObject({ method: z.literal('full'), lr: rate(5e-5) }),
    /** Everything trains, from random weights. The sizes take the place of the config's. */
    z.strictObject({
      method: z.literal('random'),
      lr: rate(3e-4),
      depth: size(96).optional(),
      width: size(4096).optional(),
      heads: size(64).optional(),
      innerWidth: size(16_384).optional(),
      convWidth: size(2048).optional(),
    }),
  ],
  {
    error: ({ code }) =>
      code === 'invalid_union' ? `must be one of ${TUNING_METHODS.join(', ')}.` : undefined,
  },
);

export type Tuning = z.output<typeof tuningSchema>;
export type TuningMethod = Tuning['method'];
