import { defined } from '../../base/collections.ts';
import { listSome } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import type { ModelCard, UpstreamOptions } from '../../upstreams/upstream.ts';
import type { Failure } from '../bridge/failure.ts';
import { engine } from '../bridge/workers.ts';
import { type Item } from '../files/items.ts';
import type { OpenedDataset } from '../services/engine.ts';
import type { TaskChoice } from '../services/tasks.ts';
import {
  INPUT_ROLES,
  itemsOf,
  type InputRole,
  type Inputs,
  type InputSource,
  type LocalSource,
  type ModelChoice,
  type ModelSource,
  type Role,
  type RunRequest,
} from '../sources.ts';
import { formOf, settingsOf, type Form } from './form.ts';
import { feedOf, planRequest, type Planned } from './requests.ts';
import { Task } from './task.svelte.ts';
import type { UnfinishedRun } from './unfinished.ts';

/** What the user has chosen for the next run, and what was understood of it. */
class Setup {
  modelSource: ModelSource | undefined = $state.raw();
  datasetSource: LocalSource | undefined = $state.raw();
  /** Each is kept until it is removed, and goes only to the task that reads it. */
  inputs: Inputs = $state.raw({});
  /** The models that this page has opened, the latest first. */
  opened: (ModelChoice & { hash: string })[] = $state.raw([]);
  form: Form = $state(formOf());
  /** Listing and sorting a drop. Its value, if any, is a remark for the user. */
  readonly intake = new Task<string | undefined>();
  readonly model = new Task<ModelCard>();
  readonly dataset = new Task<OpenedDataset>();
  readonly plan = new Task<Planned>();

  /** The last question about this model. It is asked again if its answer is refused. */
  asked: Extract<Failure, { kind: 'question' }> | undefined = $state.raw();

  private previousPlan: Planned | undefined = $state.raw();
  private answers: UpstreamOptions = {};
  /** Of the model that a resumed run's answers were given for. They must not pass to another. */
  private answeredHash?: string;
  /** Whether the next dataset is a resumed run's, whose task and label are set already. */
  private keepTask = false;
  /** Those of a resumed run. Items of the same names take their places, since noise looks like a dataset. */
  private resumedInputs: Inputs = {};
  private planning?: Promise<unknown>;
  /** Counts the user's choices, so that a slow drop cannot replace a later one. */
  private turn = 0;
  private readonly chosenAt: Record<Role, number> = {
    model: 0,
    dataset: 0,
    lexicon: 0,
    languageModel: 0,
    noise: 0,
    textEncoder: 0,
  };

  /** The plan before stands in while the next is made, so that the page does not jump at each key press. */
  get lastPlan() {
    return this.plan.working ? this.previousPlan : this.plan.value;
  }

  /** Not while a drop is being sorted: the run would go without it. */
  get canRun(): boolean {
    return !this.plan.failure && !this.intake.working;
  }

  get task(): TaskChoice | undefined {
    return this.dataset.value?.tasks.find(({ id }) => id === this.form.task);
  }

  get startsFromRandom(): boolean {
    return this.form.tuning.method === 'random';
  }

  /** A random start needs only a config, so the model is opened again on the way to one or from one. */
  async chooseTuning(method: Form['tuning']['method']): Promise<void> {
    const reopens = this.startsFromRandom !== (method === 'random');
    // Each method has a learning rate of its own.
    this.form.tuning = { method, fields: { ...this.form.tuning.fields, lr: '' } };
    await (reopens ? this.openModel(this.modelSource) : this.replan());
  }

  /** Takes dropped or picked items. With no role, their contents decide. */
  receive(items: Promise<Item[]> | Item[], role?: Role): void {
    const turn = ++this.turn;
    void this.intake.follow(async (job) => this.sort(await items, role, turn, job));
  }

  async chooseModel(source: ModelSource | undefined, turn = ++this.turn): Promise<void> {
    if (!this.claim('model', turn)) return;
    if (!this.answeredHash) this.answers = {};
    this.asked = undefined;
    await this.openModel(source);
  }

  /** Adds files beside the weights, such as a config that was asked for. */
  async addToModel(items: Item[]): Promise<void> {
    const source = this.modelSource;
    if (source && 'items' in source) await this.openModel({ ...source, items: [...source.items, ...items] });
  }

  async answer(answers: UpstreamOptions): Promise<void> {
    this.answers = { ...this.answers, ...answers };
    await this.openModel(this.modelSource);
  }

  async chooseDataset(source: LocalSource | undefined, turn = ++this.turn): Promise<void> {
    if (!this.claim('dataset', turn)) return;
    const { keepTask } = this;
    this.keepTask = false;
    this.datasetSource = source;
    this.plan.reset();
    if (!source) return this.dataset.reset();
    const opened = await this.dataset.start((job) =>
      engine.call((service, link) => service.openDataset(source, feedOf(source.items), link), job),
    );
    if (!opened) return;
    await (keepTask ? this.replan() : this.chooseTask(opened.suggestedTask));
  }

  async chooseInput(role: InputRole, source: InputSource | undefined, turn = ++this.turn): Promise<void> {
    if (!this.claim(role, turn)) return;
    this.inputs = { ...this.inputs, [role]: source };
    await this.replan();
  }

  /** With the label that suits it. */
  async chooseTask(id: string): Promise<void> {
    this.form.task = id;
    this.form.options = {};
    this.form.label = this.task?.label?.suggested ?? '';
    await this.replan();
  }

