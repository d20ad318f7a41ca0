import type { Recipe } from '../engine/recipe.ts';
import type { LibraryModel } from '../store/models.ts';
import type { BaselineName } from '../upstreams/open.ts';
import type { UpstreamOptions } from '../upstreams/upstream.ts';
import type { Item } from './files/items.ts';
import { FURTHER_INPUTS } from '../tasks/task.ts';

// Where a model or a dataset comes from, as small values: a worker can open them afresh, and a run can be resumed from them.

export interface LocalSource {
  kind: 'local';
  items: Item[];
}

/** The items of a library model are files that the user added to it. */
export type ModelSource =
  | LocalSource
  | { kind: 'library'; id: string; commit: string; items: Item[] }
  | { kind: 'baseline'; name: BaselineName };

/** A model, with the user's answers about it. */
export interface ModelChoice {
  name: string;
  source: ModelSource;
  answers?: UpstreamOptions;
}

export const BASELINES = ['fbank', 'mfcc'] as const satisfies BaselineName[];

/** What only some tasks read. */
export const INPUT_ROLES = FURTHER_INPUTS;
export type InputRole = (typeof INPUT_ROLES)[number];
/** A text encoder may be a model of the library. */
export type InputSource = Exclude<ModelSource, { kind: 'baseline' }>;
export type Inputs = { [Role in InputRole]?: Role extends 'textEncoder' ? InputSource : LocalSource };

export type Role = 'model' | 'dataset' | InputRole;

/** The part of a recipe that is left once its files are named. */
export type Settings = Partial<Omit<Recipe, 'upstream' | 'data' | InputRole>>;

export interface RunRequest {
  model: ModelSource;
  dataset: LocalSource;
  inputs: Inputs;
  settings: Settings;
  /** A result of the same run that is stored already is taken as it is. */
  reuse?: boolean;
}

export function itemsOf(...sources: (ModelSource | undefined)[]): Item[] {
  return sources.flatMap((source) => (source && 'items' in source ? source.items : []));
}

export function itemsIn({ model, dataset, inputs }: RunRequest): Item[] {
  return itemsOf(model, dataset, ...Object.values(inputs));
}

export function replaceItems(request: RunRequest, replace: (item: Item) => Item): RunRequest {
  const renewed = <Source extends ModelSource>(source: Source): Source =>
    'items' in source ? { ...source, items: source.items.map(replace) } : source;
  const inputs = Object.entries(request.inputs).map(([role, source]) => [role, renewed(source)] as const);
  return {
    ...request,
    model: renewed(request.model),
    dataset: renewed(request.dataset),
    inputs: Object.fromEntries(inputs),
  };
}

export function librarySource({ id, commit }: LibraryModel): InputSource {
  return { kind: 'library', id, commit, items: [] };
}

export function libraryModel(model: LibraryModel): ModelChoice {
  return { name: model.id, source: librarySource(model) };
}

/** Dropped or picked items, taken to be a model. */
export function localModel(items: Item[]): ModelChoice {
  return { name: items.map(({ name }) => name).join(', '), source: { kind: 'local', items } };
}
