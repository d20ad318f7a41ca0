import type { Remote } from 'comlink';
import searchUrl from '../../../../workers/search.ts?worker&url';
import { SAMPLE_RATE } from '../../../audio/formats.ts';
import { defined } from '../../../base/collections.ts';
import type { Job } from '../../../base/job.ts';
import {
  CONTEXT_SECONDS,
  heardOf,
  LONGEST_EXAMPLE_SECONDS,
  type Example,
} from '../../../engine/find/examples.ts';
import { formatTime } from '../../../engine/find/hits.ts';
import { SUGGESTED_MODEL } from '../../../engine/find/layers.ts';
import { isMediaPath } from '../../../engine/find/media.ts';
import type { AlignedHit, IndexSummary } from '../../../engine/find/search-index.ts';
import type { ModelCard } from '../../../upstreams/upstream.ts';
import { Connection, starter } from '../../bridge/connection.ts';
import type { Item, NextFiles } from '../../files/items.ts';
import { SAMPLE } from '../../files/sample.ts';
import type { KeyedExample, SearchService, SearchSetup } from '../../services/search.ts';
import { player } from '../../sound/player.svelte.ts';
import { itemsOf, libraryModel, localModel, type LocalSource, type ModelChoice } from '../../sources.ts';
import { whileAwake } from '../../state/awake.ts';
import { library } from '../../state/library.svelte.ts';
import { askToPersist } from '../../state/persistence.ts';
import { feedOf } from '../../state/requests.ts';
import { Task } from '../../state/task.svelte.ts';
import { soundOf, type Sound } from './sounds.ts';

export const MOST_HITS = 1000;
const FBANK: ModelChoice = { name: 'FBANK', source: { kind: 'baseline', name: 'fbank' } };
const SAMPLE_EXAMPLE = 'stop/voice-f2.flac';

const worker = new Connection<SearchService>(starter(searchUrl));

function call<T>(
  items: Item[],
  job: Job,
  work: (service: Remote<SearchService>, next: NextFiles, link: Job) => Promise<T>,
) {
  return worker.call((service, link) => work(service, feedOf(items), link), job);
}

const itemsIn = ({ model, recordings }: SearchSetup) => itemsOf(model.source, recordings);

export interface Ranking {
  setup: SearchSetup;
  examples: KeyedExample[];
  /** The model and layers, in words. */
  title: string;
  hits: AlignedHit[];
  threshold: number;
  /** The same query's hits with the model or layers before these. */
  earlier?: Pick<Ranking, 'title' | 'hits'>;
}

/** The Search view's state, which outlasts a visit to another view. Each change does again only what follows from it. */
class Search {
  recordings: LocalSource | undefined = $state.raw();
  model: ModelChoice | undefined = $state.raw();
  layers: number[] = $state.raw([]);
  examples: KeyedExample[] = $state.raw([]);
  /** The sound in which a region is being selected. */
  selecting: Sound | undefined = $state.raw();
  /** These two stay, out of reach, while the next are made. */
  indexed: { setup: SearchSetup; summary: IndexSummary } | undefined = $state.raw();
  ranking: Ranking | undefined = $state.raw();

  readonly sorting = new Task<string[]>();
  readonly opening = new Task<ModelCard>();
  readonly indexing = new Task<IndexSummary>();
  readonly adding = new Task<void>();
  readonly searching = new Task<AlignedHit[]>();

  readonly isSample = $derived(this.recordings?.items[0].key === SAMPLE.key);
  /** Whether what is shown of the index is of the chosen model and layers. */
  readonly isReady = $derived(this.indexed !== undefined && this.indexing.value === this.indexed.summary);

  /** Without a place, a first recording is what is searched, and later ones are examples. */
  async receive(dropped: Promise<Item[]> | Item[], place?: string): Promise<void> {
    const items = await dropped;
    if (items.length === 0) return;
    const areClips = items.every(({ folder, name }) => !folder && isMediaPath(name));
    if (place === 'model') return this.chooseModel(localModel(items));
    if (place === 'query' || (!place && areClips && this.recordings)) return this.addFiles(items);
    if (place || areClips) return this.chooseRecordings(items);
    const keys = await this.sorting.start((job) =>
      call(items, job, (service, ...rest) => service.modelAmong(items, ...rest)),
    );
    if (!keys) return;
    const others = items.filter(({ key }) => !keys.includes(key));
    if (keys.length === 0) return this.chooseRecordings(others);
    if (others.length > 0) this.forgetRecordings({ kind: 'local', items: others });
    return this.chooseModel(localModel(items.filter(({ key }) => keys.includes(key))));
  }

  async chooseRecordings(items: Item[], layers = this.layers): Promise<void> {
    this.forgetRecordings({ kind: 'local', items });
    if (this.model) return this.chooseLayers(layers);
    await library.refresh();
    const kept = library.models.value?.find(({ id, complete }) => id === SUGGESTED_MODEL && complete);
    if (!this.model) await this.chooseModel(kept ? libraryModel(kept) : FBANK, layers);
  }