  /** Starts afresh, or with the settings of a run whose model and dataset come next. */
  reset(resumed?: UnfinishedRun): void {
    const settings = resumed?.request.settings;
    this.intake.reset();
    void this.chooseModel(undefined);
    void this.chooseDataset(undefined);
    this.inputs = {};
    this.resumedInputs = resumed?.request.inputs ?? {};
    this.form = formOf(settings);
    this.answers = { normalize: settings?.normalize, layerOutputs: settings?.layerOutputs };
    this.answeredHash =
      (settings?.normalize ?? settings?.layerOutputs) === undefined ? undefined : resumed?.modelHash;
    this.keepTask = resumed !== undefined;
  }

  /** What is set up, for this model and task or for others. Another task takes the label that suits it. */
  requestFor({ source, answers }: Omit<ModelChoice, 'name'>, { id, label, input }: TaskChoice): RunRequest {
    const form =
      id === this.form.task
        ? this.form
        : { ...this.form, task: id, label: label?.suggested ?? '', options: {} };
    return {
      model: source,
      dataset: defined(this.datasetSource),
      inputs: input && this.inputs[input] ? { [input]: this.inputs[input] } : {},
      settings: { ...settingsOf(form), ...answers },
    };
  }

  async replan(): Promise<void> {
    const { modelSource: source, answers, task } = this;
    if (!source || !this.model.value || !task) return this.plan.reset();
    this.previousPlan = this.lastPlan;
    this.planning = this.plan.start(async (job) =>
      planRequest(this.requestFor({ source, answers }, task), job),
    );
    await this.planning;
  }

  /** The plan for what is set up now, once it is known. */
  async settledPlan() {
    while (this.plan.working) await this.planning;
    return this.plan.value;
  }

  private claim(role: Role, turn: number): boolean {
    if (turn < this.chosenAt[role]) return false;
    this.chosenAt[role] = turn;
    if (!this.intake.working) this.intake.reset();
    return true;
  }

  private async openModel(source: ModelSource | undefined): Promise<void> {
    this.modelSource = source;
    this.plan.reset();
    if (!source) return this.model.reset();
    const options = { ...this.answers, ...(this.startsFromRandom && { tuning: { method: 'random' } }) };
    const card = await this.model.start((job) =>
      engine.call((service, link) => service.openModel(source, options, feedOf(itemsOf(source)), link), job),
    );
    if (this.model.failure?.kind === 'question') this.asked = this.model.failure;
    if (this.answeredHash && (card || this.model.failure?.kind === 'input')) {
      const isSame = card?.hash === this.answeredHash;
      this.answeredHash = undefined;
      if (!isSame) {
        this.answers = {};
        return this.openModel(source);
      }
    }
    if (!card) return;
    const { name, hash } = card;
    this.opened = [
      { name, hash, source, answers: this.answers },
      ...this.opened.filter((other) => other.hash !== hash),
    ];
    await this.replan();
  }

  /** Gives the items that are not a resumed run's inputs. */
  private takeResumedInputs(items: Item[], turn: number): Item[] {
    for (const role of INPUT_ROLES) {
      const names = new Set(itemsOf(this.resumedInputs[role]).map(({ name }) => name));
      const own = items.filter(({ name }) => names.has(name));
      if (own.length === 0 || this.inputs[role]) continue;
      void this.chooseInput(role, { kind: 'local', items: own }, turn);
      items = items.filter(({ name }) => !names.has(name));
    }
    return items;
  }

  private async sort(
    given: Item[],
    role: Role | undefined,
    turn: number,
    job: Job,
  ): Promise<string | undefined> {
    const items = role ? given : this.takeResumedInputs(given, turn);
    if (items.length === 0 && given.length > 0) return undefined;
    const inUse = itemsOf(this.modelSource, this.datasetSource, ...Object.values(this.inputs)).map(
      ({ key }) => key,
    );
    const sorted = await engine.call(
      (service, link) => service.sortDrop(items, role, inUse, feedOf(items), link),
      job,
    );
    const pick = (keys: string[]) => {
      const wanted = new Set(keys);
      return items.filter(({ key }) => wanted.has(key));
    };
    const names = (keys: string[]) => listSome(pick(keys).map(({ name }) => name));

    for (const input of INPUT_ROLES) {
      if (sorted[input].length > 0)
        void this.chooseInput(input, { kind: 'local', items: pick(sorted[input]) }, turn);
    }
    if (sorted.model.length > 0) void this.chooseModel({ kind: 'local', items: pick(sorted.model) }, turn);
    if (sorted.dataset.length > 0)
      void this.chooseDataset({ kind: 'local', items: pick(sorted.dataset) }, turn);
    if (sorted.modelExtras.length > 0 && this.startsFromRandom && !this.modelSource)
      void this.chooseModel({ kind: 'local', items: pick(sorted.modelExtras) }, turn);
    else if (sorted.modelExtras.length > 0) {
      if (itemsOf(this.modelSource).length === 0 && !this.asked) {
        return `${names(sorted.modelExtras)}: settings alone are not a model. Drop them together with the weights.`;
      }
      void this.addToModel(pick(sorted.modelExtras));
    }
    return sorted.unused.length > 0
      ? `Not used, being neither a checkpoint nor audio: ${names(sorted.unused)}.`
      : undefined;
  }
}

export const setup = new Setup();
