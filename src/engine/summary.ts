/** What lists need of a result: a few kilobytes, whatever the size of its test set. */
import type { Details, Metric, Result } from './result.ts';
import { isSystemResult, type AnyResult, type SystemResult } from './system-result.ts';
import { tunedName } from './tuning/describe.ts';

export interface Provenance {
  /** On a stored result that was not measured in this store: the file that it came from. */
  importedFrom?: string;
  /** On one that ships with the app. */
  isExample?: true;
}

type Shared = 'id' | 'createdAt' | 'task' | 'hashes' | 'metrics' | 'chance' | 'deviations';

/** A whole `Result` is one too. */
export interface ProbeSummary
  extends
    Pick<
      Result,
      Shared | 'recipe' | 'upstream' | 'layerWeights' | 'layerScores' | 'breakdowns' | 'headWidth'
    >,
    Provenance {
  data: Omit<Result['data'], 'excluded'>;
  slots: { name: string }[];
  details: Pick<Details, 'kind'>;
}

export interface SystemSummary
  extends Pick<SystemResult, Shared | 'system' | 'data' | 'signature'>, Provenance {}

export type Summary = ProbeSummary | SystemSummary;

export function isProbe(summary: Summary): summary is ProbeSummary {
  return 'upstream' in summary;
}

/** The score. */
export function headline({ metrics }: Pick<Result, 'metrics'>): Metric {
  return Object.values(metrics)[0];
}

/** Whether its metrics are test's. Otherwise they are dev's. */
export function hasTestScores({ metrics }: Pick<Result, 'metrics'>): boolean {
  return !Object.keys(metrics).some((id) => id.startsWith('dev_'));
}

/** Whether it may be ranked with published figures. */
export function isComparable(result: ProbeSummary): boolean {
  return hasTestScores(result) && !result.deviations.some(({ matters }) => matters);
}

/** FBANK and MFCC have a second hash, for the tasks that average frames, and are still one upstream each. */
export function upstreamKey({ container, name, hash }: Result['upstream']): string {
  return container === 'built in' ? name : hash;
}

export function summarise(result: AnyResult & Provenance): Summary {
  const { id, createdAt, task, metrics, chance, deviations, importedFrom, isExample } = result;
  const shared = { id, createdAt, task, metrics, chance, deviations, importedFrom, isExample };
  if (isSystemResult(result)) {
    const { hashes, system, data, signature } = result;
    return { ...shared, hashes, system, data, signature };
  }
  const { hashes, recipe, upstream, headWidth, layerWeights, layerScores, slots, breakdowns } = result;
  const { name, description, splitRule, drawnFrom, clips, audioSeconds } = result.data;
  return {
    ...shared,
    hashes,
    recipe,
    upstream: { ...upstream, tensors: { used: [], ignored: [] } },
    headWidth,
    layerWeights,
    layerScores,
    breakdowns,
    details: { kind: result.details.kind },
    data: { name, description, splitRule, drawnFrom, clips, audioSeconds },
    slots: slots.map((slot) => ({ name: slot.name })),
  };
}

export function modelNameOf(summary: Summary): string {
  return isProbe(summary) ? tunedName(summary.upstream.name, summary.recipe.tuning) : summary.system.name;
}

/** "hubert-base on LibriSpeech". */
export function titleOf(summary: Summary): string {
  return `${modelNameOf(summary)} on ${summary.data.name}`;
}

/** The columns that were predicted, where the task has any. */
export function labelOf(summary: Summary): string | undefined {
  if (!isProbe(summary)) return undefined;
  return summary.slots.map(({ name }) => name).join(', ') || summary.recipe.label;
}
