/** The names under which a recipe may state its task's head and loss. */
import type { Task, TaskKind } from '../../tasks/task.ts';

export const HEADS = [
  'linear',
  'lstm',
  'blstm',
  'x-vector',
  'transformer',
  'conformer',
  'e-branchformer',
  'encoder-decoder',
  'taco2-ar',
] as const;
export const LOSSES = [
  'cross-entropy',
  'ctc',
  'am-softmax',
  'mse',
  'l1',
  'si-sdr',
  'pit-bce',
  'pit-mse',
] as const;

interface Objective {
  head?: (typeof HEADS)[number];
  loss?: (typeof LOSSES)[number];
}

const BY_KIND: Record<TaskKind, Objective> = {
  classes: { head: 'linear', loss: 'cross-entropy' },
  number: { head: 'linear', loss: 'mse' },
  spoof: { head: 'linear', loss: 'cross-entropy' },
  phones: { head: 'linear', loss: 'ctc' },
  letters: { head: 'blstm', loss: 'ctc' },
  slots: { head: 'blstm', loss: 'ctc' },
  verification: { head: 'x-vector', loss: 'am-softmax' },
  diarization: { head: 'lstm', loss: 'pit-bce' },
  characters: { head: 'blstm', loss: 'ctc' },
  translation: { head: 'encoder-decoder', loss: 'cross-entropy' },
  masking: { head: 'blstm', loss: 'pit-mse' },
  conversion: { head: 'taco2-ar', loss: 'l1' },
  extraction: { head: 'blstm', loss: 'si-sdr' },
  activity: { head: 'blstm', loss: 'cross-entropy' },
  targetLetters: { head: 'blstm', loss: 'ctc' },
  retrieval: { head: 'linear', loss: 'am-softmax' },
  search: {},
};

/** `options` have their defaults filled in. Empty for a task that trains nothing. */
export function objectiveOf({ kind, sources }: Task, options: Record<string, string> = {}): Objective {
  if (sources === 1) return { ...BY_KIND[kind], loss: options.version === '2' ? 'l1' : 'mse' };
  const encoder = HEADS.find((head) => head === options.encoder?.replace('large-', ''));
  return { ...BY_KIND[kind], ...(encoder && { head: encoder }) };
}