  forgetRecordings(others?: LocalSource): void {
    this.stop();
    this.recordings = others;
    this.indexed = this.ranking = this.selecting = undefined;
  }

  async trySample(layers?: number[]): Promise<void> {
    await this.chooseRecordings([SAMPLE], layers);
    if (!this.isSample || !this.isReady || this.examples.length > 0) return;
    const sound = this.sound(SAMPLE_EXAMPLE);
    await this.add(async (job) => [{ name: sound.name, samples: await sound.read(0, sound.seconds, job) }]);
  }

  async chooseModel(model: ModelChoice, layers: number[] = []): Promise<void> {
    this.stop();
    [this.model, this.layers] = [model, layers];
    const card = await this.opening.start((job) =>
      call(itemsOf(model.source), job, (service, ...rest) => service.openModel(model, ...rest)),
    );
    if (card) await this.chooseLayers(layers.filter((layer) => layer in card.layers));
  }

  async chooseLayers(layers = this.layers): Promise<void> {
    this.stop();
    this.layers = layers;
    const { recordings, model } = this;
    if (!recordings || !model || !this.opening.value) return;
    if (!this.isSample) askToPersist();
    const setup = { recordings, model, layers };
    const summary = await this.indexing.start((job) =>
      whileAwake(() => call(itemsIn(setup), job, (service, ...rest) => service.open(setup, ...rest))),
    );
    if (!summary) return;
    this.indexed = { setup, summary };
    await this.search();
  }

  /** One that is too long for an example is shown, for a region of it to be selected. */
  addFiles(items: Item[]): Promise<void> {
    return this.add(async (job) => {
      const examples = [];
      for (const item of items) {
        const samples = await call([item], job, (service, ...rest) => service.decode(item, ...rest));
        if (items.length > 1 || samples.length <= LONGEST_EXAMPLE_SECONDS * SAMPLE_RATE)
          examples.push({ name: item.name, samples });
        else this.selecting = soundOf(item.name, samples);
      }
      return examples;
    });
  }

  addRegion(sound: Sound, start: number, end: number): Promise<void> {
    const first = Math.max(0, start - CONTEXT_SECONDS);
    const name = sound.replaces ? sound.name : `${sound.name} at ${formatTime(start)}`;
    return this.add(async (job) => {
      const samples = await sound.read(first, end + CONTEXT_SECONDS, job);
      return [{ name, samples, start: start - first, end: end - first }];
    }, sound.replaces);
  }

  async add(make: (job: Job) => Promise<Example[]>, replaces?: string): Promise<void> {
    const before = this.examples;
    await this.adding.follow(async (job) => {
      const added = await make(job);
      for (const example of added) heardOf(example, 1);
      const kept = this.examples.filter(({ key }) => key !== replaces);
      if (added.length > 0)
        this.examples = [...kept, ...added.map((example) => ({ ...example, key: crypto.randomUUID() }))];
    });
    if (this.examples !== before) await this.search();
  }

  async remove(example: KeyedExample): Promise<void> {
    if (!this.adding.working) this.adding.reset();
    this.examples = this.examples.filter((other) => other !== example);
    await this.search();
  }

  /** One of the indexed recordings. */
  sound(file: string): Sound {
    // The model may have changed by the time that it is read, and only the latest index is open.
    const setup = () => defined(this.indexed).setup;
    return {
      name: file,
      isIndexed: true,
      seconds: this.indexed?.summary.recordings.find((recording) => recording.file === file)?.seconds ?? 0,
      levels: (job) =>
        call(itemsIn(setup()), job, (service, ...rest) => service.levels(setup(), file, ...rest)),
      read: (start, end, job) =>
        call(itemsIn(setup()), job, (service, ...rest) => service.sound(setup(), file, start, end, ...rest)),
    };
  }

  picture({ setup, examples }: Ranking, hit: AlignedHit, job: Job) {
    return call(itemsIn(setup), job, (service, ...rest) => service.picture(setup, examples, hit, ...rest));
  }

  async search(): Promise<void> {
    const { examples, indexed, ranking: last } = this;
    this.searching.reset();
    if (examples.length === 0) this.ranking = undefined;
    if (examples.length === 0 || !indexed || !this.isReady) return;
    const { setup, summary } = indexed;
    const hits = await this.searching.start((job) =>
      call(itemsIn(setup), job, (service, ...rest) => service.search(setup, examples, MOST_HITS, ...rest)),
    );
    if (!hits) return;
    const { name, layers } = defined(this.opening.value);
    const title =
      layers.length > 1
        ? `${name}, ${summary.layers.length > 1 ? 'layers' : 'layer'} ${summary.layers.join(', ')}`
        : name;
    const earlier =
      last?.examples === examples && last.title !== title
        ? { title: last.title, hits: last.hits }
        : undefined;
    this.ranking = { setup, examples, title, hits, threshold: summary.threshold, earlier };
  }

  private stop(): void {
    player.stop();
    for (const task of [this.sorting, this.indexing, this.searching]) task.reset();
  }
}

export const search = new Search();
