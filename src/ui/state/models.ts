import { BASELINES, libraryModel, type ModelChoice } from '../sources.ts';
import { library } from './library.svelte.ts';
import { setup } from './setup.svelte.ts';

export const sourceKey = ({ source }: Pick<ModelChoice, 'source'>) => JSON.stringify(source);

/** The upstreams that need no drop or download, each once, and then any `others`. Reactive. */
export function modelsAtHand(...others: ModelChoice[]): ModelChoice[] {
  return [
    ...setup.opened.filter(({ source }) => source.kind !== 'baseline'),
    ...(library.models.value ?? []).filter(({ complete, system }) => complete && !system).map(libraryModel),
    ...BASELINES.map((name): ModelChoice => ({
      name: name.toUpperCase(),
      source: { kind: 'baseline', name },
    })),
    ...others,
  ].filter((choice, at, all) => all.findIndex((other) => sourceKey(other) === sourceKey(choice)) === at);
}
