/** What a result alone says about its model's layers. */
import { sum } from '../../base/collections.ts';
import type { Metric, Result } from '../result.ts';
import { headline, labelOf } from '../summary.ts';

/** Each list has a number for every layer, or none. */
export interface Profile {
  id: string;
  model: { name: string; hash: string; layers: string[] };
  task: string;
  data: string;
  metric: Metric;
  layerWeights: number[];
  layerNorms: number[];
  correctedWeights: number[];
  layerScores: number[];
}

export function sharesOf(levels: readonly number[]): number[] {
  const total = sum(levels);
  return levels.map((level) => level / total || 0);
}

/** Each layer's share of what goes into the weighted sum: its weight times its norm. */
export function correctedWeights({
  layerWeights,
  layerNorms = [],
}: Pick<Result, 'layerWeights' | 'layerNorms'>): number[] {
  if (layerNorms.length !== layerWeights.length) return [];
  return sharesOf(layerWeights.map((weight, layer) => weight * layerNorms[layer]));
}

export function profileOf(result: Result): Profile {
  const { id, upstream, task, data, layerWeights, layerNorms = [], layerScores } = result;
  const label = labelOf(result);
  return {
    id,
    model: { name: upstream.name, hash: upstream.hash, layers: upstream.layers },
    task: label ? `${task.name}: ${label}` : task.name,
    data: data.name,
    metric: headline(result),
    layerWeights,
    layerNorms,
    correctedWeights: correctedWeights(result),
    layerScores,
  };
}

/** The layers that share the best value. */
export function bestLayers(values: readonly number[], lowerIsBetter = false): number[] {
  const best = (lowerIsBetter ? Math.min : Math.max)(...values.filter(Number.isFinite));
  return values.flatMap((value, layer) => (value === best ? layer : []));
}
