/** Tuning in words. */
import type { ModelCard } from '../../upstreams/upstream.ts';
import type { Tuning, TuningMethod } from './schema.ts';

const METHOD_NAMES: Record<TuningMethod, string> = {
  lora: 'LoRA',
  adapters: 'adapters',
  partial: 'partial fine-tuning',
  full: 'full fine-tuning',
  random: 'from random weights',
};

const TARGETS = {
  attention: 'the attention projections',
  'feed-forward': 'the feed-forward maps',
  all: 'the attention and feed-forward maps',
};

/** ", depth 4, width 256" for a random start. */
function sizesOf(tuning: Tuning): string {
  const sizes = Object.entries(tuning).flatMap(([field, value]) =>
    tuning.method === 'random' && field !== 'method' && field !== 'lr' && value ? `, ${field} ${value}` : [],
  );
  return sizes.join('');
}

/** "hubert-base (LoRA)": a tuned model never goes by the frozen one's name. */
export function tunedName(name: string, tuning: Tuning | undefined): string {
  return tuning ? `${name} (${METHOD_NAMES[tuning.method]}${sizesOf(tuning)})` : name;
}

/** Without the sizes of a random start, which are part of the model. */
export function tuningSettings(tuning: Tuning): string {
  const settings = Object.entries(tuning.method === 'random' ? { lr: tuning.lr } : tuning)
    .filter(([field, value]) => field !== 'method' && value !== undefined)
    .map(([field, value]) => `${field} ${[value].flat().join('–')}`);
  return [METHOD_NAMES[tuning.method], ...settings.sort()].join(', ');
}

export const tuningInFull = (tuning: Tuning) => tuningSettings(tuning) + sizesOf(tuning);

export function describeTuning(
  tuning: Tuning,
  { layers }: ModelCard,
  [first, last]: [number, number],
): string {
  const where = first === last ? layers[first] : `${layers[first]} to ${layers[last]}`;
  switch (tuning.method) {
    case 'lora':
      return `LoRA of rank ${tuning.rank} on ${TARGETS[tuning.targets]} of ${where}`;
    case 'adapters':
      return `Houlsby adapters of width ${tuning.bottleneck} in ${where}`;
    case 'partial':
      return `The weights of ${where}`;
    case 'full':
      return 'Every layer’s weights';
    case 'random':
      return 'Every layer, from random weights';
  }
}
