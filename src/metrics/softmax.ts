import { sum } from '../base/collections.ts';

/** In double precision, for showing a head's few logits. Training has its own, on the core. */
export function softmax(logits: Iterable<number>): number[] {
  const all = [...logits];
  const top = all.reduce((most, logit) => Math.max(most, logit));
  const shares = all.map((logit) => Math.exp(logit - top));
  const total = sum(shares);
  return shares.map((share) => share / total);
}
