import { SvelteMap } from 'svelte/reactivity';
import { fileError, InputError } from '../../../base/errors.ts';
import { extensionOf } from '../../../base/files.ts';
import { listSome } from '../../../base/format.ts';
import type { Fault } from '../../../engine/recipes/faults.ts';
import { cellName, checkText, recipeText } from '../../../engine/recipes/file.ts';
import { recipeOfResult } from '../../../engine/recipes/of-result.ts';
import { LARGEST_RECIPE_BYTES } from '../../../engine/recipes/schema.ts';
import { parseResult } from '../../../engine/results.ts';
import { formatHubId, parseHubId } from '../../../upstreams/hub/id.ts';
import { accessTo, filesIn, regainAccess, type Item } from '../../files/items.ts';
import { SAMPLE } from '../../files/sample.ts';
import { itemsIn, itemsOf, libraryModel, localModel, type ModelChoice } from '../../sources.ts';
import { library } from '../../state/library.svelte.ts';
import { originOf } from '../../state/origins.ts';
import { queue } from '../../state/queue.svelte.ts';
import { runner } from '../../state/run.svelte.ts';
import { setup } from '../../state/setup.svelte.ts';
import { Task } from '../../state/task.svelte.ts';
import { loadById } from '../results/catalogue.svelte.ts';
import { STARTS } from './examples.ts';
import { isModel, lastPart, needsOf, requestOf, type Need } from './needs.ts';
import { validateAll, type ValidRun } from './validate.ts';

const KEPT_TEXT = 'recipe';

/** The recipe that is being written. It outlasts the view, and its text outlasts a reload. */
class Bench {
  #text = $state(sessionStorage.getItem(KEPT_TEXT) ?? recipeText(STARTS.baselines.fields));
  /** The text before it was last replaced as a whole. */
  replaced: string | undefined = $state();
  /** Its value, if any, is a remark for the user. */
  readonly intake = new Task<string | undefined>();
  readonly validation = new Task<{ subject: string; runs: ValidRun[]; faults: Fault[] }>();
  /** The runs that were last queued, and their results by key. */
  queued: ValidRun[] = $state.raw([]);
  readonly resultIds = new SvelteMap<string, string>();
  private readonly chosen = new SvelteMap<string, ModelChoice>();
  private dropped: Item[] = $state.raw([]);

  readonly checked = $derived(checkText(this.#text));
  readonly needs = $derived([
    ...new Map(
      this.checked.cells.flatMap(({ recipe }) => needsOf(recipe)).map((need) => [need.key, need]),
    ).values(),
  ]);
  readonly unbound = $derived(this.needs.filter((need) => !this.boundTo(need)));
  readonly isReady = $derived(this.checked.cells.length > 0 && this.unbound.length === 0);
  private readonly subject = $derived(
    JSON.stringify([this.checked.cells, this.needs.map((need) => this.boundTo(need))]),
  );
  /** Only while the recipe and its files are those that were validated. */
  readonly verdict = $derived(
    this.validation.value?.subject === this.subject ? this.validation.value : undefined,
  );

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    if (text.length <= LARGEST_RECIPE_BYTES) sessionStorage.setItem(KEPT_TEXT, text);
  }

  replace(text: string): void {
    if (text !== this.text) [this.replaced, this.text] = [this.text, text];
  }

  undo(): void {
    [this.text, this.replaced] = [this.replaced ?? this.text, undefined];
  }

  bind({ key }: Need, choice: ModelChoice): void {
    this.chosen.set(key, choice);
  }

  /** What the user chose, or else what this page has under that name. Nothing is downloaded. */
  boundTo(need: Need): ModelChoice | undefined {
    const chosen = this.chosen.get(need.key);
    if (chosen) return chosen;
    const id = isModel(need) ? parseHubId(need.names[0]) : undefined;
    const kept = id && library.models.value?.find((model) => model.complete && model.id === formatHubId(id));
    if (kept) return libraryModel(kept);
    const names = need.names.map(lastPart);
    // Many checkpoints are called model.safetensors.
    if (
      this.needs.some(
        (other) =>
          other.key !== need.key && other.field === need.field && lastPart(other.names[0]) === names[0],
      )
    )
      return undefined;
    const atHand = [...this.dropped, ...itemsOf(setup.datasetSource, ...Object.values(setup.inputs)), SAMPLE];
    const items = names.flatMap((name) => atHand.find((item) => item.name === name) ?? []);
    if (items.length === names.length) return localModel(items);
    return need.field === 'upstream' ? setup.opened.find(({ name }) => name === names[0]) : undefined;
  }

  async startFromResult(id: string): Promise<void> {
    await this.intake.start(async () => {
      const recipe = recipeOfResult(parseResult(await loadById(id)));
      const origin = await originOf(id);
      this.replace(recipeText(recipe));
      const sources = { upstream: origin?.model, data: origin?.dataset, ...origin?.inputs };
      for (const need of needsOf(recipe)) {
        const source = sources[need.field];
        if (source && (await accessTo(itemsOf(source))) !== 'lost')
          this.bind(need, { name: need.names.join(', '), source });
      }
      return undefined;
    });
  }

  /** A recipe, the files that one names, or both. */
  async receive(given: Promise<Item[]> | Item[]): Promise<void> {
    await this.intake.follow(async () => {
      const items = await given;
      const own = items.find(
        ({ name, folder }) => !folder && extensionOf(name) === 'json' && !/config\.json$/.test(name),
      );
      if (own) {
        const [{ file }] = await filesIn([own]);
        if (file.size > LARGEST_RECIPE_BYTES) throw fileError(own.name, 'this is too large to be a recipe.');
        this.replace(await file.text());
      }
      const others = items.filter((item) => item !== own);
      this.dropped = [...others, ...this.dropped];
      const isFor = ({ names }: Need, { name }: Item) => names.map(lastPart).includes(name);
      for (const need of this.needs)
        if (others.some((item) => isFor(need, item))) this.chosen.delete(need.key);
      const unused = others.filter((item) => !this.needs.some((need) => isFor(need, item)));
      return unused.length > 0 && this.checked.faults.length === 0
        ? `The recipe does not name ${listSome(unused.map(({ name }) => name))}. Name it there, or drop it on the line under Files that it stands for.`
        : undefined;
    });
  }

  /** It may ask the user for access to files, so call it from a click. */
  async validate(): Promise<void> {
    const { subject } = this;
    const all = this.checked.cells.map((cell) => ({
      cell,
      request: requestOf(cell.recipe, (need) => this.boundTo(need)),
    }));
    await this.validation.start(async (job) => {
      if (!(await regainAccess([...new Set(all.flatMap(({ request }) => itemsIn(request)))])))
        throw new InputError('The files can no longer be read. Drop them again.');
      return { subject, ...(await validateAll(all, job)) };
    });
  }

  async run(): Promise<void> {
    if (!this.verdict || this.verdict.faults.length > 0) await this.validate();
    if (!this.verdict || this.verdict.faults.length > 0) return;
    const { runs } = this.verdict;
    await queue.add(
      runs.map(({ cell, request }) => ({
        name: cellName(cell),
        request,
        mark: runs.length > 1 ? cellName(cell) : undefined,
      })),
    );
    if (!queue.adding.value) return;
    this.resultIds.clear();
    this.queued = runs;
    // A run may have begun in another view during the checks.
    if (!runner.busy) await queue.runAll();
  }
}

export const bench = new Bench();
