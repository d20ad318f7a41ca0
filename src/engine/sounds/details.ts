/** What a task whose output is sound gives. A prediction's `predicted` names the files of its outputs. */
import { z } from 'zod';
import { storedSound } from '../stored-sound.ts';

const MOST_EXAMPLES = 12;
const MOST_SOUNDS = 8;

export const soundsDetails = z.object({
  kind: z.literal('sounds'),
  /** By metric id: a score for each of the predictions. */
  scores: z.record(z.string(), z.array(z.number())),
  /** By metric id: what the input scores when it is left as it is. */
  unprocessed: z.record(z.string(), z.number()),
  /** Whether intervals draw the predictions' speakers, and not clips. */
  bySpeaker: z.boolean(),
  /** The beginnings of a few test clips: the input, and each output beside its reference. */
  examples: z
    .array(
      z.object({
        id: z.string(),
        /** Where it stands among the test clips: "Median". */
        place: z.string(),
        sounds: z.array(z.object({ label: z.string(), sound: storedSound })).max(MOST_SOUNDS),
      }),
    )
    .max(MOST_EXAMPLES),
  /** The name of the file that gave PESQ, once one has. */
  pesqFrom: z.string().optional(),
});
export type SoundsDetails = z.infer<typeof soundsDetails>;
